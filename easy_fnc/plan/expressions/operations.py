"""Operators, fields and iteration. A result is read as the model saw it, and none of its own methods is called."""

import ast
import operator
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from datetime import date, time, timedelta
from decimal import Decimal
from enum import Enum
from pathlib import PurePath
from types import GeneratorType
from typing import Any
from uuid import UUID

from easy_fnc.errors import LimitError, suggest
from easy_fnc.json_data.values import LONGEST_INTEGER_BITS, declared_fields, jsonable, to_text, unboxed
from easy_fnc.plan.expressions.budget import CONTAINERS, Budget
from easy_fnc.plan.expressions.comparing import as_figures, beside_text
from easy_fnc.plan.expressions.spelt import is_true, readings, the_one

DATE_PARTS = ("year", "month", "day", "hour", "minute", "second", "days")
LAZY = (GeneratorType, zip, enumerate)
ARITHMETIC: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
}
COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_MIRRORED: dict[type, type] = {ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE}
_SCALARS = frozenset({int, float, bool, type(None)})
_OPERANDS = (int, float, str, bytes, Decimal, date, timedelta, *CONTAINERS)
_SHOWN_AS_TEXT = (date, time, PurePath, UUID)


def plain(value: Any) -> Any:
    return value.value if isinstance(value, Enum) else unboxed(value)


def as_text(value: Any) -> Any:
    """A date or a path as the text that the model saw; any other value as it is."""
    return jsonable(value) if isinstance(value, _SHOWN_AS_TEXT) else plain(value)


def kind(value: Any) -> str:
    return "None" if value is None else f"a value of type {type(value).__name__}"


def _alike(left: Any, right: Any) -> tuple[Any, Any]:
    left, right = plain(left), plain(right)
    if isinstance(left, str) or isinstance(right, str):
        return as_text(left), as_text(right)
    if {type(left), type(right)} == {Decimal, float}:
        return Decimal(str(left)), Decimal(str(right))
    return left, right


