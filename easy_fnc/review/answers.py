"""What is untrue in an answer: a change that did not happen, or a figure that the data does not hold."""

import ast
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import pairwise
from statistics import fmean
from typing import Any

from easy_fnc.json_data.values import jsonable, leaves, to_text
from easy_fnc.plan.entries import Value, walk
from easy_fnc.plan.expressions import expression
from easy_fnc.readings.days import as_date, days_in
from easy_fnc.readings.figures import Figure, figures_in, is_rounded, numbers_in
from easy_fnc.readings.notes import take_days, units_in
from easy_fnc.readings.text import sentences, stem, stems, telling_words, words
from easy_fnc.readings.units import converted
from easy_fnc.records.conversation import Turn
from easy_fnc.review.evidence import Text
from easy_fnc.review.origins import Origins
from easy_fnc.toolbox import Toolbox
from easy_fnc.toolbox.formats import tool_text
from easy_fnc.toolbox.names import in_words, split_name

# These read the model's words, and only to let more through or to catch more. In a language that they miss, a turn
# that lacks a wanted change is still spoken for by code.
_DENIAL = re.compile(
    r"(?i)n['’]t\b|\b(?:not|no|nothing|none|never|cannot|unable|failed|already|nicht|keine?|nichts|pas|aucune?|non|"
    r"não|niet|geen|inte|ikke|nie|ei|не)\b"
)
_CLAIM = re.compile(
    r"(?i)\b(?:I|we)(?:['’]ve| have| just| also| successfully| now)* (\w+)|\b(?:ha(?:s|ve)(?: now)? been|successfully) "
    r"(?:successfully )?(\w+)|\A\W*(?:and |also )?(\w+ed|sent|done)\b"
)
_STATE = re.compile(r"(?i)\bbeen\b|\bwe \w+ed\b")  # "we promised it for Friday" is the user's own doing
_PROMISE = re.compile(r"(?i)\A\W*I(?:['’]ll| will|['’]m going to| am going to)(?: now| also)? (\w+)")
_IRREGULAR = {"sent": "send", "paid": "pay", "made": "make", "bought": "buy", "sold": "sell", "wrote": "write"}
_CLAUSE = re.compile(r"[,;—]| - |\b(?:and|but|so)\b")
_ABOUT_ONE = re.compile(r"[,;] |\b(?:and|but|while|than)\b")
_COUNTED_BY_EYE = 10
_MOST_COMPARED = 500  # rows


def is_a_promise(sentence: str) -> bool:
    return bool(_PROMISE.match(sentence))


