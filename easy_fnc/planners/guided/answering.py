"""The answer: the model's words for a question, and code's for a change."""

import re
from calendar import day_name, month_name

from easy_fnc.backends import OnText
from easy_fnc.json_data.values import jsonable, leaves, to_text
from easy_fnc.plan.rows import Row
from easy_fnc.plan.spelling import identifier
from easy_fnc.planners.base import Draft
from easy_fnc.planners.guided.prompt import QUESTION, TALK, messages_for
from easy_fnc.planners.guided.sheet import Sheet
from easy_fnc.planners.markup import restore
from easy_fnc.planners.streaming import ProseOnly
from easy_fnc.readings.figures import is_rounded, numbers_in
from easy_fnc.readings.text import is_among, language_of, telling_words, words
from easy_fnc.review.account import account, findings
from easy_fnc.review.answers import AnswerReview, is_a_promise, sentences
from easy_fnc.toolbox.formats import tool_text
from easy_fnc.toolbox.names import in_words

_PARAGRAPH_END = re.compile(r"(?<=[^:\s])\n\n")
_NAME = re.compile(r"""(?<=[a-z] )["“'‘]?([A-Z][a-z]+)""")
_MOST_ABILITIES = 12


def answer(sheet: Sheet, on_text: OnText | None) -> str:
    turn, stream = sheet.turn, ProseOnly(on_text) if on_text else None
    parts = [told_by_code(sheet).text] if sheet.attempts else []
    if not turn.runs:
        parts.append(text := _words(sheet, stream, is_brief=False))
        parts += [sheet.say("say_from_memory")] if _may_pass_for_a_finding(sheet, text) else []
    elif not (parts or turn.ok) and turn.steps and not turn.steps[-1].ok:
        # With only an error to go on, the model makes the result up.
        parts.append(told_by_code(sheet).text if turn.steps[-1].identity else sheet.say("say_found", [], 0))
    elif not parts or turn.ok:
        text = _plain(sheet, _words(sheet, None, is_brief=True))
        faults = _leaves_out, _gives_another_figure, _says_nothing, _adds_a_name, _affirms_nothing
        is_faulty = not text or any(fault(sheet, text) for fault in faults)
        parts.append(findings(turn, sheet.say) if is_faulty else with_names(sheet, text))
    if stream:
        stream.finish("\n".join(parts))
    return "\n".join(parts)


def _words(sheet: Sheet, on_text: OnText | None, is_brief: bool) -> str:
    """After a first paragraph about data, the model goes on to remarks of its own."""
    images = sheet.situation.images() if sheet.model.backend.info.vision else []
    reply = sheet.model.whole(
        on_text or (lambda piece: None),
        until=(lambda text: bool(_PARAGRAPH_END.search(text))) if is_brief else None,
        messages=messages_for(
            sheet.model.template, sheet.situation, sheet.data(is_for_words=True), is_for_words=True, images=images
        ),
        prefill="Answer:",
        stop=("\nKind:", "\nRequest:", *("\n#", "\n```") * is_brief),
    )
    return str(restore((_PARAGRAPH_END.split(reply.text)[0] if is_brief else reply.text).strip()))


def _may_pass_for_a_finding(sheet: Sheet, text: str) -> bool:
    """A new figure, where the request seemed to be about the user's data and was answered as talk all the same."""
    chances = sheet.turn.intent.chances if sheet.turn.intent else {}
    return chances.get(QUESTION, 0) > chances.get(TALK, 0) and bool(numbers_in(text) - numbers_in(sheet.request))


def _plain(sheet: Sheet, text: str) -> str:
    """Without the sentences that speak of the code, or that announce a change of which code has just told."""
    names = [re.escape(identifier(name)) for name in sheet.toolbox.names]
    code = re.compile(
        "|".join(rf"\b{name}\(" if name.isalpha() and name.islower() else rf"\b{name}\b" for name in names)
    )
    kept = (each for each in sentences(text) if not (code.search(each) or (sheet.attempts and is_a_promise(each))))
    return "".join(kept).strip()


def with_names(sheet: Sheet, text: str) -> str:
    """A code that the user did not give tells them nothing, so its row's name follows it."""
    rows, said = sheet.origins.found.rows, sheet.origins.said

    def named(code: re.Match[str]) -> str:
        name = "" if said.holds(code[0]) else rows.name_of("id", code[0])
        return code[0] if name.casefold() in text.casefold() else f"{code[0]} ({name})"

    return re.sub(r"\b[^\W\d]+-?\d\w*", named, text)


def _leaves_out(sheet: Sheet, text: str) -> bool:
    """Whether it names only some of the things that were worked out, which reads as if they were all."""
    items = next(iter(sheet.worked_out), None)
    names = [Row(i).name if isinstance(i, dict) else i for i in items] if isinstance(items, list) else []
    are_named = {words(name)[0] in words(text) for name in names if isinstance(name, str) and words(name)}
    return are_named == {True, False}


def _gives_another_figure(sheet: Sheet, text: str) -> bool:
    """Where one figure was worked out. Almost any small number stands somewhere in a table, and passes the review."""
    shown = sheet.worked_out
    told = numbers_in(text) - numbers_in(sheet.request)
    is_one = len(shown) == 1 and type(shown[0]) in (int, float)
    return is_one and bool(told) and not any(is_rounded(figure, abs(shown[0])) for figure in numbers_in(text))


def _says_nothing(sheet: Sheet, text: str) -> bool:
    """Whether it holds none of the news that a few plain results brought. One that only led to another is no news."""
    steps = [step for run in sheet.looks for step in run.steps if step.ok]
    given = [value for step in steps for value in jsonable(step.params).values()]
    results = [result for step in steps if (result := jsonable(step.result)) not in given]
    if any(run.shown for run in sheet.looks) or any(isinstance(result, list | bool) for result in results):
        return False
    news = set(telling_words(" ".join(to_text(leaf) for leaf in leaves(results)))) - set(words(sheet.request))
    figures = numbers_in(text) - numbers_in(f"{sheet.request} {to_text(given)}")
    is_told = any(is_among(word, words(text)) for word in news) or figures
    return bool(news) and not is_told


def _adds_a_name(sheet: Sheet, text: str) -> bool:
    """Asked for a field that the rows lack, it makes one up."""
    said, found = sheet.origins.said, sheet.origins.found
    names = _NAME.findall(text) if found.rows.all and language_of(text) != "de" else []
    known = {*said.words, *found.words, *words(" ".join([*month_name, *day_name, *map(tool_text, sheet.toolbox)]))}
    return not all(is_among(name.lower(), known) for name in names)


def _affirms_nothing(sheet: Sheet, text: str) -> bool:
    """Whether it says yes where no row matched. Its filter may have been at fault, if it goes on to name a row."""
    if sheet.worked_out != [[]]:
        return False
    names = (word for row in sheet.origins.found.rows.all for word in telling_words(row.name))
    return not AnswerReview.says_it_is_not_done(text) and set(words(text)).isdisjoint(names)


def told_by_code(sheet: Sheet) -> Draft:
    return Draft(text=account(sheet.turn, sheet.situation.history, sheet.toolbox, sheet.say), is_by_code=True)


def cannot(sheet: Sheet) -> Draft:
    able = [in_words(tool.name) for tool in (*sheet.effects, *sheet.readers)][:_MOST_ABILITIES]
    return Draft(text=f"{sheet.say('say_cannot', False)} {sheet.say('say_able', able)}", is_by_code=True)
