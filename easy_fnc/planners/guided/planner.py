"""Choose, look, write."""

from typing import ClassVar

from easy_fnc.backends import Message, OnText
from easy_fnc.plan.entries import Value, calls_in
from easy_fnc.planners.base import Draft, Prompter, TurnContext
from easy_fnc.planners.guided.answering import answer, cannot, told_by_code
from easy_fnc.planners.guided.asking import asking, for_what_is_left_out, giving_up
from easy_fnc.planners.guided.choosing import choose
from easy_fnc.planners.guided.choosing_again import choose_again
from easy_fnc.planners.guided.comparing import compared
from easy_fnc.planners.guided.following import amended, going_on, with_the_reply
from easy_fnc.planners.guided.looking import back_to_the_lists, look
from easy_fnc.planners.guided.lookups import MOST_LOOKS
from easy_fnc.planners.guided.newcomers import with_a_maker
from easy_fnc.planners.guided.parts import in_parts, without_the_question
from easy_fnc.planners.guided.prompt import CANNOT, TALK, messages_for
from easy_fnc.planners.guided.refusals import key_for, narrowed
from easy_fnc.planners.guided.sheet import Sheet
from easy_fnc.planners.guided.unrun import whole_plan
from easy_fnc.planners.guided.writing import Writer
from easy_fnc.readings.text import sentences
from easy_fnc.records.conversation import Intent
from easy_fnc.review.answers import is_typed


class GuidedPlanner:
    most_functions: ClassVar[int] = 24  # a small model chooses badly among more
    nearest: ClassVar[int] = 5

    def __init__(self, model: Prompter) -> None:
        self.model = model

    def opening(self, situation: TurnContext) -> list[Message]:
        return messages_for(self.model.template, situation)

    def warm_up(self, situation: TurnContext) -> None:
        Sheet(self.model, situation).blind.write("Kind:", (), 1)

    def plan(self, situation: TurnContext, on_text: OnText | None = None) -> Draft:
        sheet, turn = Sheet(self.model, situation), situation.turn
        if not (turn.intent and turn.intent.kind):
            situation.report("Reading the request")
            chosen = choose(sheet)
            if situation.examples and not any(
                _follows(sheet, chosen, each["functions"]) for each in situation.examples
            ):
                # Any example sways a small model, so teaching one request would spoil others.
                turn.why["examples_set_aside"] = True
                chosen = choose(sheet := Sheet(self.model, situation))
            turn.intent = going_on(sheet, in_parts(sheet, chosen))
        if turn.intent.kind in (TALK, CANNOT):
            return cannot(sheet) if turn.intent.kind == CANNOT else Draft()
        if situation.is_blind:
            return whole_plan(sheet, _writer(sheet))
        is_made = any(run.ok for run in sheet.attempts)
        is_first_try = not (sheet.attempts or situation.rejected)
        if turn.intent.amendment:
            is_tried = situation.rejected or not all(run.is_doubted for run in sheet.attempts)
            return (None if is_tried else amended(sheet)) or told_by_code(sheet)
        if is_first_try and (draft := with_the_reply(sheet) or _looking(sheet)):
            return draft
        if turn.intent.changes and not is_made:
            if draft := narrowed(sheet) or key_for(sheet, sheet.refused):
                return draft
            situation.report("Writing the change")
            is_afresh = bool(sheet.attempts) and not situation.rejected and choose_again(sheet)
            return _change(sheet, Writer(sheet, sheet.seeing) if is_afresh else _writer(sheet))
        has_a_question = "?" in turn.request and (turn.intent.reads or (sheet.tables and sentences(turn.request)[1:]))
        if is_made and not has_a_question:
            return told_by_code(sheet)
        situation.report("Working it out")
        if both := "" if sheet.attempts else compared(sheet):
            return Draft(text=both, is_by_code=True)
        return _working_out(sheet) or Draft()

    def answer(self, situation: TurnContext, on_text: OnText | None = None) -> str:
        situation.report("Writing the answer")
        return answer(Sheet(self.model, situation), on_text)


