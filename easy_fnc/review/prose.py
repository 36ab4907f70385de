"""The faults of a text that the model worded for somebody to read, such as a message."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import chain

from easy_fnc.readings.days import ISO_DAY, as_date, days_in
from easy_fnc.readings.figures import figures_in
from easy_fnc.readings.text import is_among, telling_words, words
from easy_fnc.readings.units import unit_of
from easy_fnc.review.origins import Origins, Traced
from easy_fnc.toolbox import Toolbox
from easy_fnc.toolbox.formats import tool_text
from easy_fnc.toolbox.names import in_words, noun_of

_PLACEHOLDER = re.compile(
    r"\[[^\W\d][\w '’/-]{1,40}\](?!\()|<[^\W\d][\w '’-]{2,40}>|\{[^\W\d][^{}:\n]{0,40}\}"
    r"|\$\w+\$|\bX{3,}\b|\bTBD\b|_{3,}"
)
_RAW_RECORD = re.compile(r"\{'[^'\n]+': ")  # as Python prints a dict, which no reader and no JSON parser wants
_PROMISE = re.compile(r"(?i)\b(?:here(?:'s| is| are)|as follows|the following|below|attached|summary|list of)\b|:\s*\Z")


class Prose:
    def __init__(self, request: str, origins: Origins, toolbox: Toolbox, say: Callable[..., str]) -> None:
        self._request, self._said, self._found = request, origins.said, origins.found
        self._toolbox, self._say = toolbox, say

    def faults(self, value: Traced, beside: list[Traced]) -> Iterator[str]:
        """`beside` are all the values of its call."""
        noun, text = noun_of(value.parameter), value.value
        if gap := next((gap for gap in _PLACEHOLDER.findall(text) if not self._stands(gap)), ""):
            yield self._say("doubt_placeholder", noun, gap)
        elif any(not self._stands(start) for start in _RAW_RECORD.findall(text)):
            yield self._say("doubt_raw", noun)
        elif _PROMISE.search(text) and not any(map(self._holds_facts, beside)):
            yield self._say("doubt_no_facts", noun)
        elif part := next(chain(self._in_a_made_up_unit(text), self._made_up_weekdays(text)), ""):
            yield self._say("doubt_part", noun, part)

    def _stands(self, text: str) -> bool:
        return text.lower() in self._said.folded or text.lower() in self._found.folded

    def _holds_facts(self, value: Traced) -> bool:
        if value.origin != "worded":
            return value.is_part or (value.origin == "found" and value.kind == "text" and " " in value.value)
        asked = set(words(f"{self._request} {' '.join(map(tool_text, self._toolbox))}"))
        if _PROMISE.search(value.value.partition(":")[0]) and telling_words(value.value.partition(":")[2]):
            return True
        return any(word in self._found.words and word not in asked for word in telling_words(value.value))

    def _made_up_weekdays(self, text: str) -> Iterator[str]:
        """As in "Please pay by Monday", where nobody has spoken of a Monday."""
        for day in days_in(text, self._said.today):
            if day.is_weekday and not self._stands(day.words) and day.dates[0].weekday() not in self._weekdays:
                yield day.words

    @cached_property
    def _weekdays(self) -> set[int]:
        found = filter(None, map(as_date, ISO_DAY.findall(self._found.folded)))
        said = (day.dates[0] for day in self._said.days if not day.is_period)
        return {day.weekday() for day in (self._said.today, *said, *found)}

    @cached_property
    def _holders(self) -> dict[float, dict[str, str]]:
        """For each number, the fields that hold it and the function that gave each. A loop may send many messages."""
        holders: dict[float, dict[str, str]] = {}
        for row in self._found.rows.all:
            for key, field in row.fields.items():
                if isinstance(field, int | float):
                    holders.setdefault(field, {})[key] = row.source
        return holders

    def _in_a_made_up_unit(self, text: str) -> Iterator[str]:
        """A row's figure, in a unit of which nothing has spoken: a debt of 18 becomes "18 days"."""
        for figure in figures_in(text):
            if not (unit := unit_of(figure.unit.strip(), {})) or self._said.numbers & {*figure.values}:
                continue
            keys = {key: source for value in figure.values for key, source in self._holders.get(value, {}).items()}
            about = [*map(in_words, keys), *(tool_text(tool) for tool in self._toolbox if tool.name in keys.values())]
            known = {*self._said.words, *self._found.words, *words(" ".join(about))}
            if keys and not (is_among(unit, known) or any(unit_of(key, {}) for key in keys)):
                yield f"{figure.digits}{figure.unit}"
