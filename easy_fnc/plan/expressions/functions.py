"""The functions and methods that an expression may call. Each only reads, and takes the budget first."""

import ast
import math
import re
import string
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any

from easy_fnc.json_data.values import declared_fields
from easy_fnc.plan.expressions.budget import Budget
from easy_fnc.plan.expressions.comparing import as_figures
from easy_fnc.plan.expressions.operations import (
    LAZY,
    as_text,
    calculate,
    check_integer,
    items_of,
    kind,
    pay_for_format,
    plain,
    written,
)
from easy_fnc.plan.expressions.spelt import is_true, readings, the_one

_TEXT_METHODS = (
    "lower upper title capitalize casefold swapcase strip lstrip rstrip split rsplit splitlines partition rpartition "
    "startswith endswith find rfind index rindex count replace join format zfill ljust rjust center removeprefix "
    "removesuffix isdigit isdecimal isnumeric isalpha isalnum isspace islower isupper istitle"
)
_METHODS: dict[type, list[str]] = {
    str: _TEXT_METHODS.split(),
    dict: ["get", "keys", "values", "items", "copy"],
    list: ["index", "count", "copy"],
    tuple: ["index", "count"],
    set: ["union", "intersection", "difference", "issubset", "issuperset", "isdisjoint"],
    datetime: ["isoformat", "date", "weekday", "strftime"],
    date: ["isoformat", "weekday", "strftime"],
}
_IDS = (r"(?i)(?:#|\bid[ :=#]+)([\w-]*\d[\w-]*)", r"\b[^\W\d_]{1,6}[-_]?\d[\w-]*", r"(?<![\w.:-])\d+(?![\w:-]|\.\d)")
_LONGEST_RECEIPT = 500  # characters
METHODS = frozenset(name for names in _METHODS.values() for name in names)


def call_method(budget: Budget, value: Any, name: str, /, *arguments: Any, **keywords: Any) -> Any:
    if name in _METHODS[str]:
        value = as_text(value)
    elif not isinstance(value, list) and (members := declared_fields(budget.opened(value))) is not None:
        value = members if isinstance(members, dict) else dict(members)
    owner = next((owner for owner, names in _METHODS.items() if isinstance(value, owner) and name in names), None)
    if not owner:
        raise ValueError(f"{kind(value)} has no method {name!r}")
    arguments = tuple(budget.weigh(list(given) if isinstance(given, LAZY) else given) for given in arguments)
    if owner is not dict:
        budget.weigh(value)
    elif name != "get":
        budget.spend(len(value))
    if name == "strftime":
        pay_for_format(budget, str(arguments))
    if name == "format":
        return _Formatter(budget).vformat(value, arguments, keywords)
    if owner is str:
        arguments = _paid_for(budget, value, name, arguments)
    result = getattr(owner, name)(value, *arguments, **keywords)  # the built-in's own, whatever a subclass defines
    if name in ("keys", "values", "items"):
        return list(result)
    return result if name == "get" else budget.weigh(result)


