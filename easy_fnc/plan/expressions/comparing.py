"""A value beside the text that the model saw for it."""

import ast
import re
from collections.abc import Sequence
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

from easy_fnc.json_data.values import declared_fields, jsonable
from easy_fnc.plan.expressions.spelt import as_amounts

_PERIOD = re.compile(r"\d{4}(-\d\d){0,2}")


def as_figure(value: Any) -> Any:
    """A number, or the one that a text spells, as every cell of a CSV file is a text; or else None."""
    if not isinstance(value, str):
        return value if type(value) in (int, float, Decimal) else None
    amounts = as_amounts([value, 0])  # as it counts beside a bare number
    return amounts[0] if amounts else None


def as_figures(*values: Any) -> Sequence[Any]:
    """As numbers, if all of them are or spell one."""
    return as_amounts(values) or values


def beside_text(value: Any, text: str, operation: type) -> tuple[Any, Any]:
    """The two, so that they compare as they read. `operation` has the value on its left."""
    if isinstance(value, Decimal | bytes | bytearray):
        raise ValueError(f"a value of type {type(value).__name__} cannot be compared with text. Leave the quotes out")
    if not isinstance(value, date | time):
        is_opaque = not isinstance(value, float) and declared_fields(value) is None
        return (shown if is_opaque and isinstance(shown := jsonable(value), str) else value), text
    is_coarser = _PERIOD.fullmatch(text) and isinstance(value, date) and len(text) < len(value.isoformat())
    if is_coarser and operation in (ast.GtE, ast.Lt):  # from the start of that day or month, however it is read
        return value.isoformat(), text
    kind: Any = next(kind for kind in (datetime, date, time) if isinstance(value, kind))
    try:
        other = None if is_coarser else kind.fromisoformat(text.strip().replace("Z", "+00:00"))
    except ValueError:
        other = None
    if other is None and (operation not in (ast.Eq, ast.NotEq) or text[:1].isdecimal()):
        raise ValueError(f"{value.isoformat()} cannot be compared with {text[:40]!r}. Write that in the same form")
    if getattr(value, "tzinfo", None) and other is not None and not other.tzinfo:
        other = other.replace(tzinfo=getattr(value, "tzinfo", None))
    return value, text if other is None else other
