"""Slips that a small model makes again however it is told of them. It writes on from each, with a real name."""

import ast
import re
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from typing import Any, NamedTuple

from easy_fnc.json_data.schemas import Schema, kinds
from easy_fnc.json_data.values import jsonable, to_json
from easy_fnc.parsing.idioms import function_names
from easy_fnc.plan import Step
from easy_fnc.plan.expressions import FUNCTIONS
from easy_fnc.plan.expressions.comparing import as_figure
from easy_fnc.plan.expressions.walker import parse
from easy_fnc.plan.rows import Row
from easy_fnc.plan.spelling import identifier
from easy_fnc.planners.guided.oracle import Oracle
from easy_fnc.planners.guided.prompt import aims
from easy_fnc.planners.guided.sheet import Sheet
from easy_fnc.planners.markup import defuse
from easy_fnc.planners.results import is_table, wrapped_table
from easy_fnc.readings.figures import spelt
from easy_fnc.readings.text import fold, stem, stems
from easy_fnc.review.ingredients import passes_over_a_match
from easy_fnc.review.picks import Picks
from easy_fnc.toolbox import Tool
from easy_fnc.toolbox.names import in_words, is_identifier, is_message, noun_of, split_name

_MOST_MENDS = 3
_ENDS = [",", ")", ":", "\n"]
_COMPARISONS = [" ==", " !=", " <", " >"]
FROM_ROWS = ["[x", "sum(x", "max", "min"]
_FIGURE = r"(-?\d+(?:\.\d+)?)(?![,.:/-]?\d)"  # not the start of 1,200 or of a date
_NAME = re.compile(r"\b[^\W\d_a-z][^\W\d_]{3,}")
_GARBLED = 0.8  # the likeness of five letters with one of them wrong
_RAISING = frozenset({"increas", "rais"})  # stems of the model's own verbs
_KNOWN = frozenset({*FUNCTIONS, "print", "map", "filter", "math", "true", "false", "null"})


class Slip(NamedTuple):
    before: str  # the program up to it
    options: list[str]  # what could stand there
    noun: str = ""  # what the model took to be in view, and is not


def mended(sheet: Sheet, oracle: Oracle, opening: str, start: str, go_on: Callable[[str], str]) -> str:
    """What `go_on` writes from the start. It ignores an error that lists the real names, so they are ranked."""
    program, seen = go_on(start), set[str]()
    for _ in range(_MOST_MENDS):
        if not (slip := first_slip(sheet, program)) or not slip.options:
            break
        if (line := slip.before.rpartition("\n")[2].strip()) in seen and line:
            break  # it only nests the same slip deeper
        seen.add(line)
        text = slip.before.rstrip(" [=")  # as a token may begin with these
        options = [slip.before[len(text) :] + option for option in slip.options]
        # A closing quote shares its token with what follows it, so the model writes that itself.
        program = go_on(text + re.sub(r'(?<=\w)"]?$', "", oracle.best(opening + defuse(text), options)))
    return program


def first_slip(sheet: Sheet, program: str) -> Slip | None:
    """The first name or value that cannot be right."""
    lines = program.split("\n")
    try:
        nodes = list(ast.walk(parse(program, "exec")))
    except SyntaxError as error:
        # It nests quotes in an f-string. With the data in view, it can as well write the text out.
        before = "\n".join(lines[: error.lineno])
        if text := re.search(r"""(?<=[=(])f["']""", before.rpartition("\n")[2]):
            return Slip(before[: len(before) - len(text.string) + text.start()], ['"'])
        # Or it loses count of its brackets, and would then answer by eye.
        return Slip("print(", FROM_ROWS) if " for " in before and sheet.tables and not sheet.intent.changes else None
    view = _View(sheet, nodes)
    for (line, column), options, noun in sorted(slip for node in nodes for slip in view.slips(node)):
        before = "\n".join([*lines[: line - 1], lines[line - 1].encode()[:column].decode()])
        is_closed = options == _ENDS and before.count("(") == before.count(")")
        return Slip(before, _ENDS[2:] if is_closed else options, noun)
    tests = (node.test for node in nodes if isinstance(node, ast.If) and not node.col_offset)
    if view.records and (test := next(tests, None)) and view.is_no_test(test):
        return Slip("\n".join([*lines[: test.lineno - 1], "if "]), [f'{name}["' for name in view.records])
    return None


