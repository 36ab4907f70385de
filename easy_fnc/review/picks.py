"""Whether a row that the model picked by eye is the one that the user's words single out."""

from collections.abc import Iterable
from functools import cached_property

from easy_fnc.json_data.values import leaves, to_text
from easy_fnc.plan import Step
from easy_fnc.plan.rows import Row
from easy_fnc.readings.text import is_among, telling_words, words
from easy_fnc.review.origins import Origins, Traced

_MOST_COMPARED = 500  # rows of one table
_REQUESTS = 2  # a follow-up leans on the request before it


class Picks:
    def __init__(self, origins: Origins, changes: Iterable[Step]) -> None:
        """A row that another of these `changes` takes is no rival."""
        self._origins, self._rows, self._changes = origins, origins.found.rows, changes

    @cached_property
    def _taken(self) -> set[str | None]:
        return {row.id for step in self._changes for row in self._rows.touched_by(step.params)}

    @cached_property
    def _clues(self) -> set[str]:
        requests = " ".join(self._origins.said.requests[-_REQUESTS:])
        return {*telling_words(requests), *(word for word in words(requests) if word.isdecimal())}

    def rival_of(self, value: Traced) -> tuple[Row, Row] | None:
        """The row, and another that fits the request no worse, in every result that holds the first."""
        if (value.kind, value.origin) != ("identifier", "found") or value.is_by_rule:
            return None
        pairs = [(row, self._rival(row)) for row in self._rows.meant_by(value.parameter, value.value)]
        rivals = [(row, rival) for row, rival in pairs if rival]
        return rivals[0] if rivals and len(rivals) == len(pairs) else None

    def _rival(self, row: Row) -> Row | None:
        table = [
            each for each in self._rows.all if (each.source, each.fields.keys()) == (row.source, row.fields.keys())
        ]
        fits = {each: self._fit(each) for each in table[:_MOST_COMPARED] if each.id not in self._taken}
        own = self._fit(row)
        return max((each for each in fits if fits[each] >= own), key=lambda each: len(fits[each]), default=None)

    def _fit(self, row: Row) -> set[str]:
        """The words and days of the request that the row holds."""
        text = " ".join(to_text(leaf).removesuffix(".0") for leaf in leaves(row.fields))
        held, days = set(words(text)), self._origins.said.days
        on_days = {day.words for day in days if any(str(date) in text for date in day.dates)}
        return {clue for clue in self._clues if is_among(clue, held)} | on_days
