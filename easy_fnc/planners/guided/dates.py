"""Dates. A small model lands near the day that is meant, and code does the calendar arithmetic from there."""

import re
from datetime import date, timedelta

from easy_fnc.plan.suspects import numbers, words
from easy_fnc.planners.guided.worksheet import Worksheet

_DATE = re.compile(r"(?:\d{4}|YYYY)-(?:\d\d|MM)-(?:\d\d|DD)")
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_NEAR = 3  # days


def is_date(value: object) -> bool:
    return isinstance(value, str) and bool(_DATE.match(value))


def worked_out(sheet: Worksheet, written: str) -> str | None:
    """The date that the request means, where the model wrote `written`. A time of day after it is kept."""
    assert sheet.situation.turn.at
    today, said = sheet.situation.turn.at.date(), numbers(sheet.request)
    try:
        guess = date.fromisoformat(written[:10])
    except ValueError:
        return None
    if written[:10] in sheet.sources.said:
        return written
    weekdays = [at for at, name in enumerate(_WEEKDAYS) if name.lower() in words(sheet.request)]
    is_spelt_out = guess.day in said and (guess.year in said or abs(guess - today).days < 366)
    if not weekdays:
        if is_spelt_out or abs(guess - today).days < 2 or sheet.sources.is_result(written[:10]):
            return written
        # It may be named in another language.
        named, share = next(iter(sheet.aside("probe_weekday", sheet.request).verdict((*_WEEKDAYS, "None")).items()))
        weekdays = [_WEEKDAYS.index(named)] if named in _WEEKDAYS and share > 1 / 2 else []
    return f"{nearest_meant(guess, today, weekdays, said).isoformat()}{written[10:]}"


def nearest_meant(guess: date, today: date, weekdays: list[int], said: set[float]) -> date:
    """On the guess's side of today: the nearest such weekday, or else so many days or weeks away as was said."""
    side = -1 if guess < today else 1
    if weekdays:
        around = (guess + timedelta(days) for days in range(-7, 8))
        days = [day for day in around if day.weekday() in weekdays and (day < today) == (guess < today)]
    else:
        counted = (
            today + timedelta(side * count * unit)
            for count in said
            if count < 1000
            for unit in (1, 7)
            if count.is_integer()
        )
        days = [day for day in counted if abs(day - guess).days <= _NEAR]
    return min(days, key=lambda day: abs(day - guess), default=guess)
