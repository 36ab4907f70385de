"""Which calls may have been dictated by a result. It is all that is held against a scripted model."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from easy_fnc.plan.calls import Call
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
