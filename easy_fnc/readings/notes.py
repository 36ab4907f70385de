"""The notes on a request: what its days and quantities mean for these functions."""

import re
from collections.abc import Iterable
from datetime import datetime

from easy_fnc.json_data.schemas import Schema, kinds, members_of, without_null
from easy_fnc.readings.days import ISO_DAY, days_in
from easy_fnc.readings.figures import Figure, figures_in, same, spelt
from easy_fnc.readings.units import CENTS, converted, unit_of
from easy_fnc.toolbox import Tool
from easy_fnc.toolbox.names import split_name

_DAY_WORDS = frozenset({"date", "day", "month", "due", "deadline", "when", "since", "until", "datetime"})
_MOST_NOTES = 12


def notes_on(request: str, at: datetime | None, tools: Iterable[Tool], data: str = "", before: str = "") -> list[str]:
    """Such as "fri = 2030-02-01" and "500g = 0.5 kg". Days matter too where only the `data` in view has any."""
    tools, notes = list(tools), []
    if at and (take_days(tools) or ISO_DAY.search(data)):
        days = days_in(request, at.date(), before)
        notes += [f"{day.words} = {day.meaning}" for day in days if not ISO_DAY.fullmatch(day.words)]
    figures = figures_in(request)[: 4 * _MOST_NOTES]
    if any(figure.unit for figure in figures):
        # Where a function takes a quantity as it was said, the model would pass it the converted one.
        taken = {unit_of(*member) for tool in tools for member in members_of(tool.parameters)} - {"", CENTS}
        figures = [figure for figure in figures if not any(_is_in(figure, unit) for unit in taken)]
    for unit in ("", *units_in(tools)) if any(figure.unit for figure in figures) else ():
        for figure in figures:
            if (value := converted(figure, unit)) is not None and not same(value, figure.values[0]):
                notes.append(f"{figure.digits}{figure.unit} = {spelt(round(value, 4))} {unit}".strip())
    return list(dict.fromkeys(notes))[:_MOST_NOTES]


def _is_in(figure: Figure, unit: str) -> bool:
    return (value := converted(figure, unit)) is not None and same(value, figure.values[0])


def take_days(tools: Iterable[Tool]) -> bool:
    return any(is_day(*member) for tool in tools for member in members_of(tool.parameters))


def is_day(name: str, schema: Schema) -> bool:
    plain = without_null(schema)
    if plain.get("format") in ("date", "date-time") or re.search("YYYY|ISO", str(schema.get("description"))):
        return True
    return kinds(plain) <= {"string"} and bool(_DAY_WORDS.intersection(split_name(name)))


def units_in(tools: Iterable[Tool]) -> list[str]:
    members = (member for tool in tools for schema in (tool.parameters, tool.returns) for member in members_of(schema))
    return list(filter(None, dict.fromkeys(unit_of(*member) for member in members)))
