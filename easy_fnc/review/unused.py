"""The figures, days and names of a request that nothing has used: the sign of a part that was passed over."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from easy_fnc.json_data.values import to_json
from easy_fnc.plan import Step
from easy_fnc.plan.spelling import program_lines
from easy_fnc.readings.days import Day, days_in
from easy_fnc.readings.figures import Figure, figures_in, same
from easy_fnc.readings.notes import take_days, units_in
from easy_fnc.readings.text import ADDRESS, is_among, language_of, telling_words, without_questions, words
from easy_fnc.readings.units import converted
from easy_fnc.readings.vocabulary import number_words
from easy_fnc.records.conversation import Turn
from easy_fnc.review.evidence import Text
from easy_fnc.review.origins import Origins, Traced
from easy_fnc.toolbox import Toolbox
from easy_fnc.toolbox.effects import creates
from easy_fnc.toolbox.formats import tool_text

_NAMES_A_ROW = re.compile(r"\w+ = \w+(\[[^]]+])?\[\d+]")
_LONGEST_REQUEST = 600  # characters; a longer one holds material, of which much is not meant to be used


def _counts(changes: Sequence[Step]) -> Iterator[int]:
    """A number may also say how often a function is called, or how many things it is given at once."""
    yield from (times for times in Counter(step.name for step in changes).values() if times > 1)
    yield from (len(value) for step in changes for value in step.params.values() if isinstance(value, list))


class Unused:
    def __init__(
        self, turn: Turn, coming: Sequence[Step], traced: Sequence[Traced], origins: Origins, toolbox: Toolbox
    ) -> None:
        """`coming` are the changes that are about to be made, and `traced` their values."""
        self._request = turn.request if len(turn.request) < _LONGEST_REQUEST else ""
        self._origins, self._toolbox = origins, toolbox
        steps = [*(step for step in turn.steps if step.ok), *coming]
        self._touched = {row for step in steps for row in origins.found.rows.touched_by(step.params)}
        self._is_new = any(creates(step.name) for step in coming)
        plans = (run.calls for run in turn.runs if not run.is_doubted)
        # To give a row a variable is not yet to use it.
        lines = (line for plan in plans for line in program_lines(plan) if not _NAMES_A_ROW.fullmatch(line))
        self._changes = Text([*(to_json(step.params) for step in steps if step.effects), *(t.words for t in traced)])
        self._written = Text([*self._changes.parts, *lines])
        self._used = Text([*self._written.parts, *(to_json(row.fields) for row in self._touched)])
        self._numbers = {*self._written.numbers, *_counts([*turn.changes, *coming])}

    @cached_property
    def _days(self) -> Sequence[Day]:
        return self._origins.said.days_of(self._request) if take_days(self._toolbox) else ()

    def days(self) -> list[Day]:
        """Today is what a function assumes."""
        today = self._origins.said.today
        return [
            day for day in self._days if today not in day.dates[: None if day.is_period else 1] and not self._has(day)
        ]

    def _has(self, day: Day) -> bool:
        if any(str(meant) in self._used.folded for meant in day.dates) or self._written.holds(day.words):
            return True
        if day.is_period:
            return day.meaning[: len("YYYY-MM")] in self._written.folded
        return day.is_weekday and f"{day.dates[0]:%A}".lower() in self._written.words

    def words(self) -> list[str]:
        addresses = [address for address in ADDRESS.findall(self._request) if not self._used.holds(address)]
        figures = [self._as_typed(figure) for figure in figures_in(self._request) if not self._is_used(figure)]
        spelt = number_words(self._request).items()
        figures += [word for word, number in spelt if number > 1 and not self._has_number(word, number)]
        return list(dict.fromkeys([*addresses, *figures, *self._names()]))

    def _as_typed(self, figure: Figure) -> str:
        """The hour and the minutes of a time are one thing to the user."""
        times = re.finditer(r"\d\d?:\d\d", self._request)
        return next((time[0] for time in times if time.start() <= figure.start < time.end()), figure.words)

    def _has_number(self, word: str, number: int) -> bool:
        is_of_a_day = any(word in words(day.words) for day in days_in(self._request, self._origins.said.today))
        return is_of_a_day or word in self._used.words or bool({number, number + 12} & self._numbers)

    def _is_used(self, figure: Figure) -> bool:
        if any(day.start <= figure.start < day.end for day in self._days) or self._used.holds(figure.words):
            return True
        values = [
            *figure.values,
            *(value + 12 for value in figure.values if value < 12 and ":" in self._changes.folded),
        ]
        for value in figure.values[:1] if figure.is_percent else ():
            values += [value / 100, 1 + value / 100, 1 - value / 100]
        units = ("", *units_in(self._toolbox)) if figure.unit else ()
        values += [other for unit in units if (other := converted(figure, unit)) is not None]
        return any(same(value, used) for value in values for used in self._numbers)

    def _names(self) -> Iterator[str]:
        """A word is a name if a row's name has it with a capital, or if it has one in the middle of a sentence."""
        rest = ADDRESS.sub("", without_questions(self._request) or self._request)
        for day in self._days:
            rest = rest.replace(day.words, "")
        tables = {row.source for row in self._touched}
        rows = [row for row in self._origins.found.rows.all if row.source in tables or self._is_new]
        people = (v for row in rows for v in row.fields.values() if isinstance(v, str) and v.isalpha() and v.istitle())
        named = " ".join({*(row.name for row in rows if row.source in tables), *people})
        capitals = re.findall(r"(?<=[^\W\d_] )[^\W\d_]+", rest) if language_of(rest) != "de" else []
        names = {word for name in (*named.split(), *capitals) if name[0].isupper() for word in words(name)}
        own = set(words(" ".join(map(tool_text, self._toolbox))))
        for word in telling_words(rest):
            if word in names and word[2:] and word.isalpha() and not is_among(word, self._used.words | own):
                yield next((typed for typed in re.findall(r"[^\W\d_]+", rest) if words(typed) == [word]), word)
