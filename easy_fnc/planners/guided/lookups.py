"""The reads that the model's own code calls for. It guesses at a result that it has not seen, so they come first."""

import re
from itertools import count
from keyword import iskeyword
from typing import Any

from easy_fnc.json_data.schemas import fields
from easy_fnc.json_data.values import jsonable, leaves
from easy_fnc.plan.expressions import FUNCTIONS
from easy_fnc.plan.rows import Row, key_column
from easy_fnc.plan.spelling import call_text, identifier
from easy_fnc.planners.base import Draft
from easy_fnc.planners.guided.mending import mended
from easy_fnc.planners.guided.prompt import FENCE, QUESTION
from easy_fnc.planners.guided.sheet import Sheet
from easy_fnc.planners.markup import defuse
from easy_fnc.readings.text import stems
from easy_fnc.review.origins import Traced
from easy_fnc.toolbox import Tool
from easy_fnc.toolbox.names import is_identifier, is_locator, noun_of, split_name

MOST_LOOKS = 7
_DEEPEST = 2  # lookups for the sake of a lookup
_LONGEST_CALL = 80  # tokens
_DAY = len("YYYY-MM-DD")
_LONGEST_AIM = 12
_LIKELY = 0.05
_VERBS = frozenset({"get", "list", "find", "search", "fetch", "show", "read", "all", "my"})


def needed(sheet: Sheet, program: str, depth: int = 0) -> Draft | None:
    """The first new read that the program makes; or one for a value that the model had to make up."""
    if sheet.situation.is_blind or len(sheet.looks) >= MOST_LOOKS or not (coming := sheet.peek(program)):
        return None
    tool, traced = coming.tool, sheet.origins.trace(coming.tool, coming.literals)
    unfounded = [t for t in traced if t.origin == "nowhere" and not (t.is_part or t.instead)]
    made_up = [t for t in unfounded if t.parameter in tool.required and t.kind not in ("day", "time")]
    # For want of the right key, it passes any other that it has seen.
    made_up += [t for t in traced if (t.kind, t.origin) == ("identifier", "found") and _is_another_key(sheet, t)]
    if made_up and depth < _DEEPEST and (first := supply(sheet, noun_of(made_up[0].parameter), tool, depth + 1)):
        return first
    if tool.effects or coming.is_one_of_many or any(is_locator(t.parameter) for t in made_up):
        return None
    guessed = (t for t in traced if t.origin == "offered" and t.parameter in tool.required and t.kind == "text")
    if depth and not all(sheet.origins.found.holds(str(t.value)) for t in guessed):
        return None  # what a guess at a choice brings up would pass for the value that nobody gave
    periods = {day.words for day in sheet.origins.said.days if day.is_period}
    unasked = {t.parameter for t in traced if t.origin in ("nowhere", "offered") and t.value is not True}
    unasked |= {
        t.parameter
        for t in traced
        if t.kind == "day" and t.words in periods and len(t.value) == _DAY and not tool.required
    }
    unasked -= {t.parameter for t in traced if t.kind == "day" and len(t.value) < _DAY}
    kept = {k: v for k, v in coming.params.items() if k in tool.required or not (k in unasked or v is None)}
    return read(sheet, tool, kept)


def as_a_table(sheet: Sheet, program: str) -> Draft | None:
    """Where the program fails on a mapping of records, having taken it for a list of them: a plan that makes it one."""
    for name in dict.fromkeys(re.findall(r"\w+", program)):
        if (column := key_column(jsonable(sheet.values.get(name)))) and not sheet.rehearsed(program):
            return sheet.own_plan(f'{name} = [{{"{column}": k}} | x for k, x in {name}.items()]')
    return None


def with_whole_rows(sheet: Sheet, program: str) -> str:
    """Of the rows that pass a filter it may print a column that does not say which they are, and answer from that."""
    one = re.match(r'print\(\[(\w+)(\["([^"]+)"\]) for \1 in (\S+) if .*\]\)$', program)
    if not (one and (rows := [Row(row) for row in sheet.tables.get(one[4], [])])):
        return program
    is_telling = all(one[3] == row.key or row.name in leaves(row.fields.get(one[3])) for row in rows)
    return program if is_telling or one[3] not in rows[0].fields else program.replace(one[2], "", 1)


def _is_another_key(sheet: Sheet, traced: Traced) -> bool:
    keys = (key for row in sheet.origins.found.rows.all for key, value in row.fields.items() if value == traced.value)
    return any(split_name(key)[1:] for key in keys) and sheet.is_still_to_be_read(traced.parameter)


def supply(sheet: Sheet, noun: str, taker: Tool | None = None, depth: int = 1) -> Draft | None:
    """The read that would show this thing, if the model knows of one."""
    tried = {step.name for step in sheet.turn.steps}
    tools = [tool for tool in sheet.readers if tool is not taker and (tool.required or tool.name not in tried)]
    if not sheet.turn.runs and depth < 2:  # no id is in view yet
        tools = [tool for tool in tools if not any(map(is_identifier, tool.required))] or tools
    options, text = {f" {identifier(tool.name)}": tool for tool in tools}, f"Kind: {QUESTION}\nTo find the {noun}"
    if not tools:
        return None
    text += defuse(sheet.seeing.write(text, (",", "\n", " call"), _LONGEST_AIM).text) + ", call"
    chances = sheet.seeing.chances(text, options)
    total = sum(chances.values())
    likely = [name for name, chance in chances.items() if chance > _LIKELY * total or not tools[1:]]
    about = set(stems(f"{noun} {' '.join(split_name(taker.name)[1:]) if taker else ''}"))
    givers = [name for name in chances if about & set(stems(" ".join(fields(options[name].returns))))]
    for name in dict.fromkeys([*likely[:1], *givers[:1], *likely[1:2]]):
        tool, opening = options[name], f"{text}{name}\n{FENCE}\n"
        if draft := read_as_written(sheet, tool, opening, depth) if tool.properties else read(sheet, tool, {}):
            return draft
    return None


def read_as_written(sheet: Sheet, tool: Tool, opening: str = "", depth: int = 0) -> Draft | None:
    """The model writes the arguments. Where they are mere filters and will not do, all is read."""
    start = f"{_variable(sheet, tool)} = {identifier(tool.name)}"
    opening = opening or sheet.opening

    def go_on(text: str) -> str:
        return text + sheet.seeing.write(opening + defuse(text), max_tokens=_LONGEST_CALL).text

    code = mended(sheet, sheet.seeing, opening, start, go_on)
    return needed(sheet, code, depth) or (None if tool.required else read(sheet, tool, {}))


def read(sheet: Sheet, tool: Tool, params: dict[str, Any]) -> Draft | None:
    if any(step.name == tool.name and jsonable(step.params) == jsonable(params) for step in sheet.turn.steps):
        return None
    return sheet.own_plan(f"{_variable(sheet, tool)} = {call_text(identifier(tool.name), params)}")


def _variable(sheet: Sheet, tool: Tool) -> str:
    """Such as `staff` for list_staff."""
    parts = split_name(tool.name.rpartition(".")[2])
    name = "_".join(parts[1:] if parts[0] in _VERBS and parts[1:] else parts)
    name = name if is_free(sheet, name) else f"the_{name}"
    taken = {output for run in sheet.turn.runs for output in run.outputs}
    return next(each for number in count(1) if (each := f"{name}{number if number > 1 else ''}") not in taken)


def is_free(sheet: Sheet, name: str) -> bool:
    return name.isidentifier() and not iskeyword(name) and name not in FUNCTIONS and name not in sheet.toolbox