class AnswerReview:
    def __init__(
        self, turn: Turn, earlier: list[Turn], toolbox: Toolbox, origins: Origins, say: Callable[..., str]
    ) -> None:
        self._turn, self._turns, self._toolbox = turn, [*earlier, turn], toolbox
        self._origins, self._say = origins, say

    @cached_property
    def missing(self) -> list[str]:
        """The changes that are wanted and not made, or else only in part."""
        turn = self._turn
        last = {step.name: step for step in turn.steps if step.status != "skipped"}
        tried = [name for name, step in last.items() if step.effects and step.status == "failed"]
        wanted = dict.fromkeys([*(turn.intent.changes if turn.intent else []), *tried])
        # Of two changes under if and else, one is meant not to run.
        is_chosen = turn.changes and turn.ok and turn.runs[-1].unmet
        return [] if is_chosen else [name for name in wanted if name not in last or not last[name].ok]

    @staticmethod
    def says_it_is_not_done(text: str) -> bool:
        return bool(_DENIAL.search(text)) or text.rstrip().endswith("?")

    def false_claims(self, text: str) -> list[str]:
        claims = [name for sentence in sentences(text) for name in self._claimed(sentence)]
        if not self.says_it_is_not_done(text):
            claims += [*self.missing, *(name for sentence in sentences(text) for name in self._promised(sentence))]
        return [self._say("untrue_change", in_words(name)) for name in dict.fromkeys(claims)]

    def _claimed(self, sentence: str) -> Iterator[str]:
        """The changes that it reports, and that were not made."""
        for clause in _CLAUSE.split(sentence):
            if _DENIAL.search(clause) or clause.rstrip().endswith("?") or self._is_a_field(clause):
                continue
            for verb in (next(filter(None, match)).lower() for match in _CLAIM.findall(clause)):
                if verb == "done" or verb in _IRREGULAR or verb.endswith("ed") or verb in ("set", "put"):
                    yield from self._not_made(stem(_IRREGULAR.get(verb, verb)), clause, bool(_STATE.search(clause)))

    def _is_a_field(self, clause: str) -> bool:
        """Such as "paused: yes", which tells of a row."""
        label, colon, _ = clause.partition(":")
        keys = {key for row in self._origins.found.rows.all for key in row.fields} if colon else ()
        return any(words(label) == split_name(key) for key in keys)

    def _promised(self, sentence: str) -> list[str]:
        """Nothing runs after the answer, so a change that it announces is one that it makes up."""
        promise = _PROMISE.match(sentence)
        return self._not_made(stem(promise[1].lower()), sentence, may_be_a_state=False) if promise else []

    def _not_made(self, verb: str, clause: str, may_be_a_state: bool) -> list[str]:
        effects = [tool for tool in self._toolbox if tool.effects]
        named = [t.name for t in effects if any(verb.endswith(word) for word in stems(t.name) if word[2:])]
        named = named or [t.name for t in effects if verb in stems(t.description)[:1]]
        if not self._origins.found.steps and any(set(stems(name)[1:]) & set(stems(clause)) for name in named):
            may_be_a_state = False  # no row was seen that it could tell of
        if not named or may_be_a_state:  # "it has been closed" may tell of a row, and "I checked" is no change
            return [] if self._turn.changes and not named else [n for n in self.missing if n in named or verb == "done"]
        turns = [self._turn] if self.missing else self._turns
        made = [step for turn in turns for step in turn.steps if step.ok and step.name in named]
        held = Text(to_text([step.params, step.result]) for turn in turns for step in turn.changes)
        ids = {row.id for row in self._origins.found.rows.all}
        others = [f for f in figures_in(clause) if f.words in ids and f.words[1:] and not held.holds(f.words)]
        return named[:1] if not made or others else []

    def false_figures(self, text: str) -> list[str]:
        if not self._is_about_their_data:
            return []
        listed = re.sub(r"(?m)^\s*\d+[.)] ", "", text)
        unfounded = [figure.words for figure in figures_in(listed) if not self._is_founded(figure)]
        untrue = [self._say("untrue_figure", said) for said in dict.fromkeys(unfounded)]
        return [*untrue, *self._of_another_row(listed), *self._wrong_weekdays(text)]

    def _of_another_row(self, text: str) -> Iterator[str]:
        """A clause that names one row, with a quantity that only the other rows of its table have."""
        rows = self._origins.found.rows.all[:_MOST_COMPARED]
        shown = [value for run in self._turn.runs for _, value in run.shown if not isinstance(value, list | dict)]
        for clause in (Text([part]) for sentence in sentences(text) for part in _ABOUT_ONE.split(sentence)):
            quantities = [figure for figure in clause.figures if not (figure.code or _may_be_a_count(figure))]
            named = [row for row in rows if quantities and row.name[2:] and clause.holds(row.name)]
            if len({row.name for row in named}) != 1:
                continue
            sources = {row.source for row in named}
            others = {number for row in rows if row.source in sources and row not in named for number in row.figures}
            known = [[row.fields for row in (*named, *(r for r in rows if r.source not in sources))], shown]
            others -= {number for leaf in leaves(jsonable(known)) for number in _numbers(leaf)}
            others -= {*self._origins.said.numbers, *(sum(c) for c in zip(*(r.figures for r in named), strict=False))}
            wrong = (figure.words for figure in quantities if others & {*figure.values})
            yield from (self._say("untrue_row", said, named[0].name) for said in wrong)

    @cached_property
    def _is_about_their_data(self) -> bool:
        """Other answers may rest on general knowledge."""
        if self._turn.runs or (self._turn.intent and self._turn.intent.reads):
            return True
        asked = {stem(word) for word in telling_words(self._turn.request) if word.isalpha()}
        readers = [tool for tool in self._toolbox if not tool.effects]
        nouns = {stem(word) for tool in readers for word in split_name(tool.name)[1:] or [tool.name]}
        if asked & set(map(stem, self._origins.found.words)):
            return True
        is_talk = self._turn.intent and self._turn.intent.kind == "chat"
        return not is_talk and (bool(asked & nouns) or len(asked & set(stems(" ".join(map(tool_text, readers))))) > 1)

    def _is_founded(self, figure: Figure) -> bool:
        if self._origins.of_figure(figure) != "nowhere":
            return True
        values = [*figure.values, *(value / 100 for value in figure.values if figure.is_percent)]
        units = units_in(self._toolbox) if figure.unit else ()
        values += [value for unit in units if (value := converted(figure, unit)) is not None]
        known = self._worked_out | self._origins.found.every_number
        return any(is_rounded(value, abs(exact)) for value in values for exact in known)

    @cached_property
    def _worked_out(self) -> set[float]:
        """What plans computed, and the counts and totals that code can confirm."""
        values: list[Any] = [f"{self._turn.at:%H %I %M}" if self._turn.at else ""]
        for run in (run for turn in self._turns for run in turn.runs):
            entries = list(walk(run.calls))
            typed = {at for at, entry in enumerate(entries) if isinstance(entry, Value) and is_typed(entry.source)}
            values += [value for at, value in run.shown if at not in typed]
            values += [run.outputs.get(e.output or "") for at, e in enumerate(entries) if at not in typed]
            values += [value for step in run.steps if step.ok for value in step.params.values()]
        plain = jsonable(values)
        known = {value for leaf in leaves(plain) for value in _numbers(leaf)}
        results = jsonable([step.found for step in self._origins.found.steps])
        return known | {total for value in (*plain, *results) for total in _totals(value)}

    def _wrong_weekdays(self, text: str) -> Iterator[str]:
        """As in "Friday, December 9th", when that is a Wednesday."""
        has_days = take_days(self._toolbox) or any(map(as_date, self._origins.found.parts))
        days = days_in(text, self._origins.said.today) if has_days else ()
        for first, second in pairwise(days):
            is_one = re.fullmatch(r"[,( ]+(?:the )?", text[first.end : second.start])
            if is_one and first.is_weekday and not (second.is_weekday or second.is_period):
                yield self._say("untrue_weekday", second.words, f"{second.dates[0]:%A}")