_Found = tuple[tuple[int, int], list[str], str]


def _at(node: ast.expr | ast.stmt | ast.keyword, options: list[str]) -> _Found:
    return (node.lineno, node.col_offset), options, in_words(ast.unparse(node)) * (not options)


def _after(node: ast.expr, options: list[str]) -> _Found:
    return (node.end_lineno or 0, node.end_col_offset or 0), options, ""


def _gone_through(node: ast.AST) -> tuple[str, ast.expr] | None:
    """What a loop, a slice or a function such as max goes through, after its name for one item, if it has one."""
    match node:
        case ast.For(target, items) | ast.comprehension(target, items):
            return ast.unparse(target), items
        case ast.Call(ast.Name("max" | "min" | "sorted" | "len"), [items], keywords):
            keys = [each.value for each in keywords if isinstance(each.value, ast.Lambda)]
            return "".join(argument.arg for key in keys for argument in key.args.args), items
        case ast.Subscript(items, ast.Slice()):
            return "", items
    return None


def _drawn_from(rows: ast.expr) -> ast.expr:
    """The table of which these are some rows, or all in another order."""
    match rows:
        case ast.Subscript(whole, ast.Slice()) | ast.Call(ast.Name("sorted"), [whole]):
            return _drawn_from(whole)
        case ast.ListComp(ast.Name(kept), [ast.comprehension(ast.Name(item), whole)]) if kept == item:
            return _drawn_from(whole)
    return rows


def _is_one_for_a_list(value: Any, schema: Schema) -> bool:
    return isinstance(value, str) and bool(value) and "," not in value and kinds(schema) - {"null"} == {"array"}


