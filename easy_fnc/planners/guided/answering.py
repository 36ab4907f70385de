"""The answer: the model's words for a question, and code's for a change."""

import re

from easy_fnc.backends import OnText
from easy_fnc.json_data.values import to_json
from easy_fnc.planners.base import Draft
from easy_fnc.planners.guided.oracle import SURE
from easy_fnc.planners.guided.prompt import CHANGE, QUESTION, TALK, messages_for
from easy_fnc.planners.guided.sheet import Sheet
from easy_fnc.planners.guided.vetting import rests_on_a_guess, stranger_in, unseen_in, vetted
from easy_fnc.planners.markup import restore
from easy_fnc.planners.streaming import ProseOnly
from easy_fnc.readings.figures import numbers_in
from easy_fnc.readings.text import sentences, stems, telling_stems
from easy_fnc.review.account import account, findings
from easy_fnc.review.answers import AnswerReview
from easy_fnc.toolbox.names import in_words

_PARAGRAPH_END = re.compile(r"(?<=[^:\s])\n\n")
_MOST_ABILITIES = 12
_FAR_LIKELIER = 3  # times


def answer(sheet: Sheet, on_text: OnText | None) -> str:
    turn, stream = sheet.turn, ProseOnly(on_text) if on_text else None
    parts = [told_by_code(sheet).text] if sheet.attempts else []
    if not turn.runs and turn.intent and turn.intent.reads:
        # It meant to look and could not, so all that it can truly say is what it lacks.
        lacks = filter(AnswerReview.says_it_is_not_done, sentences(_words(sheet, None, is_brief=False)))
        parts.append("".join(lacks).strip() or _from_instructions(sheet) or sheet.say("say_found", [], 0))
    elif not turn.runs:
        parts += _talk(sheet, stream)
    elif not (parts or turn.ok) and turn.steps and not turn.steps[-1].ok:
        # With only an error to go on, the model makes the result up.
        told = told_by_code(sheet).text if turn.steps[-1].identity else _from_instructions(sheet)
        parts.append(told or sheet.say("say_found", [], 0))
    elif not parts or turn.ok:
        text = _words(sheet, None, is_brief=True)
        if text.startswith("I ") and not AnswerReview.says_it_is_not_done(text):  # it speaks as the user
            text = _words(sheet, None, is_brief=True, start=" You")
        kept = vetted(sheet, text)
        if stranger := stranger_in(sheet, text) or unseen_in(sheet, text, kept):
            parts.append(sheet.say("say_no_such", stranger))
        elif kept:
            parts.append(with_names(sheet, kept))
        else:
            parts.append(sheet.say("say_found", [], 0) if rests_on_a_guess(sheet) else findings(turn, sheet.say))
        if not sheet.attempts and _may_pass_for_a_change(sheet) and _repeats_news(sheet, kept):
            parts.append(sheet.say("say_unchanged"))
    if stream:
        stream.finish("\n".join(parts))
    return "\n".join(parts)


def _talk(sheet: Sheet, on_text: OnText | None) -> list[str]:
    """It may take a correction for talk, and tell of the last change as if it had been made anew."""
    request = sheet.turn.request
    made = [] if "?" in request else [step.name for step in sheet.last_changes]
    text = _words(sheet, None if made else on_text, is_brief=False)
    news = {*stems(" ".join(sheet.own_words(request))), *numbers_in(request)}
    told = ({*stems(sentence), *numbers_in(sentence)} for sentence in sentences(text))
    if any(each & news and each >= {*stems(name)} for each in told for name in made):
        return [sheet.say("say_unchanged")]
    notes = {"say_from_memory": _may_pass_for_a_finding(sheet, text), "say_unchanged": _may_pass_for_a_change(sheet)}
    return [text, *(sheet.say(note) for note, is_due in notes.items() if is_due)]