def calculate(budget: Budget, operation: type, left: Any, right: Any) -> Any:
    if type(left) not in _SCALARS or type(right) not in _SCALARS:
        is_of_texts = operation is ast.Mod or (operation is ast.Add and type(left) is type(right))
        left, right = _alike(left, right) if is_of_texts else _alike(*as_figures(left, right))
        for operand in (left, right):
            if not isinstance(operand, _OPERANDS):
                raise ValueError(f"arithmetic cannot take {kind(operand)}. Use one of its fields")
        _pay_for_sequences(budget, operation, left, right)
    if isinstance(left, int) and isinstance(right, int):
        bits = left.bit_length() + right.bit_length()
        if operation is ast.Pow:
            bits = max(left.bit_length() - 1, 0) * right
        if bits > 64:
            check_integer(bits)
            budget.spend(bits // 64 + bits**2 // 100_000)
    result = ARITHMETIC[operation](left, right)
    if isinstance(result, int):
        check_integer(result.bit_length())
    return result


def check_integer(bits: int) -> None:
    if bits >= LONGEST_INTEGER_BITS:
        raise LimitError("an integer is over the limit of about 4,200 digits. Use smaller numbers")


def _pay_for_sequences(budget: Budget, operation: type, left: Any, right: Any) -> None:
    if operation is ast.Mod and isinstance(left, bytes):
        raise ValueError("bytes cannot be formatted")
    if operation is ast.Mod and isinstance(left, str):
        if "*" in left:
            raise ValueError("write an f-string in place of % with *")
        pay_for_format(budget, " ".join(re.findall(r"%(?:\([^)]*\))?([-+ #.\d]*)", left)))
        for _ in range(left.count("%(") + 1):
            budget.weigh(right)
    for operand, other in ((left, right), (right, left)):
        if isinstance(operand, (str, bytes, *CONTAINERS)):
            size = len(operand) * (max(other, 0) if operation is ast.Mult and isinstance(other, int) else 1)
            (budget.spend_on_text if isinstance(operand, str) else budget.spend)(size)


def pay_for_format(budget: Budget, specification: str) -> None:
    budget.spend_on_text(sum(int(digits[:20]) for digits in re.findall(r"[1-9]\d*", specification)))


def written(budget: Budget, value: Any, specification: str = "") -> str:
    """A value inside text. A record reads as JSON, and never as a memory address."""
    pay_for_format(budget, specification)
    value = budget.weigh(plain(value))
    if isinstance(value, int):
        budget.spend(value.bit_length() // 8)
    if isinstance(value, bytes | bytearray):
        raise ValueError("bytes cannot be written into text. Pass them as they are")
    if value is None or isinstance(value, (*_OPERANDS, *_SHOWN_AS_TEXT)):
        is_json = isinstance(value, list | dict) and not _is_literal(value)
        return format(jsonable(value) if is_json else value, specification)
    return format(to_text(value), specification)


def _is_literal(value: Any) -> bool:
    if type(value) in CONTAINERS:
        return all(map(_is_literal, [*value, *value.values()] if isinstance(value, dict) else value))
    return type(value) is str or type(value) in _SCALARS


def compare(budget: Budget, operation: type, left: Any, right: Any) -> bool:
    if operation in (ast.Is, ast.IsNot):
        return (left is right) == (operation is ast.Is)
    if operation in (ast.In, ast.NotIn):
        return _contains(budget, right, left) == (operation is ast.In)
    if type(left) not in _SCALARS or type(right) not in _SCALARS:
        left, right = budget.weigh(plain(left)), plain(right)
        if operation not in (ast.Eq, ast.NotEq):
            if (ways := readings([left, right]))[1:]:
                return bool(the_one([COMPARISONS[operation](*way) for way in ways], f"{left} or {right}"))
            left, right = ways[0]
        elif {type(left), type(right)} == {bool, str} and {str(left).lower(), str(right).lower()} <= {"true", "false"}:
            left, right = is_true(left), is_true(right)
        elif type(left) is not type(right):
            left, right = as_figures(left, right)
        if isinstance(right, str) and not isinstance(left, (str, *CONTAINERS)):
            left, right = beside_text(left, right, operation)
        elif isinstance(left, str) and not isinstance(right, (str, *CONTAINERS)):
            right, left = beside_text(right, left, _MIRRORED.get(operation, operation))
        else:
            left, right = _alike(left, right)
    return bool(COMPARISONS[operation](left, right))


def _contains(budget: Budget, holder: Any, item: Any) -> bool:
    holder, item = as_text(holder), budget.weigh(plain(item))
    if isinstance(holder, bytes):
        return item in holder
    if isinstance(holder, str):
        return as_text(item) in budget.weigh(holder)
    if not isinstance(holder, list | tuple) and (members := declared_fields(holder)) is not None:
        holder = members
    if isinstance(holder, Mapping | set | frozenset):
        if item in holder or as_text(item) in holder:
            return True
        first = next(iter(holder), "")  # JSON shows a key that is a date or an id as text
        if not isinstance(item, str) or type(first) in _SCALARS or isinstance(first, (str, *CONTAINERS)):
            return False
    listed = list(items_of(budget, holder))
    if isinstance(item, CONTAINERS):
        budget.weigh(listed)
    if item in listed:
        return True
    unusual = set(map(type, [item, *listed])) - _SCALARS - {str}
    return bool(unusual) and any(compare(budget, ast.Eq, item, other) for other in listed)


def items_of(budget: Budget, value: Any) -> Iterable[Any]:
    if isinstance(value, LAZY):
        return value  # its items are paid for as they come
    if not isinstance(value := budget.opened(value), Collection):
        raise ValueError(f"{kind(value)} has no items to go through")
    budget.spend(len(value))
    return value


def member(value: Any, key: Any) -> Any:
    """`value[key]` and `value.key`, of a value that has been opened."""
    if type(value) is dict and key in value:
        return value[key]
    key = plain(key)
    if isinstance(key, int | slice) and isinstance(sequence := as_text(value), str | bytes | list | tuple | range):
        if isinstance(key, int) and not -len(sequence) <= key < len(sequence):
            raise ValueError(f"there is no item {key}: it has {len(sequence)}")
        return sequence[key]
    if isinstance(value, date | time | timedelta) and key in DATE_PARTS:
        return getattr(value, key)
    if (members := declared_fields(value)) is None:
        hint = ". Take one item, or go through them" if isinstance(value, list) else ""
        raise ValueError(f"{kind(value)} has no field {key!r}{hint}")
    if key in members:
        return members[key]
    for name in members:  # JSON shows every key as text
        if isinstance(key, str) and str(jsonable(name)) == key:
            return members[name]
    if isinstance(key, int) and not isinstance(value, Mapping) and isinstance(value, Collection):
        return list(members.values())[key]  # a database row
    raise ValueError(f"there is no field {key!r}. {suggest(str(key), map(str, members))}")
