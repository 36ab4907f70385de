"""Which calls of a replan are new. A new call may have been dictated by a result that the model read."""

from collections import Counter
from typing import Any

from easy_fnc.plan.calls import Call
from easy_fnc.plan.interpreter import identity
from easy_fnc.plan.references import Reference, substitute


def new_calls(calls: list[Call], trusted: list[Call]) -> set[int]:
    """The places of the calls that `trusted` did not hold, with the same arguments from the same sources."""
    allowed = Counter(_fingerprints(trusted))
    places = set()
    for at, fingerprint in enumerate(_fingerprints(calls)):
        allowed[fingerprint] -= 1
        if allowed[fingerprint] < 0:
            places.add(at)
    return places


def _fingerprints(calls: list[Call]) -> list[str]:
    sources: dict[str, str] = {}

    def source(reference: Reference) -> Any:
        return {"$": [sources.get(reference.name, reference.name), reference.path]}

    fingerprints = []
    for call in calls:
        fingerprints.append(identity(call.name, substitute(call.params, sources, source)).hex())
        sources[call.output or ""] = fingerprints[-1]
    return fingerprints
