"""A change beside the rows that are there already: whether it would copy one, or overwrite what one holds."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import combinations

from easy_fnc.json_data.values import jsonable, shorten, to_text
from easy_fnc.plan import Step
from easy_fnc.plan.consent import Doubt
from easy_fnc.plan.rows import Row
from easy_fnc.readings.text import is_among, telling_words, words
from easy_fnc.review.origins import Origins, Traced, as_number
from easy_fnc.toolbox import Toolbox
from easy_fnc.toolbox.effects import creates, introduces
from easy_fnc.toolbox.names import is_identifier, noun_of

_LEAP = 20  # times
_TELLING_COPY = 3  # fields


class Existing:
    def __init__(self, origins: Origins, toolbox: Toolbox, changes: Sequence[Step], say: Callable[..., str]) -> None:
        self._said, self._rows = origins.said, origins.found.rows
        self._toolbox, self._changes, self._say = toolbox, changes, say
        self._maxima: dict[tuple[str, str], float] = {}

    def doubts(self, step: Step, values: list[Traced]) -> Iterator[Doubt]:
        if row := self.twin(step, values):
            yield Doubt(self._say("doubt_twice", shorten(row.name, 60)), step)
        yield from (Doubt(text, step) for text in self._in_two_places(step))
        for value in (value for value in values if value.was is not None):
            text = self._say("doubt_step", value.noun, plain(value.was), plain(value.value))
            yield Doubt(text, step, is_for_the_user=True)
        for row in self._target(step):
            texts = (*self._leaps(row, values), *self._overwritten(step, row))
            yield from (Doubt(text, step, is_for_the_user=True) for text in texts)

    def twin(self, step: Step, values: list[Traced]) -> Row | None:
        """The row that the change would add again."""
        return self._namesake(step) or self._original(step, values)

    def _target(self, step: Step) -> list[Row]:
        return [] if creates(step.name) else self._rows.touched_by(step.params)[:1]

    def _in_two_places(self, step: Step) -> Iterator[str]:
        """For want of one table, a model gives the id of another's row twice. Ids often overlap, so that may work."""
        meant = {name: self._rows.meant_by(name, value) for name, value in step.params.items() if is_identifier(name)}
        for (first, rows), (second, others) in combinations(meant.items(), 2):
            if rows == others and len({row.source for row in rows}) == 1:
                yield self._say(
                    "doubt_both", shorten(rows[0].name or rows[0].id or "", 60), *map(noun_of, (first, second))
                )

    def _namesake(self, step: Step) -> Row | None:
        """The row whose own name has all the words of a new thing's."""
        required = self._toolbox[step.name].required
        if not (introduces(step.name) and len(required) == 1):
            return None
        (field,), given = required, jsonable(step.params).get(required[0])
        told = set(words(given)) if isinstance(given, str) else set()
        rows = (row for row in self._rows.all if field in row.distinct and row.fields[field] == row.name)
        return next((row for row in rows if told and told <= set(words(row.name))), None)

    def _original(self, step: Step, values: list[Traced]) -> Row | None:
        """The row that a new record is over again, where the user did not spell it all out."""
        required, params = self._toolbox[step.name].required, jsonable(step.params)
        if len(required) < 2 or all(v.origin != "found" for v in values):
            return None
        for row in self._rows.all:
            same = [key for key in required if _is_much_the_same(row.fields.get(key, ...), params.get(key))]
            # Whatever it is called, a function that takes a row's contents and not its id can only make another.
            has_its_name = any(params[key] == row.name for key in row.distinct & {*same})
            is_much_of_it = len(same) >= _TELLING_COPY or self._has_a_setter(row, {*required} - {*same})
            is_respelt = (
                has_its_name and is_much_of_it and row.key is not None and not any(map(is_identifier, required))
            )
            if row.key not in params and (is_respelt or (creates(step.name) and len(same) == len(required))):
                return row
        return None

    def _has_a_setter(self, row: Row, fields: set[str]) -> bool:
        """Whether another function would change just these in the row that is there."""
        setters = (tool for tool in self._toolbox if tool.effects and fields and fields <= tool.properties.keys())
        keys = ([name for name in tool.required if name not in fields] for tool in setters)
        return any(
            len(each) == 1 and (each[0] == row.key or (row.key == "id" and is_identifier(each[0]))) for each in keys
        )

    def _leaps(self, row: Row, values: list[Traced]) -> Iterator[str]:
        """A figure far below the old one was most likely meant as a step; one far above all, for another field."""
        for value in (value for value in values if value.kind == "number" and not value.is_part):
            old, new = row.set_by(value.parameter), as_number(value.value)
            if old not in row.figures or not isinstance(new, int | float):
                continue
            if new and new * _LEAP < old > 0:
                yield self._say("doubt_leap", noun_of(value.parameter), plain(old), plain(new))
            elif old * _LEAP < new and 0 < self._largest(row.source, value.parameter) * _LEAP < new:
                yield self._say("doubt_surge", noun_of(value.parameter), plain(old), plain(new))

    def _largest(self, table: str, parameter: str) -> float:
        """Kept, as a loop asks for each of its rows."""
        if (table, parameter) not in self._maxima:
            column = (row.set_by(parameter) for row in self._rows.all if row.source == table)
            self._maxima[table, parameter] = max(each for each in column if isinstance(each, int | float))
        return self._maxima[table, parameter]

    def _overwritten(self, step: Step, row: Row) -> Iterator[str]:
        """Where the same change fills a blank in other rows, the filter that would spare this one may be missing."""
        for name, new in jsonable(step.params).items():
            old = row.fields.get(name)
            if (step.name, name) in self._blanks and old not in (None, "", new):
                is_spoken_of = any(
                    is_among(word, self._said.words) for word in telling_words(f"{plain(old)} {row.name}")
                )
                shown = [shorten(text, 60) for text in (row.name or row.id or "", plain(old))]
                yield from [] if is_spoken_of else [self._say("doubt_filled", noun_of(name), *shown)]

    @cached_property
    def _blanks(self) -> set[tuple[str, str]]:
        """Each function and parameter with which one of the changes fills an empty field."""
        targets = ((step, row) for step in self._changes for row in self._target(step))
        return {(s.name, name) for s, row in targets for name in s.params if row.fields.get(name, ...) in (None, "")}


def _is_much_the_same(old: object, new: object) -> bool:
    """Equal; or texts that share half of the new one's words."""
    if not (isinstance(old, str) and isinstance(new, str)) or old == new:
        return old == new
    told = telling_words(new)
    shared = [word for word in told if word.isalpha() and word in words(old)]
    return len(shared) >= max(1, len(told) / 2)


def plain(value: object) -> str:
    return to_text(int(value) if isinstance(value, float) and value.is_integer() else value)
