"""Dates. The model says what kind of date is meant, and code does the calendar arithmetic."""

import re
from contextlib import suppress
from datetime import date, timedelta

from easy_fnc.plan.suspects import numbers
from easy_fnc.planners.guided.oracle import ANSWER
from easy_fnc.planners.guided.worksheet import Worksheet, in_words

_DATE = re.compile(r"(?:\d{4}|YYYY)-(?:\d\d|MM)-(\d\d|DD)")
_ISO = re.compile(r"\d{4}-\d\d-\d\d")
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")


def is_date(value: object) -> bool:
    return isinstance(value, str) and bool(_DATE.match(value))


def worked_out(sheet: Worksheet, parameter: str, written: str) -> str | None:
    """The date that the request means, where the model wrote `written`. A time of day after it is kept."""
    found, now = _DATE.match(written), sheet.situation.turn.at
    assert found and now
    today, rest, said = now.date(), written[found.end() :], numbers(sheet.request)
    if found[0] in (today.isoformat(), *_ISO.findall(sheet.sources.said)) or sheet.sources.is_result(found[0]):
        return written
    with suppress(ValueError):
        day = date.fromisoformat(found[0])
        if day.day in said and (day.year in said or abs(day - today).days < 366):
            return written
    probe = sheet.aside("probe_date", sheet.request, in_words(parameter))
    # The quote starts with a word of the request, or the model would copy an example.
    first = probe.best(f'{ANSWER} "', dict.fromkeys(re.findall(r"\w+", sheet.request)[:80] or ["?"]))
    words = first + probe.write(f'{ANSWER} "{first}', ('"', "\n"), 8).text
    start = f'{ANSWER} "{words}" ='
    kind = probe.best(start, (" shift(", " coming(", " past(", " on("))[1:-1]
    meant = _day(kind, probe.write(f"{start} {kind}", (")", "\n"), 16).text, today)
    return f"{meant.isoformat()}{rest}" if meant else None


def _day(kind: str, arguments: str, today: date) -> date | None:
    figures = [int(figure) for figure in re.findall(r"-?\d{1,5}", arguments)]
    weekday = next((at for at, name in enumerate(_WEEKDAYS) if name in arguments.lower()), None)
    with suppress(ValueError, IndexError, OverflowError):
        if kind == "shift":
            return today + timedelta(figures[0])
        if kind == "on":
            return today.replace(month=figures[0], day=figures[1])
        if weekday is not None and kind == "coming":
            return today + timedelta((weekday - today.weekday()) % 7)
        if weekday is not None:
            return today - timedelta((today.weekday() - weekday) % 7 or 7)
    return None
