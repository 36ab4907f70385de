"""Any Python value as JSON, for a model, a screen or a file."""

import dataclasses
import json
import math
import zlib
from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

_DEEPEST = 100


def jsonable(value: Any, _parents: tuple[int, ...] = ()) -> Any:
    """Plain JSON data. What JSON cannot hold is described in angle brackets; this never raises."""
    if isinstance(value, Enum):
        return jsonable(value.value, _parents)
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, int):
        # Python refuses to print longer integers.
        return value if value.bit_length() < 14_000 else f"<an integer of {value.bit_length():,} bits>"
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if isinstance(value, bytes | bytearray):
        return f"<{len(value):,} bytes, crc32 {zlib.crc32(value):08x}>"
    if id(value) in _parents:
        return "<circular reference>"
    if len(_parents) > _DEEPEST:
        return "<nested too deeply>"
    try:
        return _compound(value, (*_parents, id(value)))
    except Exception:
        return f"<{type(value).__name__} object>"


def _compound(value: Any, parents: tuple[int, ...]) -> Any:
    if (members := declared_fields(value)) is not None:
        return {str(jsonable(key)): jsonable(item, parents) for key, item in members.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [jsonable(item, parents) for item in value]
    if hasattr(value, "__next__"):
        return f"<{type(value).__name__} object>"  # reading it would use it up
    if hasattr(value, "tolist"):
        return jsonable(value.tolist(), parents)
    return to_jsonable_python(value, fallback=str)


def declared_fields(value: Any) -> Mapping[Any, Any] | None:
    """The keys of a mapping, or the public fields of a dataclass, model or named tuple."""
    if isinstance(value, Mapping):
        return value
    if isinstance(value, BaseModel):
        model = type(value)
        names = [name for name, field in model.model_fields.items() if not field.exclude]
        names += model.model_computed_fields
    elif dataclasses.is_dataclass(value) and not isinstance(value, type):
        names = [field.name for field in dataclasses.fields(value)]
    elif isinstance(value, tuple) and hasattr(value, "_fields"):
        names = list(value._fields)
    else:
        return None
    return {name: getattr(value, name) for name in names if not name.startswith("_")}


def to_json(value: Any, indent: int | None = None, sort_keys: bool = False) -> str:
    """JSON with non-English text left as it is. Only lone surrogates, which no encoding takes, are escaped."""
    text = json.dumps(jsonable(value), ensure_ascii=False, indent=indent, sort_keys=sort_keys)
    return text.encode(errors="backslashreplace").decode()


def to_text(value: Any) -> str:
    """A value as it reads inside a sentence: text without quotes, anything else as JSON."""
    plain = jsonable(value)
    return plain if isinstance(plain, str) else to_json(plain)


def map_text(value: Any, change: Callable[[str], Any]) -> Any:
    """Apply `change` to every string in a value, at any depth. Keys stay as they are."""
    if isinstance(value, str):
        return change(value)
    if isinstance(value, dict):
        return {key: map_text(item, change) for key, item in value.items()}
    if type(value) in (list, tuple):
        return [map_text(item, change) for item in value]
    return value


def masked(text: str, secrets: Iterable[str]) -> str:
    for secret in filter(None, secrets):
        text = text.replace(secret, "***")
    return text


def shorten(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    return f"{text[:limit]}... [shortened: {limit:,} of {len(text):,} characters shown]"