def _may_be_a_count(figure: Figure) -> bool:
    return bool(figure.unit) and any(value in range(_COUNTED_BY_EYE) for value in figure.values)


def is_typed(source: str) -> bool:
    """A value that the model wrote down is no finding."""
    parsed = expression(source)
    return not parsed.names and not any(isinstance(node, ast.BinOp | ast.Call) for node in ast.walk(parsed.tree))


def _numbers(leaf: Any) -> set[float]:
    return numbers_in(leaf) if isinstance(leaf, str) else {leaf} if type(leaf) in (int, float) else set()


def _totals(value: Any) -> Iterator[float]:
    """The length of each list, and the sums and means of its columns: whole, and by each text that rows share."""
    if isinstance(value, dict):
        yield len(value)
        yield from (total for item in value.values() for total in _totals(item))
    if not isinstance(value, list):
        return
    yield from (len(value), *range(min(len(value), _COUNTED_BY_EYE)))
    groups = defaultdict[tuple[str, Any], list[dict[str, Any]]](list)
    for row in (item if isinstance(item, dict) else {"": item} for item in value):
        for group in [("", ""), *((key, item) for key, item in row.items() if isinstance(item, str | bool))]:
            groups[group].append(row)
    for rows in (rows for rows in groups.values() if rows[1:]):
        yield len(rows)
        for key in rows[0]:
            if column := [row[key] for row in rows if type(row.get(key)) in (int, float) and abs(row[key]) < 1e300]:
                yield from (sum(column), fmean(column))
