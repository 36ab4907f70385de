"""The figures in a text, and the numbers that each may stand for."""

import re
from dataclasses import dataclass

from easy_fnc.readings.text import ADDRESS, language_of

_FIGURE = re.compile(
    r"(?P<code>(?<![^\W\d_])[^\W\d_]{1,8}[-_]?)?"
    r"(?P<digits>\d{1,3}(?:[ \u00a0\u202f']\d{3})+(?![\d.,]?\d)|\d+(?:[.,]\d+)*)"
    r"(?=(?P<unit> ?(?:[%¢]|°? ?[^\W\d_]+(?:/[^\W\d_]+)?|°))?)"
)
_LONGEST = 30  # digits; a longer run is a code, and no float holds it
_HUNDREDTHS = frozenset({"p", "¢", "ct", "pence", "cent", "cents", "centimes", "centavos", "centesimi", "céntimos"})
_PERCENT = frozenset({"%", "percent", "prozent", "pct"})


@dataclass(frozen=True)
class Figure:
    digits: str
    values: tuple[float, ...]  # the likeliest first
    start: int
    unit: str = ""  # the word or sign that follows, with its space
    code: str = ""  # the letters that it is joined to, as in HD-204

    @property
    def words(self) -> str:
        is_joined = not self.unit.startswith(" ")
        return f"{self.code}{self.digits}{self.unit if is_joined else ''}"

    @property
    def is_hundredths(self) -> bool:
        """Of a currency, as 50p is."""
        return self.unit.strip().lower().partition("/")[0] in _HUNDREDTHS

    @property
    def is_percent(self) -> bool:
        return self.unit.strip().lower().partition("/")[0] in _PERCENT


def figures_in(text: str) -> list[Figure]:
    """Those in an address are left out."""
    blanked = ADDRESS.sub(lambda address: " " * len(address[0]), text) if "@" in text or "/" in text else text
    found = []
    for match in _FIGURE.finditer(blanked):
        digits, unit = match["digits"], match["unit"] or ""
        values = _values(digits, text) if len(digits) < _LONGEST else ()
        values += tuple(1000 * value for value in values) if unit in ("k", "K") else ()
        found.append(Figure(digits, values, match.start("digits"), unit, match["code"] or ""))
    return found


def numbers_in(text: str) -> set[float]:
    return {value for figure in figures_in(text) for value in figure.values}


def _values(digits: str, text: str) -> tuple[float, ...]:
    *groups, last = parts = re.split(r"\D", digits)
    marks = re.findall(r"\D", digits)
    if not marks:
        return (float(digits),)
    whole, decimal, apart = float("".join(parts)), float(f"{''.join(groups)}.{last}"), tuple(map(float, parts))
    is_grouped = all(len(part) == 3 for part in parts[1:]) and len(parts[0]) <= 3 and int(parts[0])
    if len(set(marks)) > 1:
        return (decimal,)
    if marks[0] not in ".,":
        return (whole, *apart)
    if marks[1:]:
        return (whole,) if is_grouped else apart  # or a date, a version or a list
    if not is_grouped:
        return (decimal,) if marks == ["."] else (decimal, *apart)
    if len(text) < 2000 and language_of(text) != "en":
        return (whole, decimal) if marks == ["."] else (decimal, whole)
    return (decimal,) if marks == ["."] else (whole, *apart)


def same(first: float, second: float) -> bool:
    """But for the noise of floating point."""
    return abs(first - second) <= 1e-9 * max(abs(first), abs(second))


def is_rounded(written: float, exact: float) -> bool:
    """Whether `written` is `exact`, to as many places as it has."""
    places = len(f"{written:.6f}".rstrip("0").partition(".")[2])
    return abs(written - exact) <= 0.5 * 10**-places + 1e-9 and (written != 0 or exact == 0)


def spelt(number: float) -> str:
    return f"{number:.6f}".rstrip("0").rstrip(".")
