"""Dates. A small model lands near the day that is meant, and code does the calendar arithmetic from there."""

import re
from datetime import date, timedelta
from typing import Any

from easy_fnc.plan.suspects import numbers, words
from easy_fnc.planners.guided.matching import Mention
from easy_fnc.planners.guided.worksheet import Worksheet

_DATE = re.compile(r"(?:\d{4}|YYYY)-(?:\d\d|MM)-(?:\d\d|DD)")
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_MONTH = re.compile(
    "jan(uary)?|feb(ruary)?|march|apr(il)?|june|july|aug(ust)?|sep(tember)?|oct(ober)?|nov(ember)?|dec(ember)?"
)
_NEAR = 3  # days


def is_date(value: object) -> bool:
    return isinstance(value, str) and bool(_DATE.match(value))


def is_guessed(sheet: Worksheet, written: str) -> bool:
    """Where no time is named, the model puts in this day or this month."""
    today = str(sheet.situation.turn.at)
    if written not in (today[:7], today[:10]) or int(written[-2:]) in numbers(sheet.request):
        return False
    if any(turn.runs for turn in sheet.turns[:-1]) or month_in(sheet.request):  # an earlier request may have named it
        return False
    return sheet.aside("probe_today", sheet.request).share("No", "Yes") > 1 / 2


def month_in(text: str) -> str:
    """Without May, which is more often another word."""
    return next((word for word in words(text) if _MONTH.fullmatch(word)), "")


def unused_month(request: str, used: str, rows: list[dict[str, Any]]) -> list[Mention]:
    """The month that the request names, if no code has dealt with it and the rows are from several."""
    if not (month := month_in(request)) or re.search(r"\d{4}-\d\d|-\d\d-", used):
        return []
    fields = [field for field in rows[0] if all(is_date(row.get(field)) for row in rows)]
    return [
        Mention(month, field, "", True, is_month=True) for field in fields if len({row[field][:7] for row in rows}) > 1
    ][:1]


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
