"""The days that a text names."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from functools import lru_cache

from easy_fnc.readings.text import language_of
from easy_fnc.readings.vocabulary import MONTHS, WEEKDAYS, Phrase, phrases_in

ISO_DAY = re.compile(r"(?<!\d)\d{4}-\d\d-\d\d(?!\d)")
_NUMERIC = re.compile(r"(?<![\w./-])(\d\d?)([./])(\d\d?)(?:\2(\d{4}|\d\d)?)?(?![\w/]|\.\d)")
_ORDINAL = re.compile(r"\b(\d\d?)(?:st|nd|rd|th|er|º)\b")
_DAY_BEFORE = re.compile(r"(?<![\d.,:])(\d\d?)(?:st|nd|rd|th|er|º|\.)? ?(?:of |de |di )?\Z")
_DAY_AFTER = re.compile(r"\.? (?:the )?(\d\d?)(?:st|nd|rd|th)?\b(?![:.,]\d)")
_YEAR = re.compile(r",? (?:de )?(\d{4})\b(?!-)")
_LONGEST_TEXT = 4000  # characters; beyond it a request is a pasted document, whose days are not the user's own


@dataclass(frozen=True)
class Day:
    start: int
    end: int
    words: str
    dates: tuple[date, ...]  # what it may mean, the likeliest first; or every day of a period
    is_period: bool = False
    is_weekday: bool = False

    @property
    def meaning(self) -> str:
        first, last = self.dates[0], self.dates[-1]
        if not self.is_period:
            return str(first)
        if len(self.dates) <= 7:
            return f"{first} to {last}"
        return f"{first:%Y-%m}" if first.month == last.month else f"{first:%Y}"


def as_date(value: object) -> date | None:
    """The day that a text such as 2030-01-31 or 2030-01-31T09:00 begins with."""
    if isinstance(value, str) and re.fullmatch(rf"{ISO_DAY.pattern}(?:[T ]\d\d:[\d:.+Z-]+)?", value):
        with suppress(ValueError):
            return date.fromisoformat(value[:10])
    return None


@lru_cache(maxsize=256)
def days_in(text: str, today: date, before: str = "") -> tuple[Day, ...]:
    """`before` is what was said just before it."""
    text = text if len(text) < _LONGEST_TEXT else text[: _LONGEST_TEXT // 4]
    named = (day for phrase in phrases_in(text) if (day := _named(phrase, text, today)))
    days: list[Day] = []
    for day in sorted((*named, *_written(text, today)), key=lambda day: (day.start, -day.end)):
        if not day.dates or (days and day.start < days[-1].end):
            continue
        if days and (both := _together(days[-1], day, text)):
            days[-1] = both
        else:
            days.append(day)
    return tuple(_in_the_month_of(before, day, today) for day in days)


def _in_the_month_of(before: str, day: Day, today: date) -> Day:
    """After "15 July", "the 25th" is in July too, unless that is past."""
    if not (before and _ORDINAL.fullmatch(day.words)):
        return day
    dated = (each for each in days_in(before, today) if not (each.is_period or _ORDINAL.fullmatch(each.words)))
    named = [each.dates[0] for each in dated if re.search(rf"(?<!\d)0?{each.dates[0].day}(?!\d)", each.words)]
    same = [each for last in named[-1:] for each in _month(last) if each.day == day.dates[0].day and each >= today]
    return replace(day, dates=tuple(dict.fromkeys([*same, *day.dates])))


def _together(first: Day, second: Day, text: str) -> Day | None:
    """A weekday with its week or its date, as in "friday next week" and "fri 14 April"."""
    weekday, other = (first, second) if first.is_weekday else (second, first)
    if (
        not weekday.is_weekday
        or other.is_weekday
        or not re.fullmatch(r",? (?:the |on )?", text[first.end : second.start])
    ):
        return None
    dates = tuple(day for day in other.dates if day.weekday() == weekday.dates[0].weekday())
    return Day(first.start, second.end, text[first.start : second.end], dates) if dates else None


def _named(phrase: Phrase, text: str, today: date) -> Day | None:
    day = Day(phrase.start, phrase.end, text[phrase.start : phrase.end], ())
    *which, name = phrase.meaning.split()
    if name in WEEKDAYS:
        ahead = (WEEKDAYS.index(name) - today.weekday()) % 7
        steps = {"last": [ahead - 7], "next": [ahead or 7, ahead + 7]}.get("".join(which), [ahead, (ahead or 14) - 7])
        return replace(day, dates=tuple(today + timedelta(step) for step in steps), is_weekday=True)
    if name in MONTHS:
        return _in_month(day, MONTHS.index(name) + 1, text, today)
    if not (meant := _parsed(phrase.meaning, today)):
        return None
    if "year" in phrase.meaning:
        year = (each for month in range(1, 13) for each in _month(date(meant.year, month, 1)))
        return replace(day, dates=tuple(year), is_period=True)
    if re.search(r"\d|\w+ \w+ \w", day.words) or "day" in phrase.meaning:  # "in 2 weeks" is a day; "next week" is not
        return replace(day, dates=(meant,))
    week = tuple(meant + timedelta(step - meant.weekday()) for step in range(7))
    return replace(day, dates=week if "week" in phrase.meaning else _month(meant), is_period=True)


def _parsed(english: str, today: date) -> date | None:
    import dateparser

    moment = dateparser.parse(english, languages=["en"], settings={"RELATIVE_BASE": datetime.combine(today, time(12))})
    return moment.date() if moment else None


def _in_month(day: Day, month: int, text: str, today: date) -> Day | None:
    before, after = _DAY_BEFORE.search(text[: day.start]), _DAY_AFTER.match(text, day.end)
    start, end = before.start() if before else day.start, after.end() if after and not before else day.end
    if year := _YEAR.match(text, end):
        end = year.end()
    number = before or after
    dates = _nearest(int(number[1]) if number else 15, month, int(year[1]) if year else None, today)
    if number:
        return Day(start, end, text[start:end], dates)
    is_another_word = day.words.lower() == "may" and not year and not text[:start].lower().endswith(" in ")
    return Day(start, end, text[start:end], _month(dates[0]), is_period=True) if dates and not is_another_word else None


def _written(text: str, today: date) -> Iterator[Day]:
    for match in ISO_DAY.finditer(text):
        yield Day(*match.span(), match[0], tuple(filter(None, [as_date(match[0])])))
    for match in _NUMERIC.finditer(text):
        if match[2] == "/" or match[0].count(".") == 2:  # 12.05 is a price
            year = int(match[4]) % 100 + 2000 if match[4] and len(match[4]) == 2 else int(match[4] or 0) or None
            orders = [(match[1], match[3]), (match[3], match[1])][: 1 + (match[2] == "/" and language_of(text) == "en")]
            dates = tuple(found for d, m in orders for found in _nearest(int(d), int(m), year, today))
            yield Day(*match.span(), match[0], tuple(sorted(set(dates), key=lambda found: abs(found - today))))
    for match in _ORDINAL.finditer(text):
        around = (today + timedelta(step) for step in (*range(62), *range(-1, -32, -1)))
        yield Day(*match.span(), match[0], tuple(found for found in around if found.day == int(match[1])))


def _nearest(day: int, month: int, year: int | None, today: date) -> tuple[date, ...]:
    """Without a year, it is the one before today or the one after."""
    dates = []
    for each in [year] if year else range(today.year - 1, today.year + 2):
        with suppress(ValueError):
            dates.append(date(each, month, day))
    return tuple(sorted(dates, key=lambda found: abs(found - today))[:2])


def _month(day: date) -> tuple[date, ...]:
    days = (day.replace(day=1) + timedelta(step) for step in range(31))
    return tuple(each for each in days if each.month == day.month)
