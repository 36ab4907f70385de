"""Which calls may have been dictated by a result that the model read."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from easy_fnc.json_data.values import jsonable, leaves, to_text
from easy_fnc.plan.calls import Call, Step
from easy_fnc.plan.entries import Computed, names_read, outputs_in, walk
from easy_fnc.plan.references import Reference, substitute
from easy_fnc.plan.reuse import identity


def new_calls(calls: list[Call], trusted: list[Call]) -> set[int]:
    """The places of the calls that `trusted` did not hold, with the same arguments, sources and conditions."""
    allowed = Counter(fingerprint for fingerprint, _ in _fingerprints(trusted))
    places, start = set[int](), 0
    for fingerprint, size in _fingerprints(calls):
        allowed[fingerprint] -= 1
        if allowed[fingerprint] < 0:
            places.update(range(start, start + size))
        start += size
    return places


def _fingerprints(calls: list[Call]) -> Iterator[tuple[str, int]]:
    """For each outermost entry, with the number of entries in it."""
    sources: dict[str, str] = {}

    def source(reference: Reference) -> Any:
        return {"$": [sources.get(reference.name, reference.name), reference.path]}

    for call in calls:
        entries = list(walk([call]))
        if isinstance(call, Computed):
            read = {name: sources.get(name, name) for entry in entries for name in names_read(entry, sources)}
            fingerprint = identity("", {"entry": call.to_dict(), "sources": read}).hex()
        else:
            fingerprint = identity(call.name, substitute(call.params, sources, source)).hex()
        sources |= {name: f"{fingerprint}{name if entries[1:] else ''}" for name in outputs_in([call])}
        yield fingerprint, len(entries)


def words(text: str) -> list[str]:
    return re.findall(r"\d+(?:[.,]\d+)*|[^\W\d_]+", text.casefold())


def numbers(text: str) -> set[float]:
    """Every reading of the numbers in a text, with either a point or a comma for decimals."""
    found = set()
    for digits in re.findall(r"\d+(?:[.,]\d+)*", text):
        readings = digits.replace(",", ""), digits.replace(".", "").replace(",", "."), *digits.split(",")
        is_decimal = re.fullmatch(r"\d+\.(\d{1,2}|\d{4,})|0\.\d+", digits)
        found |= {float(n) for n in ([digits] if is_decimal else readings) if n.count(".") < 2}
    return found


@dataclass
class Sources:
    """Where the values of a call may come from: what the user said, and the results so far."""

    said: str
    results: list[Any] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._words, self._numbers = f" {' '.join(words(self.said))} ", numbers(self.said)
        self._whole: set[str] | None = None

    def is_said(self, value: Any) -> bool:
        if isinstance(value, bool) or value is None:
            return False
        if isinstance(value, int | float):
            return abs(value) in self._numbers if abs(value) < 2**53 else str(abs(value)) in self.said
        return bool(words(value)) and f" {' '.join(words(value))} " in self._words

    def is_result(self, value: Any) -> bool:
        if self._whole is None:
            self._whole = {_spelt(leaf) for leaf in leaves(jsonable(self.results), keys=True)}
        return _spelt(value) in self._whole

    def explain(self, params: Mapping[str, Any], fixed: Iterable[Any] = ()) -> bool:
        """Whether each argument was said, is a whole value from a result, or is among `fixed`."""
        known = {_spelt(leaf) for leaf in leaves(jsonable(list(fixed)))}
        return all(
            _spelt(leaf) in known or self.is_said(leaf) or self.is_result(leaf) for leaf in leaves(jsonable(params))
        )


def _spelt(value: Any) -> str:
    return to_text(int(value) if isinstance(value, float) and value.is_integer() else value).casefold()


@dataclass
class Trust:
    """What was settled before the model read any result, and so needs no approval for that."""

    calls: list[Call] | None = None  # None while it has read none
    named: dict[str, list[Any]] = field(default_factory=dict)  # effects, each with the values written for it
    is_blind: bool = False  # the turn began with no result in view

    def clears(self, step: Step, sources: Sources) -> bool:
        return step.name in self.named and sources.explain(step.params, self.named[step.name])
