"""What was said and what was found in a conversation, indexed for looking values up."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

from easy_fnc.json_data.values import jsonable, leaves, to_text
from easy_fnc.plan import Step
from easy_fnc.plan.calls import EXPRESSION
from easy_fnc.plan.rows import Row, Rows
from easy_fnc.readings.days import Day, days_in
from easy_fnc.readings.figures import Figure, figures_in, numbers_in
from easy_fnc.readings.text import fold, words
from easy_fnc.readings.vocabulary import number_words
from easy_fnc.records.conversation import Turn
from easy_fnc.toolbox.names import is_identifier, may_be_a_key


class Text:
    """Any text in which a value may stand."""

    def __init__(self, parts: Iterable[str]) -> None:
        self.parts = list(parts)

    @cached_property
    def folded(self) -> str:
        return fold("\n".join(self.parts))

    @cached_property
    def words(self) -> set[str]:
        return set(words(self.folded))

    @cached_property
    def figures(self) -> list[Figure]:
        return [figure for part in self.parts for figure in figures_in(part)]

    @cached_property
    def numbers(self) -> set[float]:
        return {value for figure in self.figures for value in figure.values}

    def holds(self, value: str) -> bool:
        """Whole, and not as a part of a longer word, number or address."""
        if not (wanted := fold(value).strip()) or wanted not in self.folded:
            return False
        return bool(re.search(rf"(?<![\w@])(?<!\w\.){re.escape(wanted)}(?![\w@]|\.\w)", self.folded))


class Said(Text):
    """The instructions, the requests, and what the user typed into a call."""

    def __init__(self, turns: list[Turn], instructions: str = "") -> None:
        super().__init__([instructions, *(text for turn in turns for text in (turn.request, *turn.edits))])
        self._turns = turns

    @property
    def latest(self) -> str:
        return self._turns[-1].request

    @property
    def lately(self) -> str:
        """The request, and the exchange before it, on which a follow-up leans."""
        before = (text for turn in self._turns[-2:-1] for text in (turn.request, turn.answer))
        return " ".join([*before, self._turns[-1].request])

    @cached_property
    def today(self) -> date:
        return (self._turns[-1].at.date() if self._turns[-1].at else None) or date.today()

    @cached_property
    def days(self) -> list[Day]:
        """The latest request's come first. Each is read as of the day on which it was said."""
        told = (days for _, days in reversed(self._days_by_request))
        return [day for days in (*told, days_in(self.parts[0], self.today)) for day in days]

    def days_of(self, request: str) -> tuple[Day, ...]:
        return dict(self._days_by_request).get(request, ())

    @cached_property
    def _days_by_request(self) -> list[tuple[str, tuple[Day, ...]]]:
        befores = ["", *(turn.request for turn in self._turns)]
        return [
            (turn.request, days_in(turn.request, turn.at.date() if turn.at else self.today, before))
            for turn, before in zip(self._turns, befores, strict=False)
        ]

    @cached_property
    def spelt_out(self) -> dict[float, str]:
        return {number: word for turn in self._turns for word, number in number_words(turn.request).items()}


class _Result(Text):
    """The values that one call gave. What it only gives back of its own arguments proves nothing."""

    def __init__(self, result: Any, params: Any = None) -> None:
        given = [value for value in leaves(jsonable(params)) if _is_exact(value)]
        self.values = [  # each with its key, and whether its record has an id of its own
            (key, _without(given, value) if isinstance(value, str) else value, has_id)
            for key, value, has_id in _keyed(jsonable(result))
            if value not in given
        ]
        super().__init__(dict.fromkeys(value for _, value, _ in self.values if isinstance(value, str)))

    def has_id(self, parameter: str, value: Any) -> bool:
        """A number counts only where it may be an id: three hours are not ticket 3."""
        keys = self._keys_of.get(fold(to_text(value)), ())
        if any(
            not has_id or is_identifier(k) or may_be_a_key(k, value) or k in parameter.lower() for k, has_id in keys
        ):
            return True
        if isinstance(value, str) and not value.isdecimal():
            return bool(keys) or self.holds(value)
        return self._loose.holds(to_text(value))

    @cached_property
    def _keys_of(self) -> dict[str, set[tuple[str, bool]]]:
        keys: dict[str, set[tuple[str, bool]]] = {}
        for key, value, has_id in self.values:
            keys.setdefault(fold(to_text(value)), set()).add((key, has_id))
        return keys

    @cached_property
    def _loose(self) -> Text:
        texts = (value for _, value, has_id in self.values if isinstance(value, str) and not has_id)
        return Text(re.sub(r"\d{4}-\d\d-\d\d\S*", "", text) for text in texts)


