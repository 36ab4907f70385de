"""A row that the request names only to have it left alone. The model treats it like the others, or changes just it."""

import ast

from easy_fnc.json_data.values import jsonable
from easy_fnc.plan import Step
from easy_fnc.plan.rows import Row
from easy_fnc.plan.spelling import identifier, literal
from easy_fnc.planners.guided.ending import parsed
from easy_fnc.planners.guided.oracle import LIKELY
from easy_fnc.planners.guided.rehearsing import changes_of
from easy_fnc.planners.guided.sheet import Sheet
from easy_fnc.planners.markup import defuse
from easy_fnc.readings.text import is_among, words

_MOST_ASKED = 3
_MOST_SEARCHED = 2000  # rows


def singled_out(sheet: Sheet) -> dict[Row, str]:
    """The rows that alone hold some word of the request, with that word."""
    rows = sheet.origins.found.rows.all[:_MOST_SEARCHED]
    texts = {row: set(words(" ".join(v for v in row.fields.values() if isinstance(v, str)))) for row in rows}
    holders = {w: [row for row in rows if is_among(w, texts[row])] for w in sheet.own_words(sheet.turn.request)}
    return {found[0]: word for word, found in holders.items() if len(found) == 1}


def excepted(sheet: Sheet, among: list[Row] | None = None) -> Row | None:
    """The model is asked about the user's own word for the row, with no result in view."""
    named = [(row, word) for row, word in singled_out(sheet).items() if among is None or row in among]
    for row, word in named[-_MOST_ASKED:]:
        if sheet.probed("exception", before=sheet.say("in_the_request", *defuse([sheet.turn.request, word]))) > LIKELY:
            return row
    return None


def without_the_exception(sheet: Sheet, program: str) -> str:
    """A loop that would change that row too passes over it."""
    changes = changes_of(run) if "for " in program and (run := sheet.rehearsed(program)) and run.maps else []
    touched = {step: sheet.origins.found.rows.touched_by(step.params)[:1] for step in changes}
    rows = [row for each in touched.values() for row in each]
    if len(set(rows)) < 2 or not (row := excepted(sheet, rows)):
        return program
    for step in {step.name: step for step in changes if row in touched[step]}.values():
        program = _guarded(sheet, program, step, row)
    return program


def _guarded(sheet: Sheet, program: str, step: Step, row: Row) -> str:
    """With a test before each call of the step's function, that the key which it is given is another row's."""
    params, lines, tree = jsonable(step.params), program.split("\n"), parsed(program)
    key = next((name for name, value in params.items() if row in sheet.origins.found.rows.meant_by(name, value)), "")
    calls = (node.value for node in (ast.walk(tree) if tree else ()) if isinstance(node, ast.Expr) and node.col_offset)
    own = [call for call in calls if isinstance(call, ast.Call) and ast.unparse(call.func) == identifier(step.name)]
    for call in sorted(own, key=lambda call: -call.lineno):
        given = dict(zip(sheet.toolbox[step.name].properties, call.args, strict=False))
        given |= {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}
        if key in given:
            place = slice(call.lineno - 1, call.end_lineno)
            test = f"{' ' * call.col_offset}if {ast.unparse(given[key])} != {literal(params[key])}:"
            lines[place] = [test, *(f"    {line}" for line in lines[place])]
    return "\n".join(lines) if sheet.rehearsed("\n".join(lines)) else program
