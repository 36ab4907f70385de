"""A few words that lean on the turn before. Alone, the model takes them for talk or for a question."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from typing import Any

from easy_fnc.json_data.schemas import choices
from easy_fnc.json_data.values import jsonable, to_text
from easy_fnc.plan import Step
from easy_fnc.plan.spelling import call_text, identifier
from easy_fnc.planners.base import Draft
from easy_fnc.planners.guided.close_calls import against
from easy_fnc.planners.guided.correcting import undoing
from easy_fnc.planners.guided.exceptions import singled_out
from easy_fnc.planners.guided.prompt import CHANGE, QUESTION, TALK, goal_of
from easy_fnc.planners.guided.rehearsing import changes_of, is_doubted
from easy_fnc.planners.guided.sheet import Sheet
from easy_fnc.readings.figures import Figure, figures_in, numbers_in
from easy_fnc.readings.text import ADDRESS, fold, stems, telling_stems, telling_words, words
from easy_fnc.records.conversation import Intent
from easy_fnc.review.evidence import Text
from easy_fnc.review.origins import Traced
from easy_fnc.review.picks import Picks
from easy_fnc.toolbox.effects import creates
from easy_fnc.toolbox.formats import tool_text

_FEW_WORDS, _SOME_WORDS = 4, 7
_POSSIBLE, _CLEAR = 0.15, 0.7


def going_on(sheet: Sheet, chosen: Intent) -> Intent:
    if "?" in sheet.turn.request:
        return chosen
    if chosen.changes:
        return (_amendment(sheet, chosen) if _is_out_of_the_blue(sheet, chosen) else None) or chosen
    return _reply(sheet, chosen) or _amendment(sheet, chosen) or chosen


def _is_out_of_the_blue(sheet: Sheet, chosen: Intent) -> bool:
    """Whether neither the last change nor a word of the request has to do with the changes that were chosen."""
    about = {word for name in chosen.changes for word in stems(tool_text(sheet.toolbox[name]))}
    is_again = any(step.name in chosen.changes for step in sheet.last_changes)
    return not is_again and about.isdisjoint(telling_stems(sheet.request))


def _reply(sheet: Sheet, chosen: Intent) -> Intent | None:
    """After a question they are its answer, and the change is still the one that was chosen then."""
    request = sheet.turn.request
    asked = next((turn.intent for turn in sheet.situation.history[-1:] if turn.asked), None)
    is_talk = chosen.kind == TALK and not (ADDRESS.search(request) or numbers_in(request))
    is_talk &= fold(request.strip()) not in sheet.origins.found.whole
    is_reply = not is_talk and len(request.split()) <= _FEW_WORDS
    return replace(deepcopy(asked), amendment="") if is_reply and asked and asked.kind else None


def _amendment(sheet: Sheet, chosen: Intent) -> Intent | None:
    """After a change they may give it another value, if the model cannot tell what else they are."""
    chances = chosen.chances
    is_unclear = chances.get(CHANGE, 0) > _POSSIBLE and all(chances.get(kind, 0) < _CLEAR for kind in (QUESTION, TALK))
    if not (is_unclear and len(sheet.turn.request.split()) <= _SOME_WORDS and (draft := amended(sheet))):
        return None
    (last,), names = sheet.last_changes, [call.name for call in draft.calls]
    rows = sheet.origins.found.rows
    is_same_row = rows.touched_by(last.params)[:1] == rows.touched_by(draft.calls[-1].params)[:1] != []
    amendment = "replaces" if names[1:] or (is_same_row and not creates(last.name)) else "adds"
    return Intent(names, True, CHANGE, goal_of(names), possible=list(names), chances=chances, amendment=amendment)


def amended(sheet: Sheet) -> Draft | None:
    """The last turn's one change anew, if the request holds just one value that fits just one of its arguments."""
    if len(made := sheet.last_changes) != 1 or made[0].name not in sheet.toolbox:
        return None
    old = jsonable(made[0].params)
    news = {(name, new) for name in old for new in _in_place_of(sheet, made[0], name, old[name]) if new != old[name]}
    if len(news) != 1:
        return None
    undo, call = undoing(sheet, [made[0].name]), call_text(identifier(made[0].name), old | dict(news))
    return sheet.own_plan(f"{undo[1]}\n{call}" if undo else call)