_indexed = WeakKeyDictionary[Step, _Result]()  # a loop is reviewed item by item, and must not read all again each time


class Found(Text):
    """The results of a conversation, and its functions' errors."""

    def __init__(self, turns: list[Turn], quotes: Iterable[str] = ()) -> None:
        """`quotes` are texts that may hold results whose calls are not known."""
        self._turns, self._quotes = turns, _Result(list(quotes))

    @cached_property
    def steps(self) -> list[Step]:
        return [step for turn in self._turns for step in turn.steps if step.ok]

    @cached_property
    def rows(self) -> Rows:
        return Rows(self.steps)

    def _results(self) -> Iterator[_Result]:
        """The latest first."""
        for step in (s for turn in self._turns[::-1] for run in turn.runs[::-1] for s in reversed(run.steps)):
            if step.ok or (step.status == "failed" and step.name != EXPRESSION):
                if step not in _indexed:
                    _indexed[step] = _Result(step.found if step.ok else step.error, step.params)
                yield _indexed[step]
        yield self._quotes

    @cached_property
    def parts(self) -> list[str]:  # type: ignore[override]
        return [part for result in self._results() for part in result.parts]

    @cached_property
    def whole(self) -> set[str]:
        return set(map(fold, self.parts))

    @cached_property
    def amounts(self) -> set[float]:
        """The numbers that are neither ids nor parts of a code or of a date."""
        plain = [value for result in self._results() for key, value, _ in result.values if not is_identifier(key)]
        texts = (part for part in plain if isinstance(part, str) and not re.match(r"\d{4}-\d\d", part))
        inside = (value for text in set(texts) for f in figures_in(text) if not f.code for value in f.values)
        return _sizes(plain) | set(inside)

    @cached_property
    def every_number(self) -> set[float]:
        values = (value for result in self._results() for _, value, _ in result.values)
        return self.numbers | _sizes(values)

    def has_id(self, parameter: str, value: Any) -> bool:
        return any(result.has_id(parameter, value) for result in self._results())


def _is_exact(value: Any) -> bool:
    """A value that could have been made up, unlike a plain word that a function knew."""
    if isinstance(value, str):
        return len(value) < 200 and (bool(numbers_in(value)) or "@" in value)
    return type(value) in (int, float)


def _without(given: list[Any], text: str) -> str:
    for spelt in (to_text(value) for value in given[:20]):
        text = re.sub(rf"(?<![\w.]){re.escape(spelt)}(?!\.?\w)", "", text) if spelt in text else text
    return text


def _keyed(value: Any, key: str = "", has_id: bool = False) -> Iterator[tuple[str, Any, bool]]:
    if isinstance(value, dict):
        has_id = Row(value).key is not None
        for name, item in value.items():
            yield from [] if has_id else [("", name, False)]  # a mapping may be keyed by what it holds
            yield from _keyed(item, name.lower() if name.isupper() else name, has_id)
    elif isinstance(value, list):
        for item in value:
            yield from _keyed(item, key, has_id)
    else:
        yield key, value, has_id


def _sizes(values: Iterable[Any]) -> set[float]:
    return {abs(value) for value in values if type(value) in (int, float)}
