"""Amounts, times and days that a function gives as texts. In the order of their letters, "£9" comes after "£12"."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, time
from decimal import Decimal
from itertools import takewhile
from typing import Any

_AMOUNT = re.compile(
    r"(?P<minus>-?)(?P<before>[$£€¥₹]?)(?P<figure>(0|[1-9][0-9]{0,2}(,[0-9]{3}){1,4}|[1-9][0-9]{0,14})(\.[0-9]{1,6})?)"
    r"( ?(?P<after>%|€|°[CF]?)| (?![ap]m)(?P<word>[a-z]{1,12}|[KMGT]i?B))?"
)
_CLOCK = re.compile(r"(?i)([01]?\d|2[0-3])(?::([0-5]\d)|(?= ?[ap]m))(?: ?([ap])m)?")
_DAY = re.compile(r"\d\d?([/.-])\d\d?\1\d{4}|\d\d? [A-Za-z]{3,9} \d{4}|[A-Za-z]{3,9} \d\d?, \d{4}")
_CLEAR_FORMS = ("%Y-%m-%d", "%d.%m.%Y", "%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y")
_DAY_OR_MONTH_FIRST = (("%d/%m/%Y", "%d-%m-%Y"), ("%m/%d/%Y", "%m-%d-%Y"))


def is_true(value: Any) -> bool:
    """As the model saw it: a CSV file spells False as a text."""
    return value not in ("False", "false", "FALSE") and bool(value) if type(value) is str else bool(value)


def as_amounts(values: Sequence[Any]) -> list[Any] | None:
    """If each is a number or spells one. Beside a bare number, "300 g" does not: the next row may be in kg."""
    amounts, units, words = list[Any](), set[str](), set[str]()
    for value in values:
        if found := isinstance(value, str) and _AMOUNT.fullmatch(value):
            figure = found["minus"] + found["figure"].replace(",", "")
            amounts.append(float(figure) if "." in figure else int(figure))
            words.add(word := re.sub(r"(?<=..)s$", "", found["word"] or ""))
            units.add(found["before"] + (found["after"] or word))
        elif type(value) in (int, float, Decimal):
            amounts.append(value)
            words.add("")
        else:
            return None
    if len(words) > 1:
        return None  # "2 eggs" and "3 pears" are mere texts
    if len(units := units - {""}) > 1:
        raise ValueError(f"these amounts are in different units: {', '.join(sorted(units)[:5])}")
    return amounts


def readings(values: Sequence[Any]) -> list[Sequence[Any]]:
    """As what they can be put in order: in two ways, where nothing shows whether the day or the month comes first."""
    if amounts := as_amounts(values):
        return [amounts]
    if values and len(times := [*takewhile(bool, map(_as_time, values))]) == len(values):
        return [times]
    if not any(isinstance(value, str) and _DAY.fullmatch(value) for value in values[:2]):
        return [values]
    ways = ([_as_day(value, (*forms, *_CLEAR_FORMS)) for value in values] for forms in _DAY_OR_MONTH_FIRST)
    return [days for days in ways if all(days)] or [values]


def the_one(outcomes: list[Any], example: Any) -> Any:
    """What every reading comes to."""
    if any(outcome != outcomes[0] for outcome in outcomes[1:]):
        raise ValueError(f"{example} may have the day or the month first. Have the function give days as 2030-01-31")
    return outcomes[0]


def _as_time(value: Any) -> time | None:
    if not (found := isinstance(value, str) and _CLOCK.fullmatch(value)):
        return None
    hour = int(found[1]) % 12 + 12 * (found[3] in "pP") if found[3] else int(found[1])
    return time(hour, int(found[2] or 0))


def _as_day(value: Any, forms: Sequence[str]) -> date | None:
    for form in forms if isinstance(value, str) else ():
        with suppress(ValueError):
            return datetime.strptime(value, form).date()
    return value if type(value) is date else None
