"""One line of looking: the model writes it, and code checks it before it runs."""

import ast
import re
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from typing import Any

from easy_fnc.errors import ParseError, PlanError
from easy_fnc.json_data.schemas import choices, kinds
from easy_fnc.json_data.values import jsonable, leaves, shorten
from easy_fnc.parsing.idioms import function_names
from easy_fnc.plan import Step
from easy_fnc.plan.entries import calls_in
from easy_fnc.plan.expressions.walker import parse
from easy_fnc.plan.spelling import identifier
from easy_fnc.planners.base import Draft
from easy_fnc.planners.guided import dates
from easy_fnc.planners.guided.matching import (
    as_shaped_in,
    as_spelt_in,
    is_among,
    is_singled_out,
    shares_a_word,
)
from easy_fnc.planners.guided.mending import Mending, arguments
from easy_fnc.planners.guided.oracle import POSSIBLE, SURE
from easy_fnc.planners.guided.worksheet import Worksheet, in_words
from easy_fnc.planners.markup import defuse
from easy_fnc.planners.results import is_table, shown
from easy_fnc.toolbox import Tool
from easy_fnc.toolbox.names import is_identifier, is_locator, spelt_out

READY = 0.15  # a small model would look for ever, so it stops once it gives stopping this much of a chance
_MOST_MENDS = 3
_MOST_SETBACKS = 4
_MOST_LINES = 9
LONGEST_LINE = 200  # tokens
_LONGEST_REMINDER = 200  # characters
_ORDERING = r"(?:max|min|sorted)\((\w+), key=lambda (\w+): \2\W+(\w+)\W*(?:reverse=\w+)?\)"
_PICKS = (" max(", " min(", " [x")


class Stuck(Exception):
    """The model has found no way on."""


class Idle(Exception):
    """The model has nothing more to look up: it repeats itself, or turns to an effect."""

    def __init__(self, arguments: dict[tuple[str, str], str]) -> None:
        self.arguments = arguments  # as code, by the effect's name and parameter


@dataclass(eq=False)
class _Unusable(Exception):
    """The line must be written again."""

    table: str = ""  # as a choice among this variable's rows
    function: str = ""  # without this one
    instead: str = ""  # as this call
    idle: Idle | None = None


