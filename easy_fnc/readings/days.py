"""The days that a text names."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import MAXYEAR, MINYEAR, date, datetime, time, timedelta
from functools import lru_cache
from itertools import pairwise

from easy_fnc.readings.text import fold, language_of
from easy_fnc.readings.vocabulary import MONTHS, WEEKDAYS, Phrase, number_words, phrases_in, span_named

ISO_DAY = re.compile(r"(?<!\d)\d{4}-\d\d-\d\d(?!\d)")
_YEAR_FIRST = re.compile(r"(?<!\d)(\d{4})([/-])(\d\d?)\2(\d\d?)(?!\d)")
_NUMERIC = re.compile(r"(?<![\w./-])(\d\d?)([./-])(\d\d?)(?:\2(\d{4}|\d\d)?)?(?![\w/]|[.-]\d)")
_ORDINAL = re.compile(r"\b(\d\d?)(?:st|nd|rd|th|er|º)\b")
_DASH = "[-\u2013]"
_DAY_BEFORE = re.compile(
    rf"(?<![\w.,:])(?<!\w-)(?:(?P<first>\d\d?){_DASH})?(?P<day>\d\d?)(?:st|nd|rd|th|er|º|\.)?"
    r"(?:(?P<joint>[/-])| ?(?:of |de |di )?)\Z"
)
_DAY_AFTER = re.compile(
    rf"(?:(?P<joint>[./-])|\.? (?:the )?(?:(?P<first>\d\d?){_DASH})?)(?P<day>\d\d?)(?P<th>st|nd|rd|th)?\b"
    r"(?(joint)(?!:\d)|(?![:.]\d|,\d(?!\d{3})))"
)
_YEAR = re.compile(r"\.?(?:,|,? (?:de |of |in )?)(\d{4})\b(?!-)|,? ['\u2019](\d\d)\b")
_LINK = re.compile(rf" ?{_DASH} ?| [^\W\d]+ (?:the )?")  # between the two ends of a span, in any language
_WHOLE = 3
_LONGEST_TEXT = 4000  # characters; beyond it a request is a pasted document, whose days are not the user's own


@dataclass(frozen=True)
class Day:
    start: int
    end: int
    words: str
    dates: tuple[date, ...]  # what it may mean, the likeliest first; or every day of a period
    is_period: bool = False
    is_weekday: bool = False
    stated: int = 0  # how many of its day, month and year the words give as such

    @property
    def is_a_month(self) -> bool:
        return self.dates == _month(self.dates[0])

    @property
    def is_a_year(self) -> bool:
        return len(self.dates) >= 365

    @property
    def meaning(self) -> str:
        first, last = self.dates[0], self.dates[-1]
        if not self.is_period:
            return str(first)
        return f"{first:%Y}" if self.is_a_year else f"{first:%Y-%m}" if self.is_a_month else f"{first} to {last}"


def as_date(value: object) -> date | None:
    """The day that a text such as 2030-01-31 or 2030-01-31T09:00 begins with."""
    if isinstance(value, str) and re.fullmatch(rf"{ISO_DAY.pattern}(?:[T ]\d\d:[\d:.+Z-]+)?", value):
        with suppress(ValueError):
            return date.fromisoformat(value[:10])
    return None


def span_between(first: date, second: date, text: str) -> str:
    """Its words, such as "two weeks", that say how far apart these days are. A unit without a number is one."""
    days, months = abs(second - first).days, abs(12 * (second.year - first.year) + second.month - first.month)
    counts = {"day": days, "week": days / 7}
    counts |= {"month": months, "year": months / 12} if first.day == second.day else {}
    spelt, tokens = number_words(text), ["", *re.findall(r"\d+|[^\W\d_]+", fold(text))]
    for before, unit in pairwise(tokens):
        if counts.get(span_named(unit)) == (int(before[:9]) if before.isdecimal() else spelt.get(before, 1)):
            return f"{before} {unit}".strip()
    return ""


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
    days = [_in_the_month_of(before, day, today) for day in days]
    for at in range(1, len(days)):
        first, second = days[at - 1 : at + 1]
        if first.stated and second.stated and _LINK.fullmatch(text[first.end : second.start]):
            days[at - 1 : at + 1] = (
                (_beside(second, first), second) if first.stated < second.stated else (first, _beside(first, second))
            )
    return tuple(days)


def _beside(anchor: Day, day: Day) -> Day:
    """One end of a span takes what it lacks from the other, as in "3rd to 5 May" and "1 May to 3 June 2030"."""
    own, fixed = day.dates[0], anchor.dates[0]
    if day.stated == _WHOLE or day.is_period or fixed.year in (MINYEAR, MAXYEAR):
        return day
    if day.stated > 1:
        return replace(day, dates=tuple(dict.fromkeys([*_nearest(own.day, own.month, None, fixed), *day.dates])))
    onward = (fixed + timedelta(step if day.start > anchor.start else -step) for step in range(62))
    meant = [each for each in (*onward, *_month(fixed)) if each.day == own.day]
    return replace(day, dates=tuple(dict.fromkeys([*meant, *day.dates])))


def _in_the_month_of(before: str, day: Day, today: date) -> Day:
    """After "15 July", "the 25th" is in July too, unless that is past."""
    if not (before and day.stated == 1):
        return day
    named = [each.dates[0] for each in days_in(before, today) if each.stated > 1]
    same = [each for last in named[-1:] for each in _month(last) if each.day == day.dates[0].day and each >= today]
    return replace(day, dates=tuple(dict.fromkeys([*same, *day.dates])))


def _together(first: Day, second: Day, text: str) -> Day | None:
    """Two that narrow each other, as in "friday next week", "fri 14 April" and "14 April last year"."""
    if not re.fullmatch(r",? (?:the |on |of )?", text[first.end : second.start]):
        return None
    both = Day(first.start, second.end, text[first.start : second.end], ())
    if first.is_weekday != second.is_weekday:
        weekday, other = (first, second) if first.is_weekday else (second, first)
        dates = tuple(day for day in other.dates if day.weekday() == weekday.dates[0].weekday())
        return replace(both, dates=dates, stated=other.stated) if dates else None
    if first.stated == 1 and second.is_a_month:
        dates = tuple(day for day in second.dates if day.day == first.dates[0].day)
    elif (first.stated == 2 or first.is_a_month) and second.is_a_year:
        dates = tuple(day for day in second.dates if any(f"{day:%m%d}" == f"{own:%m%d}" for own in first.dates))
    else:
        return None
    return replace(both, dates=dates, is_period=first.is_period, stated=_WHOLE * bool(first.stated)) if dates else None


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
    is_after = after and (not before or after["th"] or _YEAR.match(text, after.end()))  # as in "room 4 May 12th"
    number = after if is_after else before
    start, end = (
        before.start() if before and not is_after else day.start,
        after.end() if after and is_after else day.end,
    )
    joined = number and number["joint"] and re.compile(rf"[{number['joint']}](\d{{4}}|\d\d)\b").match(text, end)
    told = joined or _YEAR.match(text, end)
    year, end = (_year(told[told.lastindex or 0]), told.end()) if told else (None, end)
    dates = _nearest(int(number["day"]) if number else 15, month, year, today)
    found = Day(start, end, text[start:end], dates, stated=(_WHOLE if year else 2) * bool(number))
    if dates and number and 0 < (first := int(number["first"] or 0)) < dates[0].day:
        return replace(found, dates=_month(dates[0])[first - 1 : dates[0].day], is_period=True)
    if number:
        return found
    is_another_word = day.words.lower() == "may" and not year and not text[:start].lower().endswith(" in ")
    return replace(found, dates=_month(dates[0]), is_period=True) if dates and not is_another_word else None


def _written(text: str, today: date) -> Iterator[Day]:
    for match in _YEAR_FIRST.finditer(text):
        yield Day(*match.span(), match[0], _nearest(int(match[4]), int(match[3]), int(match[1]), today), stated=_WHOLE)
    for match in _NUMERIC.finditer(text):
        first, joint, second, year = match.groups("")
        if joint == "/" or year[2:] or match[0].count(".") == 2:  # 12.05 is a price, and 12-05-30 a code
            orders = [(first, second), (second, first)][: 1 + (joint != "." and language_of(text) == "en")]
            dates = {found for d, m in orders for found in _nearest(int(d), int(m), _year(year), today)}
            nearest = tuple(sorted(dates, key=lambda found: abs(found - today)))
            yield Day(*match.span(), match[0], nearest, stated=_WHOLE if year else 2)
    for match in _ORDINAL.finditer(text):
        around = (today + timedelta(step) for step in (*range(62), *range(-1, -32, -1)))
        yield Day(*match.span(), match[0], tuple(found for found in around if found.day == int(match[1])), stated=1)


def _year(digits: str) -> int | None:
    return datetime.strptime(digits, "%y").year if len(digits) == 2 else int(digits or 0) or None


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
