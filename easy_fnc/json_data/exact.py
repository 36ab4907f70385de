"""Values as JSON that gives them back as they were: their types, their keys, their order and what they share.

A value is a JSON scalar, or else `[n]` for the nth of a list of objects, each `[kind, *parts]`. Unlike a pickle, it
imports nothing and calls no constructor of the user's but an enum's.
"""

import dataclasses
import math
import pathlib
from collections import Counter, OrderedDict, deque
from collections.abc import Callable, Iterator
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from itertools import chain, filterfalse
from types import SimpleNamespace
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from pydantic import BaseModel

from easy_fnc.json_data.remnant import Remnant
from easy_fnc.json_data.values import declared_fields, jsonable, rows_of

_CLOCK = ("hour", "minute", "second", "microsecond", "tzinfo")


def _fields(*names: str) -> Callable[[Any], list[Any]]:
    return lambda value: [getattr(value, name) for name in names]


def _as_text(kind: Callable[[str], Any]) -> tuple[Callable[[Any], list[Any]], Callable[..., Any]]:
    return lambda value: [str(value)], kind


def _as_items(kind: Callable[[Any], Any]) -> tuple[Callable[[Any], list[Any]], Callable[..., Any]]:
    return list, lambda *items: kind(items)


def _as_pairs(kind: Callable[[Any], Any]) -> tuple[Callable[[Any], list[Any]], Callable[..., Any]]:
    return lambda value: [dict(value)], kind


# For each type: how to take a value apart, and how to make it from those parts.
_KINDS: dict[type, tuple[Callable[[Any], list[Any]], Callable[..., Any]]] = {
    **{kind: _as_text(kind) for kind in (float, Decimal, Fraction, UUID, ZoneInfo)},
    **{kind: _as_text(kind) for kind in (type(pathlib.Path()), pathlib.PurePosixPath, pathlib.PureWindowsPath)},
    **{kind: _as_items(kind) for kind in (tuple, set, frozenset, deque)},
    **{kind: _as_pairs(kind) for kind in (OrderedDict, Counter)},
    **{kind: (lambda value: [value.hex()], kind.fromhex) for kind in (bytes, bytearray)},
    int: (lambda value: [hex(value)], lambda text: int(text, 16)),
    range: (_fields("start", "stop", "step"), range),
    date: (_fields("year", "month", "day"), date),
    time: (_fields(*_CLOCK), time),
    datetime: (_fields("fold", "year", "month", "day", *_CLOCK), lambda fold, *parts: datetime(*parts, fold=fold)),
    timedelta: (_fields("days", "seconds", "microseconds"), timedelta),
    timezone: (lambda zone: [zone.utcoffset(None)], timezone),
    SimpleNamespace: (lambda value: [vars(value)], lambda members: SimpleNamespace(**members)),
    Remnant: (_fields("kind", "shown", "is_true", "fields", "rows"), Remnant),
}
_MAKERS = {kind.__name__: make for kind, (_, make) in _KINDS.items()}
_OWN = "own"  # an object of a class of the user's


def write_exact(value: Any) -> dict[str, Any]:
    objects: list[list[Any]] = []
    waiting, places = deque[tuple[int, Any]](), dict[int, tuple[int, Any]]()  # holding each keeps its id its own

    def refer(item: Any) -> Any:
        is_small = type(item) is int and abs(item) < 2**53
        if item is None or type(item) in (str, bool) or is_small or (type(item) is float and _is_a_fraction(item)):
            return item
        if id(item) not in places:
            places[id(item)] = len(objects), item
            waiting.append(places[id(item)])
            objects.append([])
        return [places[id(item)][0]]

    root = refer(value)
    while waiting:
        place, item = waiting.popleft()
        kind, *parts = _apart(item)
        objects[place] += [kind, *map(refer, parts)]
    return {"root": root, "objects": objects}


def _is_a_fraction(number: float) -> bool:
    """Some stores of JSON would turn 2.0 into 2."""
    return math.isfinite(number) and not number.is_integer()


def _apart(value: Any) -> list[Any]:
    kind = type(value)
    if kind is list:
        return ["list", *value]
    if kind is dict:
        return ["dict", *(part for pair in value.items() for part in pair)]
    if kind in (datetime, time) and value.tzinfo and type(value.tzinfo) not in _KINDS:  # pytz's, or pydantic's
        return _apart(value.replace(tzinfo=timezone(value.utcoffset() or timedelta())))
    if kind in _KINDS:
        return [kind.__name__, *_KINDS[kind][0](value)]
    if isinstance(value, Enum):
        return [_OWN, kind.__module__, kind.__qualname__, value.value, value.value]
    if (state := _state_of(value)) is not None:
        return [_OWN, kind.__module__, kind.__qualname__, state, _remnant(value)]
    if kind.__module__ == "numpy" and not getattr(value, "shape", True):
        return ["same", value.item()]
    return _apart(_remnant(value))


def _state_of(record: Any) -> Any:
    if isinstance(record, BaseModel):
        return record.__getstate__()
    if isinstance(record, tuple) and hasattr(record, "_fields"):
        return list(record)
    if dataclasses.is_dataclass(record) and not isinstance(record, type) and not hasattr(record, "__mapper__"):
        return {f.name: getattr(record, f.name) for f in dataclasses.fields(record)} | getattr(record, "__dict__", {})
    return None


def _remnant(value: Any) -> Remnant:
    members, rows = declared_fields(value), rows_of(value)
    is_true = rows is not value or bool(value)  # a table has no truth value
    fields = None if members is None else dict(members)
    return Remnant(type(value).__name__, jsonable(value), is_true, fields, None if rows is value else rows)


def read_exact(saved: dict[str, Any]) -> Any:
    """Raises a LookupError, a TypeError or a ValueError if it is damaged."""
    objects, made, classes = saved["objects"], dict[int, Any](), dict[tuple[str, str], type]()

    def read(reference: Any) -> Any:
        if not isinstance(reference, list):
            return reference
        if (place := reference[0]) not in made:
            kind, *parts = objects[place]
            # What can hold itself exists before its members do.
            if kind == "list":
                made.setdefault(place, []).extend(map(read, parts))
            elif kind == "dict":
                made.setdefault(place, {}).update(zip(map(read, parts[::2]), map(read, parts[1::2]), strict=True))
            elif kind == _OWN:
                read_own(place, *parts)
            else:
                made[place] = read(parts[0]) if kind == "same" else _MAKERS[kind](*map(read, parts))
        return made[place]

    def read_own(place: int, module: str, name: str, state: Any, otherwise: Any) -> None:
        if not classes:
            classes.update(((getattr(kind, "__module__", ""), kind.__qualname__), kind) for kind in _classes(object))
        kind: Any = classes.get((module, name), object)
        if issubclass(kind, Enum):
            made[place] = kind(read(state))
        elif issubclass(kind, tuple):
            made[place] = tuple.__new__(kind, read(state))
        elif issubclass(kind, BaseModel):
            made.setdefault(place, object.__new__(kind)).__setstate__(read(state))
        elif dataclasses.is_dataclass(kind):
            record = made[place] = object.__new__(kind)  # type: ignore[arg-type]
            for field, value in read(state).items():
                object.__setattr__(record, field, value)
        else:
            made[place] = read(otherwise)

    return read(saved["root"])


def _classes(base: type) -> Iterator[type]:
    """All that exist in this process. Of two with one name, as after a reload, the newer comes last."""
    seen = {base}
    level: list[type] = [base]
    while level:
        level = list(filterfalse(seen.__contains__, chain(*map(type.__subclasses__, level))))
        seen.update(level)
        yield from level
