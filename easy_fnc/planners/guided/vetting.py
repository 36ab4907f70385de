"""What a small model adds to an answer about data, or leaves out of it."""

import ast
import re
from calendar import day_name, month_name

from easy_fnc.json_data.values import jsonable, leaves, to_text
from easy_fnc.plan.rows import Row
from easy_fnc.plan.spelling import identifier
from easy_fnc.planners.guided.ending import parsed
from easy_fnc.planners.guided.oracle import THINKABLE
from easy_fnc.planners.guided.prompt import aims, example_data
from easy_fnc.planners.guided.sheet import Sheet
from easy_fnc.readings.days import ISO_DAY
from easy_fnc.readings.figures import is_rounded, numbers_in
from easy_fnc.readings.money import without_other_currencies
from easy_fnc.readings.text import is_among, language_of, sentences, stems, telling_words, words
from easy_fnc.review.answers import AnswerReview, is_a_promise
from easy_fnc.toolbox.formats import tool_text

_NAME = re.compile(r"""(?:(?<=[^\s.!?:*-] )|(?<=[("“]))["“'‘]?([A-Z][a-z][^\W\d_]*)""")
_FULL_NAME = re.compile(r"(?<=[^\s.!?:] )[A-Z][a-z]\w*(?: [A-Z][a-z]\w*)*")
_STRAY_WORDS = 4  # that a true answer may have


def vetted(sheet: Sheet, text: str) -> str:
    """The part that stands; none, if what is left would mislead."""
    seen = words("\n".join([sheet.data(is_for_words=True), sheet.request, sheet.situation.instructions]))
    told = [each for each in sentences(text) if not _is_of_the_plan(sheet, each)]
    told[1:] = [each for each in told[1:] if not (_is_a_remark(each, seen) or _retells_a_change(sheet, each))]
    known = [sheet.data(), *sheet.origins.said.parts, *map(tool_text, sheet.toolbox)]
    text = without_other_currencies("".join(told).strip(), "\n".join(known))
    faults = _leaves_out, _gives_another_figure, _gives_its_like, _says_nothing, _adds_a_name, _affirms_nothing
    return "" if any(fault(sheet, text) for fault in (*faults, _is_a_story)) else text


def stranger_in(sheet: Sheet, text: str) -> str:
    """A name of the request that no result holds, of which it tells all the same: it has taken another's row."""
    found, names = sheet.origins.found, [name for name in _FULL_NAME.findall(sheet.turn.request) if name in text]
    names += [sought for sought in _sought_in_vain(sheet) if sought.casefold() in text.casefold()]
    if not (names and found.rows.all) or AnswerReview.says_it_is_not_done(text) or language_of(sheet.request) == "de":
        return ""
    known = {*found.words, *_common_words(sheet), *words(sheet.situation.instructions)}
    known |= {word for step in sheet.turn.steps for word in words(to_text(jsonable(step.params)))}
    return next((name for name in names if not any(is_among(word, known) for word in words(name))), "")


def _sought_in_vain(sheet: Sheet) -> list[str]:
    """The texts of the request that its filter compared with, where no row passed."""
    compared = re.findall(r'== "([^"]+)"', sheet.looks[-1].written) if sheet.worked_out == [[]] else []
    return [text for text in compared if text.casefold() in sheet.request.casefold()]


def unseen_in(sheet: Sheet, text: str, kept: str) -> str:
    """What it denies or tells of with no ground: a thing that it meant to look at, and that nothing speaks of."""
    if not (intent := sheet.turn.intent) or not (AnswerReview.says_it_is_not_done(kept) or _is_a_story(sheet, text)):
        return ""
    guessed = (aim for name, aim in aims(intent).items() if intent.chances.get(name, 1) < THINKABLE)
    unseen = {word for word in sheet.own_words(sheet.turn.request) if not is_among(word, sheet.origins.found.words)}
    sought = (telling_words(aim.partition(" ")[2]) for aim in guessed)
    return next((" ".join(each) for each in sought if each and unseen.issuperset(each)), "")


def rests_on_a_guess(sheet: Sheet) -> bool:
    """Whether its code reckons with a figure that nobody gave. Without words, the result would pass for a finding."""
    tree = parsed("\n".join(run.written for run in sheet.looks if run.ok))
    sides = (
        s for node in (ast.walk(tree) if tree else ()) if isinstance(node, ast.BinOp) for s in (node.left, node.right)
    )
    figures = {s.value for s in sides if isinstance(s, ast.Constant) and type(s.value) in (int, float)} - {1, 100}
    return bool(figures - sheet.origins.said.numbers - sheet.origins.found.every_number)