def _words(sheet: Sheet, on_text: OnText | None, is_brief: bool, start: str = "") -> str:
    """After a first paragraph about data, the model goes on to remarks of its own."""
    images = sheet.situation.images() if sheet.model.backend.info.vision else []
    reply = sheet.model.whole(
        on_text or (lambda piece: None),
        until=(lambda text: bool(_PARAGRAPH_END.search(text))) if is_brief else None,
        messages=messages_for(
            sheet.model.template, sheet.situation, sheet.data(is_for_words=True), is_for_words=True, images=images
        ),
        prefill=f"Answer:{start}",
        stop=("\nKind:", "\nRequest:", *("\n#", "\n```") * is_brief),
    )
    return str(restore(start + (_PARAGRAPH_END.split(reply.text)[0] if is_brief else reply.text))).strip()


def _from_instructions(sheet: Sheet) -> str:
    """The model's code sought in the results what the instructions may tell. Its answer counts if it draws on them."""
    given, asked = telling_stems(sheet.situation.instructions), telling_stems(sheet.request)
    text = vetted(sheet, _words(sheet, None, is_brief=True)) if given & asked else ""
    figures = numbers_in(text) & numbers_in(sheet.situation.instructions)
    return text if figures or (given - asked) & set(stems(text)) else ""


def _may_pass_for_a_finding(sheet: Sheet, text: str) -> bool:
    """Where the request seemed to be about the user's data, and was answered as talk. A new figure needs less."""
    chances = sheet.turn.intent.chances if sheet.turn.intent else {}
    has_a_figure = bool(numbers_in(text) - numbers_in(sheet.request))
    return chances.get(QUESTION, 0) > chances.get(TALK, 0) * (1 if has_a_figure else _FAR_LIKELIER)


def _may_pass_for_a_change(sheet: Sheet) -> bool:
    """Where the request seemed to be an order, or news to record, a friendly reply reads as if it had been seen to."""
    chances = sheet.turn.intent.chances if sheet.turn.intent else {}
    return bool(sheet.effects) and chances.get(CHANGE, 0) > chances.get(QUESTION, 0) + chances.get(TALK, 0)


def _repeats_news(sheet: Sheet, text: str) -> bool:
    """What was told beside a question, or surely ordered. Said back, it reads as if it had been seen to."""
    request = sheet.turn.request
    is_told = "?" in request or sheet.intent.chances.get(CHANGE, 0) > SURE
    news = (telling_stems(sentence) for sentence in sentences(request) if "?" not in sentence)
    return is_told and any(set() < each <= set(stems(text)) for each in news)


def with_names(sheet: Sheet, text: str) -> str:
    """A code that the user did not give tells them nothing, so its row's name follows it."""
    rows, said = sheet.origins.found.rows, sheet.origins.said

    def named(code: re.Match[str]) -> str:
        name = "" if said.holds(code[0]) else rows.name_of("id", code[0])
        return code[0] if name.casefold() in text.casefold() else f"{code[0]} ({name})"

    return re.sub("|".join([r"\b[^\W\d]+-?\d\w*", *(rf"\b{each}\b" for each in _printed_ids(sheet))]), named, text)


def _printed_ids(sheet: Sheet) -> list[int]:
    """Bare numbers are ids only if the code took them from rows as such."""
    numbers = [each for items in sheet.worked_out if isinstance(items, list) for each in items if type(each) is int]
    keys = {row.key for row in sheet.origins.found.rows.all} if numbers else set()
    code = "\n".join(run.written for run in sheet.looks[-2:])
    return numbers if any(f"[{to_json(key)}] for " in code for key in keys) else []


def told_by_code(sheet: Sheet) -> Draft:
    return Draft(text=account(sheet.turn, sheet.situation.history, sheet.toolbox, sheet.say), is_by_code=True)


def cannot(sheet: Sheet) -> Draft:
    able = [in_words(tool.name) for tool in (*sheet.effects, *sheet.readers)][:_MOST_ABILITIES]
    return Draft(text=f"{sheet.say('say_cannot', False)} {sheet.say('say_able', able)}", is_by_code=True)