class _View:
    """What the names of a program stand for."""

    def __init__(self, sheet: Sheet, nodes: list[ast.AST]) -> None:
        self.sheet, self.tools, self.picks = sheet, function_names(sheet.toolbox), Picks(sheet.origins, ())
        own = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
        own |= {node.arg for node in nodes if isinstance(node, ast.arg)}
        self.known = {*own, *sheet.values, *_KNOWN}
        self.found = {name: value for name, value in sheet.found.items() if name not in own}
        self.lists, self.records = ([n for n, v in self.found.items() if isinstance(v, kind)] for kind in (list, dict))
        self.columns = {name: list(self.found[name]) for name in self.records}
        self.assigned = {ast.unparse(node.targets[0]): node.value for node in nodes if isinstance(node, ast.Assign)}
        lefts = (node.left for node in nodes if isinstance(node, ast.Compare))
        self.compared = {left.value for left in lefts if isinstance(left, ast.Subscript)}
        for item, items in filter(None, map(_gone_through, nodes)):
            if item and (table := self._table(items)):
                self.columns.setdefault(item, []).extend({key: 0 for row in table for key in row})

    def _table(self, items: ast.expr) -> list[dict[str, Any]]:
        if rows := self.sheet.tables.get(ast.unparse(items).replace("'", '"')):
            return [] if ast.unparse(items) in self.assigned else rows
        source = self.assigned.get(ast.unparse(items), items)
        if (whole := _drawn_from(source)) is not source and ast.unparse(whole) not in self.assigned:
            return self._table(whole)
        results = [jsonable(step.found) for step in self._calls_like(items)]
        return next(filter(is_table, [self.found.get(ast.unparse(items), []), *results]), [])

    def _calls_like(self, value: ast.expr) -> list[Step]:
        """This turn's calls of the function from which the program gets this value."""
        source = self.assigned.get(ast.unparse(value), value)
        called = ast.unparse(source.func) if isinstance(source, ast.Call) else ""
        return [step for step in self.sheet.turn.steps if step.name == called]

    def _envelope_key(self, items: ast.expr) -> str | None:
        return wrapped_table(jsonable(self.sheet.values.get(ast.unparse(items))), least_rows=1)

    def slips(self, node: ast.AST) -> Iterator[_Found]:
        if isinstance(node, ast.stmt):
            yield from self._of_statement(node)
        if isinstance(node, ast.expr) and not self.sheet.intent.changes and passes_over_a_match(node, self.found):
            yield _at(node, FROM_ROWS)
        if isinstance(node, ast.If) and self._is_never_empty(node.test):
            yield _after(node.test, [" ==", " !="])  # "no" is as true as "yes"
        if isinstance(node, ast.Compare) and self._seeks_a_text_among_rows(node):
            yield _at(node, ["len", "any", *(f'{name}["' for name in self.records)])
        if through := _gone_through(node):
            yield from self._of_items(through[1])
        if isinstance(node, ast.Call) and (tool := self.tools.get(ast.unparse(node.func))):
            yield from self._of_call(node, tool)
        elif isinstance(node, ast.Call) and isinstance(name := node.func, ast.Name):
            if name.id not in self.known and not name.id[0].isupper():
                offered = self.sheet.toolbox if self.sheet.intent.changes else self.sheet.readers
                yield _at(name, [identifier(tool.name) for tool in offered])
        elif isinstance(node, ast.ListComp | ast.GeneratorExp) and self._unpacks_a_row(node.generators[0]):
            yield _at(node.elt, ['x["'])
        elif isinstance(node, ast.Attribute) and ast.unparse(node.value) in self.lists and hasattr({}, node.attr):
            yield from [] if hasattr([], node.attr) else [_at(node, ['x["', "len"])]
        elif isinstance(node, ast.Subscript) and self._is_by_key(ast.unparse(node.value), node.slice):
            yield _at(node, [f"[x for x in {ast.unparse(node.value)} if"])  # it takes a table for a mapping
        elif isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Constant):
            yield from self._of_subscript(node.value, node.slice)
        elif isinstance(node, ast.Subscript) and ast.unparse(node.value) in self.lists:
            yield from [_at(node, [f'{row}["'])] if (row := ast.unparse(node.slice)) in self.columns else []

    def is_no_test(self, test: ast.expr) -> bool:
        """Whether it makes a change, or fails on what is in view. A row that was named has the field that is meant."""
        if not any(isinstance(node, ast.Call) and ast.unparse(node.func) in self.tools for node in ast.walk(test)):
            return False
        code = f"test = {ast.unparse(test)}"
        if coming := self.sheet.peek(code):
            return coming.tool.effects
        return bool(self.sheet.own_plan(code)) and not self.sheet.rehearsed(code)

    def _of_items(self, items: ast.expr) -> Iterator[_Found]:
        """It takes an envelope for the table inside, and would count or go through its keys."""
        if isinstance(items, ast.Name) and items.id not in self.known:
            yield _at(items, self.lists)
        elif key := self._envelope_key(items):
            yield _after(items, [f"[{to_json(key)}]"])

    def _is_never_empty(self, test: ast.expr) -> bool:
        match test:
            case ast.Subscript(ast.Name(), ast.Constant(str(field))):
                column = [row.get(field) for rows in self.sheet.tables.values() if field in rows[0] for row in rows]
                return bool(column[1:]) and all(isinstance(value, str) and value for value in column)
            case ast.Call(ast.Name(name)) if name in self.tools:
                return kinds(self.tools[name].returns) == {"string"}
            case ast.Name(name) if name in self.assigned:
                return isinstance(self.assigned[name], ast.Call) and self._is_never_empty(self.assigned[name])
            case ast.Name(name):
                return isinstance(self.found.get(name), str) and bool(self.found[name])
        return False

    def _seeks_a_text_among_rows(self, test: ast.Compare) -> bool:
        """No row is a text, so the test comes out the same whatever they hold."""
        match test:
            case ast.Compare(ast.Constant(str()), [ast.In() | ast.NotIn()], [ast.Name(name)]):
                return is_table(self.found.get(name)) and is_table(jsonable(self.sheet.values.get(name)))
        return False

    def _unpacks_a_row(self, loop: ast.comprehension) -> bool:
        return isinstance(loop.target, ast.Tuple) and bool(self._table(loop.iter))

    def _is_by_key(self, table: str, key: ast.expr) -> bool:
        """Whether a list is asked for a row by a text or an id, and not by its place."""
        match key if table in self.lists else None:
            case ast.Constant(int(place)):
                return place >= len(self.found[table]) and is_table(self.found[table])
            case ast.Subscript(ast.Name(record), ast.Constant(field)) if record in self.records:
                return isinstance(self.found[record].get(field), str) or is_identifier(str(field))
            case ast.Name(name):
                return isinstance(self.found.get(name), str)
        return False

    def _of_statement(self, statement: ast.stmt) -> Iterator[_Found]:
        """Where the change itself should have stood: one used as a read, or a message sent once for each row."""
        for call in (node for node in ast.walk(statement) if isinstance(node, ast.Call)):
            if not (tool := self.tools.get(ast.unparse(call.func))) or not (tool.effects and tool.required):
                continue
            given = dict(zip(tool.properties, call.args, strict=False)) | {k.arg or "": k.value for k in call.keywords}
            is_slip = isinstance(statement, ast.Assign) and len(given) < len(tool.required)
            if isinstance(statement, ast.For) and given.keys() - filter(is_message, given):
                varying = [name for name, value in given.items() if ast.Name in map(type, ast.walk(value))]
                is_slip = bool(varying) and all(map(is_message, varying))
            if is_slip:
                yield _at(statement, [f"{ast.unparse(call.func)}({identifier(tool.required[0])}"])

    def _of_call(self, call: ast.Call, tool: Tool) -> Iterator[_Found]:
        schemas, values = (
            {identifier(k): v for k, v in tool.properties.items()},
            [*call.args, *(k.value for k in call.keywords)],
        )
        names = [*list(schemas)[: len(call.args)], *(keyword.arg for keyword in call.keywords)]
        for at, (name, value) in enumerate(zip(names, values, strict=False)):
            if name and name not in schemas and not tool.accepts(name):
                free = [each for each in schemas if each not in names and (not at or each in tool.required)]
                yield (
                    _at(call.keywords[at - len(call.args)], free or [")"])
                    if free or not at
                    else _after(values[at - 1], [")"])
                )
            elif isinstance(value, ast.Name) and value.id not in self.known:
                yield _at(value, ['"', *self.found])
            elif name and self._is_a_row_for_its_field(value, name, schemas.get(name, {})):
                yield _after(value, [f"[{to_json(name)}]"])
            elif isinstance(value, ast.Constant):
                yield from self._of_literal(value, tool, name or "", schemas.get(name or "", {}))

    def _is_a_row_for_its_field(self, value: ast.expr, parameter: str, schema: Schema) -> bool:
        """Where an id belongs, the interpreter takes it from the row."""
        has_it = ast.unparse(value) in self.records and parameter in self.found[ast.unparse(value)]
        return has_it and not (is_identifier(parameter) or "object" in kinds(schema))

    def _of_literal(self, literal: ast.Constant, tool: Tool, parameter: str, schema: Schema) -> Iterator[_Found]:
        if _is_one_for_a_list(value := literal.value, schema):
            yield _at(literal, [to_json([value])])  # after a bare bracket, it writes an ellipsis
        elif is_message(parameter) and str(value).strip().endswith(":"):
            yield _after(literal, [" +"])
        elif isinstance(value, str) and (typed := self._as_typed(value)) != value:
            yield _at(literal, [to_json(typed)])
        elif not kinds(schema) and (amount := self._amount_in(value)):
            yield _at(literal, [spelt(amount)])  # it copies the form in which a report prints the old one
        elif keys := self._keys_at(parameter, value):
            yield _at(literal, keys)
        elif sums := self._sums(tool, parameter, value):
            yield _at(literal, sums)
        elif better := self.picks.fitting_better(parameter, value):
            yield _at(literal, list(map(to_json, better)))  # from a long list, it takes one of the first

    def _amount_in(self, value: Any) -> float | None:
        """Not in digits alone, which may be a key, nor in what was typed just so, as the version 3.10 may be."""
        is_reworded = isinstance(value, str) and not value.isdecimal() and value not in self.sheet.request
        return as_figure(value) if is_reworded else None

    def _keys_at(self, parameter: str, value: Any) -> list[str]:
        """It has seen `row = rows[3]`, and takes that place for the row's id."""
        origins = self.sheet.origins
        if type(value) is not int or not is_identifier(parameter) or value in origins.said.numbers:
            return []
        placed = (Row(row) for rows in self.sheet.tables.values() for row in rows[value:][:1])
        named = [row for row in placed if row.key and any(row.fields == self.found[name] for name in self.records)]
        return [to_json(row.fields[row.key or ""]) for row in named if not origins.found.has_id(parameter, value)]

    def _as_typed(self, text: str) -> str:
        """It garbles a rare name as it copies it."""
        origins = self.sheet.origins
        unused = [name for name in _NAME.findall(self.sheet.request) if name not in text]

        def typed(name: re.Match[str]) -> str:
            is_known = fold(name[0]) in origins.said.words or fold(name[0]) in origins.found.words
            near = [] if is_known else get_close_matches(name[0], unused, 1, _GARBLED)
            return near[0] if near and stem(near[0]) != stem(name[0]) else name[0]

        return _NAME.sub(typed, text)

    def _sums(self, tool: Tool, parameter: str, value: Any) -> list[str]:
        """Where it set out to raise a figure and writes less than there is, it has written the difference."""
        verb = stem(aims(self.sheet.intent).get(identifier(tool.name), "").partition(" ")[0])
        if verb not in _RAISING or verb in stems(tool.name) or type(value) not in (int, float):
            return []
        figures = ((name, *field) for name in self.records for field in self.found[name].items())
        return [
            f"{name}[{to_json(key)}] +"
            for name, key, old in figures
            if split_name(key)[-1:] == split_name(parameter)[-1:] and type(old) in (int, float) and old > value
        ]

    def _of_subscript(self, value: ast.expr, key: ast.Constant) -> Iterator[_Found]:
        holder, is_field = ast.unparse(value), isinstance(key.value, str)
        if isinstance(value, ast.Name) and holder not in self.known:
            yield _at(value, self.records if is_field else self.records or self.lists)
        elif holder in self.found and is_field and self.sheet.is_still_to_be_read(str(key.value)):
            yield _at(key, [])
        elif is_field and (holders := self._holders(value, str(key.value))):
            yield _at(value, [f"{name}[{to_json(key.value)}]" for name in holders])
        elif key.value not in self.columns.get(holder, [key.value]):
            yield _at(key, [to_json(column) for column in self._meant(str(key.value), self.columns[holder])])
        elif is_field and holder in self.lists and len(self._table(value)) == 1:
            yield _after(value, ["[0]"])
        elif is_field and (kind := self._kinds(value)) == {"array"}:
            is_column = any(key.value in row for row in self._table(value)) or not self._table(value)
            if any(key.value in row.values() for row in self._table(value)) and not is_column:
                yield _at(value, [f"[x for x in {holder} if"])  # it takes a table for a mapping
            else:
                yield _at(value, ["sum(x", "len", "max", "min", "next"]) if is_column else _after(value, _ENDS)
        elif is_field and kind and not kind & {"object", "array"}:
            # It takes a printed report for a mapping, and has the figure in view.
            told = re.findall(rf"(?i)\b{re.escape(str(key.value))}[ :=]+{_FIGURE}", str(self.found.get(holder)))
            ends = _COMPARISONS if value in self.compared else _ENDS  # without its comparison, a test always holds
            yield _at(value, told) if len(told) == 1 else _after(value, ends)

    def _meant(self, field: str, columns: list[str]) -> list[str]:
        """For a column that the rows lack. It seeks a berth's `id` as `berth_id`, as other tables call it."""
        rows = (row for row in self.sheet.origins.found.rows.all if row.key == "id" and {*row.fields} <= {*columns})
        is_their_id = is_identifier(field) and any(stem(noun_of(field)) in stems(row.source) for row in rows)
        return ["id"] if is_their_id else columns

    def _holders(self, value: ast.expr, field: str) -> list[str]:
        """Where it seeks a field of a row in what it has read about that row: the names that may stand for the row."""
        reads = [step for step in self._calls_like(value) if step.ok]
        reads += [step for run in self.sheet.looks if ast.unparse(value) in run.outputs for step in run.steps]
        rows = [row.fields for step in reads for row in self.sheet.origins.found.rows.touched_by(step.params)]
        is_its_own = any(field.casefold() in to_json(jsonable(step.found)).casefold() for step in reads)
        if not rows or is_its_own or "name" in split_name(field):  # a bare text may well be the name that it seeks
            return []
        having = (name for name, columns in self.columns.items() if field in columns)
        return [name for name in having if name not in self.records or self.found[name] in rows]

    def _kinds(self, value: ast.expr) -> set[str]:
        """What a variable holds or a call gives, as far as that is known."""
        if isinstance(value, ast.Call) and (tool := self.tools.get(ast.unparse(value.func))):
            return {"array"} if self._table(value) else set(kinds(tool.returns))
        found = self.found.get(ast.unparse(value))
        return {"array"} if isinstance(found, list) else {"string"} if isinstance(found, str | int | float) else set()
