"""Two rows side by side. The model finds their figures, and then tells of the lower as the higher."""

import ast

from easy_fnc.json_data.values import jsonable
from easy_fnc.plan.rows import Row
from easy_fnc.planners.guided.ending import parsed
from easy_fnc.planners.guided.sheet import Sheet
from easy_fnc.readings.days import as_date
from easy_fnc.readings.figures import spelt
from easy_fnc.toolbox.names import in_words


def compared(sheet: Sheet) -> str:
    """Code's answer, if the model's code took one figure or day of two rows, and did no more than compare them."""
    tree = parsed("\n".join(run.written for run in sheet.looks if run.ok and not run.steps))
    nodes = list(ast.walk(tree)) if tree and sheet.worked_out else []
    if not all(map(_at_most_compares, nodes)):
        return ""
    match [*{(name, key): row for node in nodes for name, key, row in _field_in(sheet, node)}.items()]:
        case [((_, key), first), ((_, other), second)] if key == other and first.name != second.name:
            return _told(sheet, key, first, second)
    return ""


def _at_most_compares(node: ast.AST) -> bool:
    match node:
        case ast.Call(function):
            return ast.unparse(function) in ("print", "abs", "max", "min", "round")
        case ast.BinOp(_, operator):
            return isinstance(operator, ast.Sub)
        case ast.Compare(left, _, rights):  # with a figure of the request, each row has an answer of its own
            return not any(isinstance(side, ast.Constant) for side in (left, *rights))
    return not isinstance(node, ast.For | ast.comprehension)


def _field_in(sheet: Sheet, node: ast.AST) -> list[tuple[str, str, Row]]:
    """The variable, the key and the row, where it takes more of a row than its name."""
    match node:
        case ast.Subscript(ast.Name(name), ast.Constant(str(key))):
            fields = jsonable(sheet.values.get(name))
            if isinstance(fields, dict) and (row := Row(fields)).name and fields.get(key) != row.name:
                return [(name, key, row)]
    return []


def _told(sheet: Sheet, key: str, *rows: Row) -> str:
    values = [row.fields.get(key) for row in rows]
    are_days = all(map(as_date, values))
    are_figures = all(key != row.key and row.fields.get(key) in row.figures for row in rows)
    if not (are_days or are_figures) or values[0] == values[1]:
        return ""
    (least, low), (most, high) = sorted((row.fields[key], row.name) for row in rows)
    if are_days:
        return sheet.say("say_earlier", in_words(key), low, least, high, most)
    figure, lower, gap = (spelt(round(float(each), 6)) for each in (most, least, most - least))
    return sheet.say("say_higher", in_words(key), high, figure, low, lower, gap)