@dataclass
class Lookups:
    sheet: Worksheet

    def fresh_name(self) -> str:
        taken = {*self.sheet.values, *self.sheet.progress.lines}
        return next(name for name in (f"r{number}" for number in count(1)) if name not in taken)

    def has_computed_enough(self) -> bool:
        """Two lines since the last call, or one that has boiled a table down to a list of values."""
        lines = self.sheet.progress.unsent
        last = jsonable(self.sheet.values.get(lines[-1].partition(" = ")[0])) if lines else None
        return len(lines) > 1 or (isinstance(last, list) and not is_table(last))

    def is_done_looking(self, name: str, stopping: float, going_on: float) -> bool:
        """From the model's chances of each. It is stopped early, unless it would rather call a function."""
        if stopping >= going_on or stopping <= READY * (stopping + going_on):
            return stopping >= going_on
        return sum(self.sheet.rank_calls(name, self.unused()).values()) < 1 / 2

    def unused(self) -> list[Tool]:
        used = {step.name for step in self.sheet.situation.turn.steps}
        return [tool for tool in self.sheet.readers if tool.name not in used]

    def owed(self) -> list[Tool]:
        """The functions that the model named before it looked, and that have not run."""
        return [tool for name in self.sheet.progress.expected for tool in self.unused() if tool.name == name]

    def line(self, name: str, must_call: bool = False, may_give_up: bool = False, opening: str = "") -> Draft | None:
        """Have the model set the variable. A line that calls a function comes back as a plan to run."""
        sheet, progress = self.sheet, self.sheet.progress
        opening, avoided = self._reader(name, set()) if must_call else opening, set[str]()
        while True:
            if progress.setbacks >= _MOST_SETBACKS or len(progress.lines) >= _MOST_LINES:
                raise Stuck
            reply = sheet.oracle.write(f"{sheet.text}\n>>> {name} ={opening}", max_tokens=LONGEST_LINE)
            try:
                if reply.cut:
                    raise _Unusable
                return self.take(name, f"{opening}{reply.text}".strip())
            except _Unusable as unusable:
                if may_give_up and unusable.idle:
                    raise unusable.idle from None
                progress.setbacks += 1
                avoided.add(unusable.function)
                name = name if re.fullmatch(r"r\d+", name) else self.fresh_name()
                if unusable.instead and (draft := self.try_line(name, unusable.instead)):
                    return draft
                has_filtered = opening.startswith(_PICKS[2])
                opening = (
                    self._pick(name, unusable.table, has_filtered) if unusable.table else self._reader(name, avoided)
                )

    def _reader(self, name: str, avoided: set[str]) -> str:
        sheet = self.sheet
        done = {line.partition("(")[0] for line in sheet.progress.lines.values()}
        able = [t for t in sheet.readers if t.name not in avoided and (t.properties or identifier(t.name) not in done)]
        if not sheet.sources.results and not re.search(r"\d", sheet.sources.said):  # no id can be at hand
            able = [tool for tool in able if not any(map(is_identifier, tool.required))] or able
        if not sheet.situation.turn.steps:  # what the request spells out need not be searched for
            able = [tool for tool in able if self._is_addressed(tool)] or able
        if not able:
            raise Stuck
        named = next((tool for tool in self.owed() if tool in able), None)
        if named and not named.required:
            able = [named]
        chances = sheet.rank_calls(name, able) if able[1:] else {able[0]: 1.0}
        tool = named if named and chances[named] > POSSIBLE else next(iter(chances))
        assert isinstance(tool, Tool)
        return f" {identifier(tool.name)}"

    def _is_addressed(self, tool: Tool) -> bool:
        taken = list(leaves([goal.params for goal in self.sheet.progress.goals]))
        found = [value for name in tool.required for value in spelt_out(name, self.sheet.request)]
        return any(value not in taken for value in found)

    def _pick(self, name: str, table: str, has_filtered: bool) -> str:
        has_filtered = has_filtered or "[x" in self.sheet.progress.lines.get(table, "")
        options = _PICKS[:2] if has_filtered else _PICKS  # one filter is enough
        way = self.sheet.oracle.best(f"{self.sheet.text}\n>>> {name} =", options)
        return f" [x for x in {table} if" if way == " [x" else f"{way}{table}, key=lambda x:"

    def try_line(self, name: str, written: str) -> Draft | None:
        with suppress(_Unusable):
            return self.take(name, written)
        return None

    def take(self, name: str, written: str) -> Draft | None:
        sheet, progress = self.sheet, self.sheet.progress
        try:
            tree = as_spelt_in(sheet.sources.results, as_shaped_in(sheet.values, parse(written, "eval").body))
        except SyntaxError:
            raise _Unusable(function=written.partition("(")[0]) from None
        tools = function_names(sheet.toolbox)
        called = [
            (n, tools[f]) for n in ast.walk(tree) if isinstance(n, ast.Call) and (f := ast.unparse(n.func)) in tools
        ]
        for node, tool in called:
            self._check_call(node, tool)
        self._check_picks(tree)
        self._check_direction(tree)
        source, first = ast.unparse(tree), called[0][1].name if called else ""
        if source in progress.lines.values() and (called or re.fullmatch(r"r\d+", name)):
            raise _Unusable(function=first, idle=Idle({}))
        read = [
            sheet.values[node.id] for node in ast.walk(tree) if isinstance(node, ast.Name) and node.id in sheet.values
        ]
        if read and not called and re.fullmatch(r"r\d+", name) and all(value == [] for value in jsonable(read)):
            raise _Unusable(idle=Idle({}))  # nothing can come of an empty list
        try:
            calls = sheet.compiled([f"{name} = {source}"])
            rehearsed = sheet.rehearse(calls).run
        except (ParseError, PlanError):
            raise _Unusable(function=first) from None
        progress.lines[name] = source
        is_as_written = ast.dump(tree) == ast.dump(parse(written, "eval").body)
        sheet.add(f">>> {name} = {written if is_as_written else source.replace(chr(39), chr(34))}")
        if calls_in(calls):
            progress.awaited = name
            return sheet.draft(calls)
        if failure := rehearsed.failure:
            progress.setbacks += 1
            sheet.add(f"Error: {failure.error}")
        else:
            sheet.values |= rehearsed.outputs
            progress.unsent.append(f"{name} = {source}")
            if re.fullmatch(r"r\d+", name):
                self.show(name)
        return None

    def show(self, name: str) -> None:
        value = self.sheet.values[name]
        self.sheet.add(
            shown(round(value, 10) if isinstance(value, float) else value, self.sheet.situation.result_chars)
        )
        if is_table(rows := jsonable(value)):  # or else the model goes on with rows of its own
            self.sheet.add(f"({len(rows)} row{'s' * (len(rows) > 1)})")
        if isinstance(rows, list) and rows[1:]:  # by the end of a list, the model has lost half of the request
            self.sheet.add(f"# {shorten(' '.join(self.sheet.request.split()), _LONGEST_REMINDER)}")

    def _check_call(self, node: ast.Call, tool: Tool) -> None:
        """Only what reads may be called here, and never with an identifier from nowhere."""
        sheet = self.sheet
        node.keywords = [keyword for keyword in node.keywords if not self._narrows_unasked(keyword, tool)]
        given = [*zip(tool.properties, node.args, strict=False), *((k.arg or "", k.value) for k in node.keywords)]
        if tool.effects:
            raise _Unusable(idle=Idle({(tool.name, parameter): ast.unparse(value) for parameter, value in given}))
        for parameter, argument in given:
            if (
                isinstance(argument, ast.Name)
                and not is_locator(parameter)
                and (opener := self._opener(argument.id, tool))
            ):
                raise _Unusable(instead=f"{identifier(opener.name)}({argument.id})")
            if not isinstance(argument, ast.Constant) or argument.value is None:
                continue
            value = argument.value
            if value == "?":  # the examples' mark for a value that was left out
                raise _Unusable(function=tool.name, idle=Idle({}))
            if dates.is_date(value):
                argument.value = dates.worked_out(sheet, str(value)) or value
            elif sheet.sources.is_result(value) and (is_locator(parameter) or self._is_copied(value, tool)):
                self._check_chosen(value)
            elif is_locator(parameter) and not self._is_given(value, parameter):
                raise _Unusable(function=tool.name)
            elif parameter in tool.required and (source := self._described(value, tool)):
                raise _Unusable(instead=f"{identifier(source.name)}()")

    def _is_copied(self, value: Any, search: Tool) -> bool:
        """Searching for one row's name is a way to pick it by eye."""
        is_search = kinds(search.returns) == {"array"}
        return is_search and isinstance(value, str) and not shares_a_word(value, self.sheet.sources.said)

    def _opener(self, variable: str, taker: Tool) -> Tool | None:
        """The function that reads what the variable only points to, as a path does."""
        value = self.sheet.values.get(variable)
        able = (tool for tool in self.unused() if len(tool.required) == 1 and tool is not taker)
        return next((t for t in able if isinstance(value, str) and spelt_out(t.required[0], value) == [value]), None)

    def _described(self, value: Any, taker: Tool) -> Tool | None:
        """The function whose result the value only speaks of, as "vet on duty" does of vet_on_duty()."""
        if not isinstance(value, str) or self.sheet.sources.is_result(value):
            return None
        sources = (tool for tool in self.unused() if not tool.required and tool is not taker)
        return next((tool for tool in sources if is_among(value, in_words(tool.name))), None)

    def _narrows_unasked(self, keyword: ast.keyword, tool: Tool) -> bool:
        """Whether it is an optional word from nowhere, such as status="any"."""
        name, value, sources = keyword.arg or "", getattr(keyword.value, "value", None), self.sheet.sources
        if not isinstance(value, str) or name in tool.required:
            return False
        if dates.is_guessed(self.sheet, value):
            return True
        is_founded = re.search(r"\d", value) or is_among(value, sources.said) or sources.is_result(value)
        if is_founded or not choices(schema := tool.properties.get(name, {})):
            return not is_founded
        # A choice may be the request's word in other words. The model can make it again, with the rows in view.
        is_filter = schema.get("default") is None and kinds(tool.returns) - {"null"} == {"array"}
        self.sheet.progress.dropped += [value] * is_filter
        return is_filter

    def _is_given(self, value: Any, parameter: str) -> bool:
        is_name = isinstance(value, str) and value.replace(" ", "").isalpha() and not value.isupper()
        return str(value).casefold() in self.sheet.sources.said.casefold() and not (
            is_name and is_identifier(parameter)
        )

    def _tables(self) -> dict[str, list[Any]]:
        """Lists of several rows in no order that the model chose, the latest first."""
        lines = self.sheet.progress.lines
        return {
            name: value
            for name, value in reversed(self.sheet.values.items())
            if isinstance(value, list) and value[1:] and "sorted(" not in lines.get(name, "")
        }

    def _check_picks(self, tree: ast.expr) -> None:
        """A small model's eye is not to be trusted: a row is picked by code, unless the request plainly names it."""
        tables = self._tables()
        for node in ast.walk(tree):
            if isinstance(node, ast.Subscript) and (rows := tables.get(table := ast.unparse(node.value))):
                index = ast.unparse(node.slice)
                is_row = re.fullmatch(r"-?\d+", index) and -len(rows) <= int(index) < len(rows)
                if is_row and not is_singled_out(rows[int(index)], rows, self.sheet.request):
                    raise _Unusable(table)
        if isinstance(tree, ast.Constant | ast.List):
            for part in ast.walk(tree):
                if isinstance(part, ast.Constant) and not self.sheet.sources.is_said(part.value):
                    self._check_chosen(part.value)

    def _check_direction(self, tree: ast.expr) -> None:
        """A small model takes the oldest for the greatest date. Shown two days, it mostly knows which is meant."""
        for node in ast.walk(tree):
            pick = re.fullmatch(_ORDERING, ast.unparse(node))
            rows = jsonable(self.sheet.values.get(pick[1])) if pick else []
            days = sorted({str(row.get(pick[3])) for row in rows}) if pick and is_table(rows) else []
            if isinstance(node, ast.Call) and days[1:] and all(map(dates.is_date, days)):
                earlier = self.sheet.aside("probe_end", self.sheet.request).share("Earlier", "Later")
                if max(earlier, 1 - earlier) <= SURE:
                    earlier = self.sheet.aside("probe_age", self.sheet.request).share("Oldest", "Newest")
                if ast.unparse(node.func) == "sorted":  # the one that is meant comes first
                    node.keywords[1:] = [] if earlier > 1 / 2 else [ast.keyword("reverse", ast.Constant(True))]
                else:
                    node.func = ast.Name("min" if earlier > 1 / 2 else "max")

    def _check_chosen(self, value: Any) -> None:
        sheet = self.sheet
        for name, held in reversed(sheet.values.items()):
            rows = held if isinstance(held, list) else [held]
            holding = [row for row in rows if value in list(leaves(jsonable(row)))]
            if not holding:
                continue
            if name in self._tables() and not is_singled_out(holding[0], rows, sheet.request):
                raise _Unusable(name)
            return

    def read_outcome(self) -> Draft | None:
        """Write down what the last lookup gave. Gives a plan where code can mend it without the model."""
        sheet, progress = self.sheet, self.sheet.progress
        name, progress.awaited, run = progress.awaited, "", sheet.situation.turn.runs[-1]
        step = run.failure or (run.steps[-1] if run.steps else None)
        is_plain = step and len(run.steps) == 1 and step.output == name and progress.mends < _MOST_MENDS
        mending = Mending(sheet, self.fresh_name())
        retry = mending.retry(step.name, step.params, step.error) if step and is_plain and not step.result else ""
        if retry:
            progress.mends, progress.awaited = progress.mends + (1 if run.failure else _MOST_MENDS), name
            return sheet.draft(sheet.compiled([f"{name} = {retry}"]))
        was_mended, progress.mends = progress.mends, 0
        if run.failure:
            progress.setbacks += 1
            sheet.add(f"Error: {run.failure.error}")
            return None
        if step and was_mended and step.result:  # the sheet shows the call that worked
            line = f">>> {name} = {identifier(step.name)}({arguments(step.params)})"
            progress.text = f"{sheet.text.rpartition(chr(10))[0]}\n{defuse(line)}"
        self.show(name)
        is_empty_search = step and step.params and step.result == [] and not any(map(is_locator, step.params))
        return self._widened(step) if step and is_empty_search else None

    def _widened(self, search: Step) -> Draft | None:
        """An empty search proves little, as its words may be no name at all. So one more list is looked at."""
        sheet, name = self.sheet, self.fresh_name()
        texts = [value for value in search.params.values() if isinstance(value, str)]
        if sheet.progress.unfound or any(s.result and isinstance(s.result, list) for s in sheet.situation.turn.steps):
            return None
        sheet.progress.unfound.append(" ".join(texts))
        if texts and not sheet.toolbox[search.name].required and not any(map(dates.is_date, texts)):
            return self.try_line(name, f"{identifier(search.name)}()")
        lists = [tool for tool in self.unused() if not kinds(tool.returns) - {"array", "null"}]
        able = [tool for tool in lists if not any(map(is_locator, tool.required))]
        ranked = sheet.rank_calls(name, able) if able else {}
        for tool in sorted(able, key=lambda tool: (bool(tool.required or not kinds(tool.returns)), -ranked[tool])):
            if kinds(tool.returns) or ranked[tool] > POSSIBLE * sum(ranked.values()):
                call = identifier(tool.name)
                rest = sheet.oracle.write(f"{sheet.text}\n>>> {name} = {call}").text if tool.required else "()"
                return self.try_line(name, call + rest)
        return None
