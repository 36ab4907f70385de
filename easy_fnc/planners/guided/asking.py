"""Values that nobody has given: a question for one that a call needs, and the default for any other."""

from contextlib import suppress
from dataclasses import replace

from easy_fnc.errors import ParseError
from easy_fnc.json_data.values import to_json
from easy_fnc.parsing.program import compile_program
from easy_fnc.plan import Call
from easy_fnc.plan.entries import calls_in, written_out
from easy_fnc.planners.base import Draft
from easy_fnc.planners.guided.answering import told_by_code
from easy_fnc.planners.guided.refusals import blamed
from easy_fnc.planners.guided.sheet import Sheet
from easy_fnc.readings.text import is_among, telling_words, words
from easy_fnc.review.origins import Traced
from easy_fnc.toolbox.names import in_words, noun_of


def asking(sheet: Sheet, draft: Draft) -> Draft:
    """The draft; or a question, if it has had to make up a value that a change needs."""
    for call in calls_in(draft.calls):
        tool = sheet.toolbox[call.name]
        traced = sheet.origins.trace(tool, written_out(call))
        traced = [t for t in traced if tool.effects or t.kind in ("identifier", "address")]
        made_up = [t for t in traced if t.origin == "nowhere" and not (t.is_part or t.instead)]
        if missing := [_asked_as(t) for t in made_up if t.parameter in tool.required]:
            return _question(sheet, call, missing)
    return draft


def for_what_is_left_out(sheet: Sheet, draft: Draft) -> Draft | None:
    """Where even its last try lacks an argument, the model knows of no value for it."""
    if not draft.problems or sheet.situation.replans < sheet.model.limits.replans:
        return None
    with suppress(ParseError):
        calls = list(calls_in(compile_program(draft.written, sheet.toolbox, sheet.values)))
        for call in (call for call in calls if call.name in sheet.toolbox):
            given = {name for other in calls if other.name == call.name for name in other.params}
            if missing := [noun_of(name) for name in sheet.toolbox[call.name].required if name not in given]:
                return _question(sheet, call, missing)
    return None


def without_unasked_figures(sheet: Sheet, call: Call, plan: list[Call]) -> Call:
    """It fills in an optional number too. That goes, if no word of the request is left that could have given it."""
    if not (tool := sheet.toolbox.get(call.name)):
        return call
    given = {name: value for name, value in call.params.items() if name not in tool.required}
    traced = sheet.origins.trace(tool, {name: value for name, value in given.items() if type(value) in (int, float)})
    made_up = {t.parameter for t in traced if t.origin == "nowhere"}
    kept = {name: value for name, value in call.params.items() if name not in made_up}
    values = [kept, *(other.params for other in plan if other is not call)]
    used = words(f"{in_words(tool.name)} {tool.description} {to_json(values)}")
    return replace(call, params=kept) if all(is_among(word, used) for word in telling_words(sheet.request)) else call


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


def _asked_as(value: Traced) -> str:
    """A parameter such as `until` is no noun."""
    return noun if telling_words(noun := noun_of(value.parameter)) else value.kind
