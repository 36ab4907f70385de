"""Telling that a call is one that has already finished."""

import hashlib
import sys
from collections import defaultdict, deque
from collections.abc import Iterable, Mapping
from datetime import date
from decimal import Decimal
from enum import Enum
from pathlib import PurePath
from typing import Any
from uuid import UUID

from easy_fnc.json_data.values import declared_fields, jsonable, to_json
from easy_fnc.plan.calls import Step
from easy_fnc.toolbox import Tool, Toolbox

_DEEPEST, _DEEPEST_RECORD = 64, 4  # records may refer to each other
_LONGEST = 100  # digits
_PLAIN = (str, int, float, bytes, Decimal, date, UUID, PurePath, Enum, list, tuple, dict)


def identity(name: str, params: Mapping[str, Any], tool: Tool | None = None) -> bytes:
    """Equal for the same call, however its numbers are spelt and whether or not its defaults are written out."""
    given = {key: _essence(value, _DEEPEST) for key, value in params.items()}
    schemas = tool.properties if tool else {}
    defaults = {key: schemas[key]["default"] for key in params if "default" in schemas.get(key, {})}
    kept = {
        key: value
        for key, value in given.items()
        if key not in defaults or not _is_default(params[key], value, defaults[key])
    }
    return hashlib.blake2b(to_json([name, kept], sort_keys=True).encode(), digest_size=16).digest()


def _is_default(value: Any, essence: Any, default: Any) -> bool:
    if isinstance(value, Decimal) and isinstance(default, str):
        return bool(essence == _essence(Decimal(default), 1))
    return bool(essence == default)


def _essence(value: Any, depth: int) -> Any:
    """JSON that is the same for equal values, and differs for others even if a model is shown them alike."""
    if value is None or type(value) in (str, int, bool):
        return value
    if isinstance(value, float):
        return int(value) if value.is_integer() else value
    if isinstance(value, Decimal):
        digits = f"{value:f}" if value.is_finite() and abs(value.adjusted()) < _LONGEST else str(value)
        return digits.rstrip("0").rstrip(".") if "." in digits and "E" not in digits else digits
    if isinstance(value, bytes | bytearray):
        return f"<bytes {hashlib.blake2b(value).hexdigest()}>"
    if not depth or isinstance(value, Enum | type):
        return jsonable(value)
    if isinstance(value, set | frozenset):
        return sorted(to_json(_essence(item, depth - 1), sort_keys=True) for item in value)
    if isinstance(value, list | tuple):
        return [_essence(item, depth - 1) for item in value]
    if isinstance(value, dict):
        return {
            k if isinstance(k, str) else f"<{to_json(_essence(k, 3))}>": _essence(v, depth - 1)
            for k, v in value.items()
        }
    members = declared_fields(value)
    shown = jsonable(value) if members is None else _essence(dict(members), min(depth - 1, _DEEPEST_RECORD))
    if hidden := _hidden(value, members or {}):
        return [shown, _essence(hidden, min(depth - 1, _DEEPEST_RECORD))]
    is_nameless = isinstance(shown, str) and shown.startswith("<")
    return [shown, id(value)] if is_nameless else shown


def _hidden(value: Any, members: Mapping[Any, Any]) -> dict[str, Any]:
    """The plain data that an object of the user's holds beyond what is shown. A connection or a cache is not that."""
    if type(value).__module__.partition(".")[0] in sys.stdlib_module_names:
        return {}
    slots = (name for kind in type(value).__mro__ for name in getattr(kind, "__slots__", ()) if "__" not in name)
    held = {name: getattr(value, name, None) for name in slots} | getattr(value, "__dict__", {})
    held |= getattr(value, "__pydantic_private__", None) or {}
    return {name: item for name, item in held.items() if name not in members and isinstance(item, _PLAIN)}


class Finished:
    """The finished steps of a turn. A plan takes each at most once, in place of calling again."""

    def __init__(self, steps: Iterable[Step], toolbox: Toolbox, planned: Iterable[str]) -> None:
        """`planned` names the functions of the new plan."""
        self._steps = [step for step in steps if step.status == "done"]
        self._places: dict[bytes, deque[int]] = defaultdict(deque)
        self._taken: dict[int, Step] = {}  # by place, the step that took it
        self._fresh_from = 0  # what was read before this place may have changed since
        repeated = set(planned)
        # What may be a change is not made again either.
        self._unsure = {name for name in repeated if (verdict := toolbox[name].verdict) and not verdict.is_sure}
        for at, step in enumerate(self._steps):
            # A function may change its argument, so the call is known both as it was and as it reads now.
            for key in {step.identity, identity(step.name, step.given or step.params, toolbox.get(step.name))}:
                self._places[key].append(at)
            if step.effects and step.name not in repeated:
                self._fresh_from = at

    def take(self, step: Step) -> Step | None:
        places = self._places.get(step.identity, deque())
        while places:
            at = places.popleft()
            if at not in self._taken and (step.effects or step.name in self._unsure or at >= self._fresh_from):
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
        other._unsure = self._unsure
        other._places.update((key, deque(places)) for key, places in self._places.items())
        return other
