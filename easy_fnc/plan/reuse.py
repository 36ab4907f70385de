"""Telling that a call is one that has already finished."""

import hashlib
from collections import defaultdict, deque
from collections.abc import Iterable, Mapping
from typing import Any

from easy_fnc.json_data.values import jsonable, to_json
from easy_fnc.plan.calls import Step
from easy_fnc.toolbox import Tool, Toolbox


def identity(name: str, params: Mapping[str, Any], tool: Tool | None = None) -> bytes:
    """Equal for the same call, however its numbers are spelt and whether or not its defaults are written out."""
    given = _respelt(jsonable(params))
    schemas = tool.properties if tool else {}
    kept = {key: value for key, value in given.items() if value != schemas.get(key, {}).get("default", ...)}
    return hashlib.blake2b(to_json([name, kept], sort_keys=True).encode(), digest_size=16).digest()


def _respelt(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _respelt(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_respelt(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


class Finished:
    """The finished steps of a turn. A plan takes each at most once, in place of calling again."""

    def __init__(self, steps: Iterable[Step], toolbox: Toolbox, planned: Iterable[str]) -> None:
        """`planned` names the functions of the new plan."""
        self._steps = [step for step in steps if step.status == "done"]
        self._places: dict[bytes, deque[int]] = defaultdict(deque)
        self._taken: dict[int, Step] = {}  # by place, the step that took it
        self._fresh_from = 0  # what was read before this place may have changed since
        repeated = set(planned)
        for at, step in enumerate(self._steps):
            # A function may change its argument, so the call is known both as it was and as it reads now.
            for key in {step.identity, identity(step.name, step.params, toolbox.get(step.name))}:
                self._places[key].append(at)
            if step.effects and step.name not in repeated:
                self._fresh_from = at

    def take(self, step: Step) -> Step | None:
        places = self._places.get(step.identity, deque())
        while places:
            at = places.popleft()
            if at not in self._taken and (step.effects or at >= self._fresh_from):
                self._taken[at] = step
                self._fresh_from = max(self._fresh_from, at if step.effects else 0)
                return self._steps[at]
        if step.effects:
            self._fresh_from = len(self._steps)
        return None

    def give_back(self, steps: Iterable[Step]) -> None:
        returned = set(steps)
        for at, step in list(self._taken.items()):
            if step in returned:
                self._places[step.identity].appendleft(at)
                del self._taken[at]

    def copy(self) -> "Finished":
        other = Finished((), Toolbox(), ())
        other._steps, other._taken, other._fresh_from = self._steps, dict(self._taken), self._fresh_from
        other._places.update((key, deque(places)) for key, places in self._places.items())
        return other
