"""Any Python value as JSON, for a model, a screen or a file."""

import copy
import dataclasses
import json
import math
import re
import sysconfig
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, MappingView
from contextlib import suppress
from decimal import Decimal
from enum import Enum
from functools import cache
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from easy_fnc.json_data.images import image_format
from easy_fnc.json_data.remnant import Remnant
from easy_fnc.json_data.texts import decoded

LONGEST_INTEGER_BITS = 14_000  # Python refuses to print longer ones
_LIBRARIES = tuple(sysconfig.get_paths()[kind] for kind in ("stdlib", "purelib", "platlib"))
_DEEPEST = 100
_REPEATS = 20_000  # values written for objects met before; beyond it, ten for each that is new
_SECRET = re.compile(r"(?i)passw|secret|token|credential|(api|private|access)_?key")
_SEQUENCES = (list, tuple, set, frozenset, deque, MappingView)


def jsonable(value: Any) -> Any:
    """Plain JSON data. What JSON cannot hold is described in angle brackets; this never raises."""
    return value if value is None or type(value) in (str, bool) else _Converter().convert(value, False)


def with_figures(value: Any) -> Any:
    """The same, but a Decimal is a number and not its exact text. For judging amounts, never for passing them on."""
    return _Converter(keeps_decimals=False).convert(value, False)


class _Converter:
    """Objects that refer to each other are written out again only so often, which keeps the cost linear."""

    def __init__(self, keeps_decimals: bool = True) -> None:
        self._keeps_decimals = keeps_decimals
        self._parents: set[int] = set()
        self._seen: dict[int, Any] = {}  # holding each object keeps its id its own
        self._repeats = _REPEATS

    def convert(self, value: Any, is_repeat: bool) -> Any:
        self._repeats += -1 if is_repeat else 10
        if isinstance(value, Enum):
            return self.convert(value.value, is_repeat)
        if isinstance(value, Remnant):
            return self.convert(value.shown, is_repeat)
        if value is None or isinstance(value, str | bool):
            return value
        if isinstance(value, int):
            bits = value.bit_length()
            return value if bits < LONGEST_INTEGER_BITS else f"<an integer of {bits:,} bits>"
        if isinstance(value, Decimal) and value.is_finite() and not self._keeps_decimals:
            return self.convert(int(number) if (number := float(value)).is_integer() else number, is_repeat)
        if isinstance(value, float):
            return value if math.isfinite(value) else str(value)
        if isinstance(value, bytes | bytearray):
            picture = f"a {kind.upper()} image, " if (kind := image_format(value)) else ""
            return f"<{picture}{len(value):,} bytes, crc32 {zlib.crc32(value):08x}>"
        if (key := id(value)) in self._parents:
            return "<circular reference>"
        if len(self._parents) > _DEEPEST:
            return "<nested too deeply>"
        if (is_repeat := is_repeat or key in self._seen) and self._repeats < 0:
            return "<shown before>"
        self._seen[key] = value
        self._parents.add(key)
        try:
            return self._compound(value, is_repeat)
        except Exception:
            return f"<{type(value).__name__} object>"
        finally:
            self._parents.discard(key)

    def _compound(self, value: Any, is_repeat: bool) -> Any:
        if (members := declared_fields(value)) is not None:
            return {str(jsonable(key)): self.convert(item, is_repeat) for key, item in members.items()}
        if isinstance(value, set | frozenset):  # its own order differs from run to run, and so would the model's reply
            items = [self.convert(item, is_repeat) for item in value]
            return sorted(items, key=lambda item: (item, "") if type(item) in (int, float) else (math.inf, str(item)))
        if isinstance(value, _SEQUENCES):
            return [self.convert(item, is_repeat) for item in value]  # type: ignore[union-attr]
        if hasattr(value, "__next__"):
            return f"<{type(value).__name__} object>"  # reading it would use it up
        if (rows := rows_of(value)) is not value:
            return self.convert(rows, is_repeat)
        return to_jsonable_python(value, fallback=lambda other: re.sub(r" at 0x[0-9a-fA-F]+", "", str(other)))


def declared_fields(value: Any) -> Mapping[Any, Any] | None:
    """The keys of a mapping or a database row, or the public fields of a record."""
    if isinstance(value, dict | Mapping):
        return value
    if isinstance(value, Remnant):
        return value.fields
    if (names := _field_names(type(value))) is not None:  # type: ignore[arg-type]
        return {name: getattr(value, name) for name in names}
    if isinstance(value, (str, int, float, type, *_SEQUENCES)) or value is None or callable(value):
        return None
    if isinstance(row := getattr(value, "_mapping", None) or getattr(value, "__data__", None), Mapping):
        return row  # SQLAlchemy, peewee
    if type(value).__name__ in ("Row", "Record") and hasattr(value, "keys"):  # sqlite3, asyncpg
        return {key: value[key] for key in value.keys()}  # noqa: SIM118
    # An object that cannot describe itself, a namespace or a Django model is known by its attributes.
    kind: Any = type(value)
    is_bare = all(getattr(kind, name) is getattr(object, name) for name in ("__repr__", "__str__"))
    if is_bare or kind.__name__ == "SimpleNamespace" or hasattr(kind, "_meta"):
        return _attributes(value) or None
    if _has_a_label(value):  # which may be there to hide a secret
        return {name: item for name, item in _attributes(value).items() if not _SECRET.search(name)} or None
    return None