def _paid_for(budget: Budget, text: str, name: str, arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    """Pays for the methods whose result or work can far outgrow their input."""
    if name == "join" and arguments:
        arguments = ([as_text(item) for item in items_of(budget, arguments[0])], *arguments[1:])
        budget.spend_on_text(len(text) * len(arguments[0]))
    elif name == "replace" and len(arguments) > 1:
        budget.spend_on_text(text.count(arguments[0]) * len(arguments[1]))
    elif name in ("zfill", "ljust", "rjust", "center") and arguments:
        budget.spend_on_text(arguments[0])
    elif name in ("strip", "lstrip", "rstrip", "rfind", "rindex", "rsplit", "rpartition") and arguments:
        budget.spend_on_text(len(text) * len(arguments[0] or "") // 16)
    elif name in ("split", "splitlines"):
        budget.spend(len(text) // 4)
    return arguments


class _Formatter(string.Formatter):
    def __init__(self, budget: Budget) -> None:
        self.budget = budget

    def get_field(self, field_name: str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        if "." in field_name or "[" in field_name:
            raise ValueError("format takes plain names. Write an f-string")
        return super().get_field(field_name, args, kwargs)

    def format_field(self, value: Any, format_spec: str) -> str:
        return written(self.budget, value, format_spec)


def _ordering(function: Callable[..., Any]) -> Callable[..., Any]:
    def order(budget: Budget, *values: Any, key: Callable[[Any], Any] | None = None, **options: Any) -> Any:
        if function is sorted and len(values) != 1:
            raise TypeError("sorted takes one list")
        items = list(items_of(budget, values[0]) if len(values) == 1 else values)
        if not items and function is not sorted and "default" not in options:
            raise ValueError(f"{function.__name__} has no items to choose from")
        budget.spend(len(items) * (len(items).bit_length() // 4 + 1))
        if not items:
            return function(items, **options)
        keys = [budget.weigh(plain(key(item) if key else item)) for item in items]
        places = the_one(
            [function(range(len(keys)), key=way.__getitem__, **options) for way in readings(keys)], keys[0]
        )
        return [items[place] for place in places] if function is sorted else items[places]

    return order


def _sum(budget: Budget, values: Any, start: Any = 0) -> Any:
    items = list(items_of(budget, values))
    if {type(start), *map(type, items)} <= {int, float, bool}:
        return sum(items, start)
    for item in as_figures(*items):
        budget.spend(10)
        start = calculate(budget, ast.Add, start, item)
    return start


def _next(budget: Budget, values: Any, *default: Any) -> Any:
    for item in values if isinstance(values, Collection) else items_of(budget, values):
        return item
    if not default:
        raise ValueError("next found no item that matches")
    return default[0]


def _number(convert: Callable[..., Any]) -> Callable[..., Any]:
    def number(budget: Budget, value: Any, *more: Any, **options: Any) -> Any:
        if not isinstance(value := budget.weigh(plain(value)), int | float | str | Decimal | timedelta):
            raise ValueError(f"{convert.__name__} cannot take {kind(value)}")
        for digits in (*more, *options.values()):
            check_integer(4 * abs(digits or 0))
        if isinstance(value, Decimal) and value.is_finite():
            check_integer(4 * value.adjusted())
        return convert(value, *more, **options)

    return number


def _length(budget: Budget, value: Any) -> int:
    if not isinstance(value := budget.opened(as_text(value)), Collection):
        raise ValueError(f"{kind(value)} has no length")
    return len(value)


def _collecting(collect: Callable[[Iterable[Any]], Any]) -> Callable[..., Any]:
    return lambda budget, values=(): collect(items_of(budget, values))


def _dict(budget: Budget, pairs: Any = (), /, **more: Any) -> dict[Any, Any]:
    members = declared_fields(budget.opened(pairs))
    return dict(budget.weigh(list(items_of(budget, pairs if members is None else members.items()))), **more)


def _unshared(budget: Budget, value: Any) -> Any:
    """Python's += changes a list in place, for every name that holds it. A plan makes a new one."""
    if isinstance(value, list | set | dict):
        raise ValueError("+= would change a list that something else holds too. Write name = name + [...]")
    return value


def _id_in(budget: Budget, text: Any) -> Any:
    """The id in a sentence such as "Added task #12". The surest mark of one decides, if just one thing has it."""
    if not isinstance(text := budget.weigh(as_text(text)), str) or " " not in text.strip():
        return text
    for found in (set(re.findall(pattern, text[:_LONGEST_RECEIPT])) for pattern in _IDS):
        if found:
            break
    if len(found) != 1:
        raise ValueError(f"it is not clear which id this gives: {text[:80]!r}")
    return int(own) if re.fullmatch(r"[1-9][0-9]{0,14}", own := found.pop()) else own


def _day(value: Any) -> date:
    return date.fromisoformat(str(as_text(value))[:10])


def _moment(kind: type[date]) -> Callable[..., date]:
    def moment(budget: Budget, *parts: Any, **named: Any) -> date:
        if len(parts) == 1 and not named:
            return kind.fromisoformat(str(budget.weigh(as_text(parts[0]))))
        return kind(*parts, **named)

    return moment


FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{function.__name__: _ordering(function) for function in (max, min, sorted)},
    **{function.__name__: _number(function) for function in (int, float, abs, round, math.floor, math.ceil, math.sqrt)},
    **{function.__name__: _collecting(function) for function in (list, tuple)},
    "any": _collecting(lambda items: any(map(is_true, items))),
    "all": _collecting(lambda items: all(map(is_true, items))),
    "set": lambda budget, values=(): set(budget.weigh([plain(item) for item in items_of(budget, values)])),
    "dict": _dict,
    "sum": _sum,
    "next": _next,
    "len": _length,
    "unshared": _unshared,
    "str": lambda budget, value="": written(budget, value),
    "format": written,
    "bool": lambda budget, value=False: is_true(plain(value)),
    "range": lambda budget, *bounds: range(*bounds),
    "iter": items_of,
    "reversed": lambda budget, values: list(items_of(budget, values))[::-1],
    "enumerate": lambda budget, values, start=0: enumerate(items_of(budget, values), start),
    "zip": lambda budget, *lists, strict=False: zip(*(items_of(budget, each) for each in lists), strict=strict),
    "date": _moment(date),
    "datetime": _moment(datetime),
    "timedelta": lambda budget, *parts, **named: timedelta(*parts, **named),
    "id_in": _id_in,
    "add_days": lambda budget, day, days: (_day(day) + timedelta(days)).isoformat(),
    "days_between": lambda budget, first, last: (_day(last) - _day(first)).days,
}
