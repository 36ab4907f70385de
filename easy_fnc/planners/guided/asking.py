"""A question for a value that a call needs, and that nobody has given."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from easy_fnc.errors import ParseError
from easy_fnc.json_data.schemas import kinds, without_null
from easy_fnc.parsing.program import compile_program
from easy_fnc.plan import Call
from easy_fnc.plan.entries import calls_in, written_out
from easy_fnc.planners.base import Draft
from easy_fnc.planners.guided.answering import told_by_code
from easy_fnc.planners.guided.refusals import blamed
from easy_fnc.planners.guided.sheet import Sheet
from easy_fnc.readings.figures import numbers_in
from easy_fnc.toolbox import Tool
from easy_fnc.toolbox.names import in_words, noun_of


def asking(sheet: Sheet, draft: Draft) -> Draft:
    """The draft; or a question, if it has had to make up a value that a change needs."""
    for call in calls_in(draft.calls):
        tool = sheet.toolbox[call.name]
        traced = sheet.origins.trace(tool, written_out(call))
        traced = [t for t in traced if tool.effects or t.kind in ("identifier", "address")]
        made_up = [t for t in traced if t.origin == "nowhere" and not (t.is_part or t.instead)]
        if missing := [t.noun for t in made_up if t.parameter in _required(tool)]:
            return _question(sheet, call, missing)
    return draft


def _required(tool: Tool) -> list[str]:
    """With what a nested argument cannot do without."""
    inner = (without_null(tool.properties.get(name, {})).get("required", ()) for name in tool.required)
    return [*tool.required, *(name for names in inner for name in names)]


def for_what_is_left_out(sheet: Sheet, draft: Draft) -> Draft | None:
    """Where even its last try lacks an argument, or has a word for a number, the model knows of no value for it."""
    if not draft.problems or sheet.situation.replans < sheet.model.limits.replans:
        return None
    with suppress(ParseError):
        calls = list(calls_in(compile_program(draft.written, sheet.toolbox, sheet.values)))
        for call in (call for call in calls if call.name in sheet.toolbox):
            tool = sheet.toolbox[call.name]
            given = {name for other in calls if other.name == call.name for name in other.params}
            given -= {name for name, value in written_out(call).items() if _is_no_number(tool, name, value)}
            if missing := [noun_of(name) for name in tool.required if name not in given]:
                return _question(sheet, call, missing)
    return None


def _is_no_number(tool: Tool, parameter: str, value: Any) -> bool:
    is_wanted = set() < kinds(tool.properties.get(parameter, {})) <= {"number", "integer"}
    return is_wanted and isinstance(value, str) and not numbers_in(value)


def giving_up(sheet: Sheet) -> Draft:
    """With a question, if the function's error quotes one of its arguments."""
    draft, failed = told_by_code(sheet), sheet.attempts[-1].failure if sheet.attempts else None
    if failed and (name := blamed(failed)):
        question = sheet.say("guided_question", in_words(failed.name), [noun_of(name)])
        return replace(draft, text=f"{draft.text}\n{question}", asks=True)
    return draft


def _question(sheet: Sheet, call: Call, missing: list[str]) -> Draft:
    text = sheet.say("guided_question", in_words(call.name), list(dict.fromkeys(missing)))
    return Draft(text=text, asks=True, is_by_code=True)
