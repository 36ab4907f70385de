"""Whether a row that the model picked by eye is the one that the user's words single out."""

from collections.abc import Sequence
from functools import cached_property

from easy_fnc.json_data.values import jsonable, leaves, to_text
from easy_fnc.plan import Step
from easy_fnc.plan.rows import Row
from easy_fnc.readings.text import is_among, telling_words, words
from easy_fnc.review.origins import Origins, Traced
from easy_fnc.toolbox.names import split_name

_MOST_COMPARED = 500  # rows of one table


class Picks:
    def __init__(self, origins: Origins, changes: Sequence[Step]) -> None:
        """A row that another of these `changes` takes is a rival only if it fits better."""
        self._origins, self._rows, self._changes = origins, origins.found.rows, changes

    @cached_property
    def _taken(self) -> set[str]:
        return {_handle(row) for step in self._changes for row in self._rows.touched_by(step.params)}

    @cached_property
    def _given(self) -> set[str]:
        given = (each for step in self._changes for each in jsonable(step.params).items())
        return {f"{name}={to_text(value)}" for name, value in given if not self._rows.is_key(name)}

    @cached_property
    def _clues(self) -> set[str]:
        requests = self._origins.said.lately
        verbs = {verb for step in self._changes for verb in split_name(step.name)[:1]}
        return {*telling_words(requests), *filter(str.isdecimal, words(requests))} - verbs

    def rival_of(self, value: Traced) -> tuple[Row, Row] | None:
        """The row, and another that fits the request no worse, in every result that holds the first."""
        if value.origin != "found" or value.is_by_rule or value.is_part:
            return None
        beside = self._given if value.kind == "identifier" else set()
        pairs = [(row, self._rival(row, beside)) for row in self._rows.meant_by(value.parameter, value.value)]
        rivals = [(row, rival) for row, rival in pairs if rival]
        return rivals[0] if rivals and len(rivals) == len(pairs) else None

    def _rival(self, row: Row, beside: set[str]) -> Row | None:
        table = [each for each in self._rows.all if each.source == row.source and _are_alike(each, row)]
        own, fits = self._fit(row, beside), {each: self._fit(each, beside) for each in table[:_MOST_COMPARED]}
        rivals = (each for each, fit in fits.items() if fit > own or (fit == own and _handle(each) not in self._taken))
        others = (each for each in rivals if _handle(each) != _handle(row))
        return max(others, key=lambda each: len(fits[each]), default=None)

    def _fit(self, row: Row, beside: set[str]) -> set[str]:
        """The words and days of the request that the row holds, other than as the new value of a change."""
        kept = [field for key, field in row.fields.items() if f"{key}={to_text(field)}" not in beside]
        text = " ".join(to_text(leaf).removesuffix(".0") for leaf in leaves(kept))
        held, days = set(words(text)), self._origins.said.days
        on_days = {day.words for day in days if any(str(date) in text for date in day.dates)}
        return {clue for clue in self._clues if is_among(clue, held)} | on_days


def _handle(row: Row) -> str:
    """Many an application has no ids, and takes a row by its name."""
    return row.id or row.name


def _are_alike(row: Row, other: Row) -> bool:
    """Unlike a record and one nested in it, rows of one table share most of their fields."""
    return 2 * len(row.fields.keys() & other.fields.keys()) > len(row.fields.keys() | other.fields.keys())