def _common_words(sheet: Sheet) -> list[str]:
    return words(" ".join([*month_name, *day_name, *map(tool_text, sheet.toolbox)]))


def _is_of_the_plan(sheet: Sheet, sentence: str) -> bool:
    """Whether it speaks of the code, or announces work, all of which is over by now."""
    names = [re.escape(identifier(name)) for name in sheet.toolbox.names]
    code = "|".join(rf"\b{name}\(" if name.isalpha() and name.islower() else rf"\b{name}\b" for name in names)
    return bool(re.search(code, sentence) or is_a_promise(sentence))


def _retells_a_change(sheet: Sheet, sentence: str) -> bool:
    """Code has just told of it, and the model may put it in the future."""
    return any(set(stems(step.name)[1:] or stems(step.name)) <= set(stems(sentence)) for step in sheet.turn.changes)


def _is_a_remark(sentence: str, seen: list[str]) -> bool:
    """Such as "It's quite dry": it holds nothing of the data or of the request, so nothing bears it out."""
    return not (numbers_in(sentence) or any(is_among(word, seen) for word in telling_words(sentence)))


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


def _gives_its_like(sheet: Sheet, text: str) -> bool:
    """Where one time, date or phone number was worked out: whether it gives only others of that shape."""
    match sheet.worked_out:
        case [str(own)] if re.fullmatch(r"\d+(?:\W\d+)+", own):
            alike = re.findall(r"\d+".join(map(re.escape, re.split(r"\d+", own))), text)
            return bool(alike) and all(each.lstrip("0") != own.lstrip("0") for each in alike)
    return False


def _says_nothing(sheet: Sheet, text: str) -> bool:
    """Whether it holds none of the news that a few plain results brought. One that only led to another is no news."""
    steps = [step for run in sheet.looks for step in run.steps if step.ok]
    given = [value for step in steps for value in jsonable(step.params).values()]
    results = [*sheet.worked_out, *(result for step in steps if (result := jsonable(step.found)) not in given)]
    if any(isinstance(result, list | bool) for result in results):  # a bare yes or no may tell of these
        return False
    news = set(telling_words(" ".join(to_text(leaf) for leaf in leaves(results)))) - set(words(sheet.request))
    figures = numbers_in(text) - numbers_in(f"{sheet.request} {to_text(given)}")
    is_told = any(is_among(word, words(text)) for word in news) or figures
    return bool(news) and not is_told


def _adds_a_name(sheet: Sheet, text: str) -> bool:
    """Asked for a field that the rows lack, it makes one up, or takes one from its examples."""
    said, found = sheet.origins.said, sheet.origins.found
    names = _NAME.findall(text) if found.rows.all and language_of(text) != "de" else []
    names += {*_NAME.findall(example_data(sheet.model.template))} & {*re.findall(r"\w+", text)}
    known = {*said.words, *found.words, *_common_words(sheet)}
    return not all(is_among(name.lower(), known) for name in names)


def _is_a_story(sheet: Sheet, text: str) -> bool:
    """Whether most of its words are from nowhere. In another language than the data's, they may be translations."""
    known = {*sheet.origins.said.words, *words(sheet.data()), *sheet.origins.found.words, *_common_words(sheet)}
    told = [word for word in telling_words(text) if word.isalpha()]
    strange = sum(not is_among(word, known) for word in told)
    is_mostly_strange = strange > max(_STRAY_WORDS, len(told) / 2)
    return is_mostly_strange and language_of(text) == "en" and not AnswerReview.says_it_is_not_done(text)


def _affirms_nothing(sheet: Sheet, text: str) -> bool:
    """Whether it says yes where no row matched. Its filter may have been at fault, if it goes on to name a row."""
    if sheet.worked_out != [[]]:
        return False
    names = (word for row in sheet.origins.found.rows.all for word in telling_words(row.name))
    news = set(words(text)) - set(words(sheet.request))
    is_of_a_row = not news.isdisjoint(names) or any(day in sheet.origins.found.folded for day in ISO_DAY.findall(text))
    return not (AnswerReview.says_it_is_not_done(text) or is_of_a_row)