def as_an_amendment(sheet: Sheet, program: str) -> tuple[str, dict[str, Any]] | None:
    """Where the model gives the last change's new value to some other row, of which nobody has spoken, or to none."""
    is_again = [step.name for step in sheet.last_changes] == sheet.intent.changes
    if not (is_again and (draft := amended(sheet)) and (run := sheet.rehearsed(program))):
        return None
    return against(sheet, draft.program, program) if is_doubted(sheet, run) or not changes_of(run) else None


def as_the_last_row(sheet: Sheet, program: str) -> tuple[str, dict[str, Any]] | None:
    """Where the request names no row and the last answer named just one, and the model has taken some other."""
    answer, rows = Text([turn.answer for turn in sheet.situation.history[-1:]]), sheet.origins.found.rows
    run = sheet.rehearsed(program) if answer.parts and not singled_out(sheet) else None
    if not (run and len(made := changes_of(run)) == 1):
        return None
    for value in sheet.origins.trace(sheet.toolbox[made[0].name], made[0].params):
        if not (pair := Picks(sheet.origins, made).rival_of(value)):
            continue
        table = (row for row in rows.all if row.source == pair[0].source)
        told = {row.name for row in table if set(filter(str.isalpha, telling_words(row.name))) & set(answer.words)}
        field = next((key for key, held in pair[0].fields.items() if to_text(held) == to_text(value.value)), "")
        if field and told == {pair[1].name} != {pair[0].name}:
            params = jsonable(made[0].params) | {value.parameter: pair[1].fields[field]}
            return against(sheet, call_text(identifier(made[0].name), params), program)
    return None


def with_the_reply(sheet: Sheet) -> Draft | None:
    """The change that was held up for want of one figure, if the reply is just that. The model would misplace it."""
    runs = (run for turn in sheet.situation.history[-1:] if turn.asked for run in turn.runs[-1:] if run.is_doubted)
    match [step for run in runs for step in run.steps if step.effects], figures_in(sheet.turn.request):
        case [held], [Figure(values=[figure]) as said] if said.digits == sheet.turn.request.strip():
            params, tool = jsonable(held.params), sheet.toolbox.get(held.name)
        case _:
            return None
    match [t for t in (sheet.origins.trace(tool, params) if tool else ()) if t.origin == "nowhere"]:
        case [Traced(parameter, kind="number")] if parameter in params and sheet.intent.changes == [held.name]:
            given = int(figure) if figure.is_integer() else figure
            return sheet.own_plan(call_text(identifier(held.name), params | {parameter: given}))
    return None


def _in_place_of(sheet: Sheet, last: Step, parameter: str, old: Any) -> Iterator[Any]:
    """The request's values of its kind: other rows of its table, choices, texts of its column, or figures."""
    request, rows = sheet.turn.request, sheet.origins.found.rows
    if own := rows.meant_by(parameter, old)[:1]:
        field = next((key for key, value in own[0].fields.items() if value == old), None)
        said = set(filter(str.isalpha, telling_words(request))) - set(words(own[0].name))
        table = (row for row in rows.all if row.source == own[0].source and field in row.fields)
        yield from (row.fields[field] for row in table if field and said.intersection(words(row.name)))
    elif allowed := choices(sheet.toolbox[last.name].properties.get(parameter, {})):
        yield from (each for each in allowed if Text([request]).holds(str(each)))
    elif isinstance(old, str) and any(parameter in row.fields for row in rows.touched_by(last.params)):
        column = (row.fields.get(parameter) for row in rows.all)
        yield from (each for each in column if isinstance(each, str) and Text([request]).holds(each))
    elif type(old) in (int, float) and not rows.is_key(parameter):
        yield from (int(each) if float(each).is_integer() else each for each in numbers_in(request))
