"""The unit that a parameter is in, and what a figure comes to in that unit."""

import re
from functools import cache, lru_cache
from typing import Any

from easy_fnc.json_data.schemas import Schema, kinds, without_null
from easy_fnc.readings.figures import Figure
from easy_fnc.readings.vocabulary import span_named
from easy_fnc.toolbox.names import split_name

CENTS = "cents"
# pint has a unit for nearly any word (count, point, grade), so only these make a parameter's.
_OF_A_PARAMETER = re.compile(
    r"(?:kilo|milli|centi)?(?:gram|met(?:er|re)|lit(?:er|re)|second|watt)s?|(?:kilo|mega|giga)?bytes|"
    r"(?:minute|hour|mile|ounce|gallon|tonne)s?|days|weeks|inches|feet|celsius|fahrenheit|"
    r"kg|mg|km|cm|mm|ml|ms|lbs?|oz|ft|mins|secs?|hrs|kwh|kw|kb|mb|gb|mph|kph|g|l"
)
_SPELLINGS = {
    "kilo": "kg", "kilos": "kg", "gramm": "g", "gramme": "g", "grammes": "g", "grammi": "g", "gramos": "g", "gr": "g",
    "litros": "l", "litri": "l", "kwh": "kWh", "kw": "kW", "kb": "kB", "mb": "MB", "gb": "GB", "tb": "TB",
    "c": "celsius", "f": "fahrenheit",
}  # fmt: skip
_ALSO_WORDS = frozenset({"in", "a", "at", "as", "am", "us", "a.m", "pm"})


def unit_of(name: str, schema: Schema) -> str:
    """From its name, or else from "in kg" or "(kg)" in its description. Nothing is loaded to find that out."""
    if kinds(schema) and not kinds(schema) & {"number", "integer"}:
        return ""
    parts = split_name(name)
    if parts[:1] in (["temp"], ["temperature"]) and parts[-1] in ("c", "f"):
        return _SPELLINGS[parts[-1]]
    described = str(schema.get("description") or without_null(schema).get("description") or "").lower()
    for word in (*([] if "per" in parts else parts[::-1]), *re.findall(r"(?:\bin |\(|^)(\w+)", described)):
        if word in ("cents", "pence") or _OF_A_PARAMETER.fullmatch(word):
            return CENTS if word == "pence" else word
    return ""


def converted(figure: Figure, unit: str) -> float | None:
    """None unless the figure has a unit of that kind. A parameter without a unit may be in a whole currency."""
    if not figure.values or figure.code:
        return None
    if figure.is_hundredths and unit in ("", CENTS):
        return figure.values[0] / (1 if unit else 100)
    word = figure.unit.strip(" °").lower()
    if unit in ("", CENTS) or not word or (word in _ALSO_WORDS and figure.unit.startswith(" ")):
        return None
    spellings = [word, word.partition("/")[0]]  # 500g/day is an amount too
    spellings += ["minute"] * (figure.unit == "m")
    return next((v for each in spellings if (v := _converted(figure.values[0], each, unit)) is not None), None)


@lru_cache(maxsize=1024)
def _converted(number: float, word: str, unit: str) -> float | None:
    from pint import PintError

    for spelling in (_SPELLINGS.get(word, word), span_named(word)):
        try:
            if spelling:
                return float(_registry().Quantity(number, spelling).to(_SPELLINGS.get(unit, unit)).magnitude)
        except (PintError, ValueError):
            continue
    return None


@cache
def _registry() -> Any:
    from pint import UnitRegistry

    return UnitRegistry()