def _attributes(value: Any) -> dict[str, Any]:
    slots = {name: getattr(value, name, None) for name in getattr(value, "__slots__", ())}
    return {name: item for name, item in (slots | getattr(value, "__dict__", {})).items() if not name.startswith("_")}


def _has_a_label(value: Any) -> bool:
    """Whether it is the application's own, and describes itself only to a programmer, as <Claim 7> does."""
    kind: Any = type(value)
    is_own = hasattr(kind.__repr__, "__code__") and not is_from_a_library(kind.__repr__)
    return is_own and kind.__str__ is object.__str__ and repr(value).startswith(("<", f"{kind.__name__}("))


def is_from_a_library(function: Any) -> bool:
    path: str = function.__code__.co_filename
    return path.startswith((*_LIBRARIES, "<frozen")) or "site-packages" in path or "dist-packages" in path


@cache
def _field_names(kind: Any) -> list[str] | None:
    if issubclass(kind, BaseModel):
        names = [*(name for name, field in kind.model_fields.items() if not field.exclude), *kind.model_computed_fields]
    elif dataclasses.is_dataclass(kind):
        names = [field.name for field in dataclasses.fields(kind)]
    elif issubclass(kind, tuple) and isinstance(getattr(kind, "_fields", None), tuple):
        names = list(kind._fields)
    elif hasattr(kind, "__mapper__"):  # SQLAlchemy's columns; a relation would start a query
        names = [column.key for column in kind.__mapper__.column_attrs]
    elif hasattr(kind, "__attrs_attrs__"):
        names = [field.name for field in kind.__attrs_attrs__]
    else:
        return None
    return [name for name in names if not name.startswith("_")]


def _is_table(value: Any) -> bool:
    return hasattr(type(value), "to_dict") and hasattr(value, "columns")


def _rows(table: Any) -> list[Any]:
    if hasattr(table, "to_dicts"):  # polars
        return list(table.to_dicts())
    has_labels = any(getattr(table.index, "names", ())) or any(not isinstance(label, int) for label in table.index)
    return list((table.reset_index() if has_labels else table).to_dict("records"))


def rows_of(value: Any) -> Any:
    """A DataFrame as a list of records, an array or its scalar in Python's own types, and the list or record that a
    text spells; any other value as it is."""
    if isinstance(value, str):
        return decoded(value)
    if isinstance(value, Remnant):
        return value if value.rows is None else value.rows
    if _is_table(value):
        return _rows(value)
    if not hasattr(type(value), "tolist"):
        return value
    is_labelled = hasattr(value, "to_dict") and any(isinstance(label, str) for label in value.index)
    return value.to_dict() if is_labelled else value.tolist()


def unboxed(value: Any) -> Any:
    """An array's scalar as a number of Python's."""
    return value.tolist() if hasattr(type(value), "tolist") and getattr(value, "shape", None) == () else value


def snapshot(value: Any, depth: int = 20) -> Any:
    """A copy that no later change to the lists, dicts and records inside it can reach. Other objects are shared."""
    if not depth or value is None or isinstance(value, str | int | float):
        return value
    if type(value) in (list, tuple, set, bytearray):
        return type(value)(snapshot(item, depth - 1) for item in value)
    if type(value) is dict:
        return {key: snapshot(item, depth - 1) for key, item in value.items()}
    is_record = isinstance(value, BaseModel) or (dataclasses.is_dataclass(value) and not isinstance(value, type))
    if not is_record or hasattr(value, "__mapper__"):
        return value
    other = copy.copy(value)
    for name in _field_names(type(value)) or ():  # type: ignore[arg-type]
        with suppress(AttributeError):  # a computed field
            object.__setattr__(other, name, snapshot(getattr(value, name), depth // 2))
    return other


def as_records(result: Any) -> Any:
    """A generator, a cursor or a lazy query, read to its end."""
    is_query = type(result).__name__ in ("QuerySet", "Query", "ModelSelect") or hasattr(result, "fetchall")
    return list(result) if is_query or (isinstance(result, Iterator) and not hasattr(result, "read")) else result


def leaves(value: Any, keys: bool = False) -> Iterator[Any]:
    """The texts, numbers and other single values inside JSON data."""
    if isinstance(value, dict):
        yield from value if keys else ()
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from leaves(item, keys)
    else:
        yield value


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