def _follows(sheet: Sheet, chosen: Intent, taught: list[str]) -> bool:
    """Whether the choice is an example's: the same changes, a question on the same data, or a refusal."""
    if not taught:
        return chosen.kind == CANNOT
    changes = {tool.name for tool in sheet.effects if tool.name in taught}
    return changes == {*chosen.changes} and bool(changes or {*chosen.reads} & {*taught})


def _looking(sheet: Sheet) -> Draft | None:
    """The next read; once all is in view, any that a second choice calls for."""
    return look(sheet) or (look(sheet) if choose_again(sheet) else None)


def _writer(sheet: Sheet) -> Writer:
    """With the latest failure in view, if there was one."""
    if sheet.situation.rejected:
        program, problems = sheet.situation.rejected[-1]
        return Writer(sheet, sheet.after(program, " ".join(problems[:2])))
    if sheet.turn.runs and (failure := sheet.turn.runs[-1].failure) and sheet.turn.runs[-1] in sheet.attempts:
        return Writer(sheet, sheet.after(sheet.attempts[-1].written, failure.error or ""))
    return Writer(sheet, sheet.seeing)


def _change(sheet: Sheet, writer: Writer) -> Draft:
    intent, draft = sheet.intent, writer.program()
    if not sheet.attempts and (order := without_the_question(sheet, draft.written)):
        draft = _writer(order).program()
    elif not sheet.attempts and with_a_maker(sheet, draft.written):
        draft = _writer(sheet).program()
    written = [call.name for call in sheet.changes(draft.calls)]
    may_be_a_look = draft.calls and not written and len(sheet.looks) < MOST_LOOKS
    is_by_code = not draft.written
    if may_be_a_look and (is_by_code or (calls_in(draft.calls) and sheet.peek(draft.program))):
        return draft
    for doubted in (run for run in sheet.attempts[-1:] if run.is_doubted):
        before = [call.name for call in sheet.changes(doubted.calls)]
        if not written or (len(written) > len(before) and set(written) == set(before)):
            return asking(sheet, Draft(doubted.calls, program=doubted.written))  # the second try is worse
    if question := for_what_is_left_out(sheet, draft):
        return question
    if draft.problems:
        return told_by_code(sheet) if sheet.situation.replans >= sheet.model.limits.replans else draft
    if not written or any(run.calls == draft.calls and not run.is_doubted for run in sheet.attempts):
        return giving_up(sheet)  # it would only fail again
    # Blind, the model names a further change too readily. One counts as wanted if it writes it too.
    intent.changes = [name for name in intent.changes if name in written] or intent.changes[:1]
    return asking(sheet, draft) if sheet.attempts else draft


def _working_out(sheet: Sheet) -> Draft | None:
    """Code for a question, unless the model is ready to answer it."""
    situation, last = sheet.situation, sheet.looks[-1] if sheet.looks else None
    if len(sheet.looks) >= MOST_LOOKS or sum(not run.ok for run in sheet.looks) > 1:
        return None
    if last and last.ok and last.shown and not (situation.withdrawn or situation.must_call):
        return None
    if last and not last.ok and sheet.tables:
        back_to_the_lists(sheet)
    draft = _writer(sheet).value()
    if draft.problems and not situation.replans:
        return draft
    if all(isinstance(call, Value) and is_typed(call.source) for call in draft.calls):
        return None  # what it prints from memory would pass for a finding
    is_new, coming = all(run.calls != draft.calls for run in sheet.turn.runs), sheet.peek(draft.program)
    if coming and coming.tool.name in sheet.intent.searched and not sheet.is_new(coming):
        sheet.intent.searched.remove(coming.tool.name)  # it was searched in vain, and so was not shown
        return _working_out(Sheet(sheet.model, situation))
    are_texts = {*map(type, sheet.found.values())} == {str}
    if are_texts and not (coming or sheet.rehearsed(draft.program)):
        return None  # it takes a text for records, and does better to read it
    is_founded = not coming or all(
        (t.kind, t.origin) != ("identifier", "nowhere") for t in sheet.origins.trace(coming.tool, coming.literals)
    )
    return draft if is_new and is_founded and not sheet.changes(draft.calls) else None
