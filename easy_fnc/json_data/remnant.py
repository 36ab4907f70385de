"""What is left, after a restore, of an object that could not be saved."""

from dataclasses import is_dataclass
from typing import Any

from pydantic import BaseModel

_SIMPLE = (str, int, float, bool, type(None))
LOSS = "cannot be kept across a restart"


class Remnant:
    """Its fields and rows can still be read. Anything else raises, where plain data would give another result."""

    def __init__(self, kind: str, shown: Any, is_true: bool, fields: dict[Any, Any] | None, rows: Any) -> None:
        self.kind, self.shown, self.is_true, self.fields, self.rows = kind, shown, is_true, fields, rows

    @property
    def loss(self) -> str:
        return f"a {self.kind} object {LOSS}"

    def __bool__(self) -> bool:
        return self.is_true

    def __eq__(self, other: object) -> bool:
        if other is self or other is None:
            return other is self
        raise ValueError(self.loss)

    __hash__ = object.__hash__


def remnant_in(value: Any, depth: int = 12) -> Remnant | None:
    if isinstance(value, Remnant):
        return value
    is_record = is_dataclass(value) or isinstance(value, BaseModel)
    members = value if isinstance(value, dict) else getattr(value, "__dict__", {}) if is_record else {}
    inside = value if isinstance(value, list | tuple | set | frozenset) else members.values()
    found = (remnant_in(item, depth - 1 - 2 * is_record) for item in inside if depth > 0 and type(item) not in _SIMPLE)
    return next((remnant for remnant in found if remnant is not None), None)
