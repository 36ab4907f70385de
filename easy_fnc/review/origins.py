"""Where a value came from. This is the only place that says so."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

from easy_fnc.json_data.schemas import Schema, choices, fields, item_schema, without_null
from easy_fnc.json_data.values import jsonable, to_text
from easy_fnc.plan import Call
from easy_fnc.plan.expressions.comparing import as_figure
from easy_fnc.plan.rows import Row, Rows
from easy_fnc.readings.days import ISO_DAY, as_date, span_between
from easy_fnc.readings.figures import Figure, figures_in, is_rounded, same, spelt
from easy_fnc.readings.listings import records_in
from easy_fnc.readings.text import ADDRESS, fold, is_among, stems, telling_words, words
from easy_fnc.readings.units import CENTS, converted, unit_of
from easy_fnc.records.conversation import Conversation, Turn, outputs_of
from easy_fnc.review.evidence import Found, Said, Text
from easy_fnc.review.ingredients import Constant, Ingredients, Recipes, passes_over_a_match
from easy_fnc.toolbox import Tool
from easy_fnc.toolbox.effects import creates
from easy_fnc.toolbox.formats import tool_text
from easy_fnc.toolbox.names import has_its_shape, is_identifier, is_locator, is_message, is_prose, noun_of

Origin = Literal["said", "found", "computed", "offered", "worded", "nowhere"]
Kind = Literal["identifier", "address", "number", "day", "time", "text"]

_CLOCK = re.compile(r"(?<![\d:])(\d\d?):(\d\d)(?::[\d.]+)?")
_PHONE = re.compile(r"\+?\(?\d[\d ()/-]{6,}\d")
_PATH = re.compile(r"[\w~./\\-]*\.[^\W\d]\w{1,4}|[~.]?/[\w./-]+")
_WORDS_OF_PROSE = 4
_CLOSE = 0.01  # a converted figure may be rounded by this share
_MOST_COMBINED = 20


@dataclass(frozen=True)
class Traced:
    """One value of a call, or one that went into it."""

    parameter: str
    value: Any
    kind: Kind
    origin: Origin = "nowhere"
    words: str = ""  # of the user's, which gave it or which it contradicts
    instead: str = ""  # what those words come to, if it contradicts them
    is_part: bool = False  # of a text or of a calculation
    is_by_rule: bool = False  # the plan's own code chose it among rows
    was: Any = None  # the row's own value, if the model got from that to this by a step that code cannot check

    @property
    def noun(self) -> str:
        """What to call it. A parameter such as `until` or `due_on` is no noun."""
        noun = noun_of(self.parameter)
        is_a_noun = telling_words(noun if self.kind not in ("day", "time") else noun.rpartition(" ")[2])
        return noun if is_a_noun else self.kind


@dataclass(frozen=True)
class _Place:
    tool: Tool
    name: str
    schema: Schema
    params: Mapping[str, Any] = field(default_factory=dict)  # the whole call's


class Origins:
    def __init__(self, conversation: Conversation, turn: Turn, instructions: str = "") -> None:
        """As things stand now: make another once more calls have run."""
        self._turns = [*conversation.turns, turn]
        quotes = [earlier.answer for earlier in conversation.turns if conversation.quotes_results and not earlier.asked]
        self.said = Said(self._turns, instructions)
        self.found = Found(self._turns, quotes)

    @cached_property
    def listed(self) -> Rows:
        """The things that the instructions list."""
        return Rows([records_in(self.said.parts[0])])

    @cached_property
    def _recipes(self) -> Recipes:
        return Recipes(run.calls for turn in self._turns for run in turn.runs)

    def trace(self, tool: Tool, params: Mapping[str, Any], written: Call | None = None) -> list[Traced]:
        """Every value among the resolved `params`. An argument that only `written` has is not known yet."""
        plain, as_written = jsonable(params), written.params if written else {}
        return [
            traced
            for name in {**as_written, **plain}
            for traced in self._argument(
                _Place(tool, name, tool.properties.get(name, {}), plain), plain.get(name), as_written.get(name)
            )
        ]

    def _argument(self, place: _Place, value: Any, written: Any) -> Iterator[Traced]:
        recipe = self._recipes.of(written) if isinstance(written, str) else None
        if recipe and recipe.is_worked_out:
            yield from self._worked_out(place, value, recipe)
        elif isinstance(value, dict):
            members = fields(place.schema)
            for key, item in value.items():
                if isinstance(written, dict) and key not in written and item == members.get(key, {}).get("default"):
                    continue  # the function's own validation filled it in
                inner = replace(place, name=key if key in members or is_locator(key) else place.name)
                part = written.get(key) if isinstance(written, dict) else written
                yield from self._argument(replace(inner, schema=members.get(key, {})), item, part)
        elif isinstance(value, list):
            parts = written if isinstance(written, list) and len(written) == len(value) else [written] * len(value)
            for item, part in zip(value, parts, strict=True):
                yield from self._argument(replace(place, schema=item_schema(place.schema)), item, part)
        elif value is None:
            yield from (t for c in (recipe.constants if recipe else ()) for t in self._ingredient(place, c))
        elif recipe and not recipe.constants and self._kind(place, value) not in ("identifier", "address"):
            yield Traced(place.name, value, self._kind(place, value), "found", is_by_rule=self._is_by_rule(recipe))
        else:
            is_by_rule = bool(recipe and self._is_by_rule(recipe))
            yield from (replace(traced, is_by_rule=is_by_rule) for traced in self._value(place, value))

    def _is_by_rule(self, recipe: Ingredients) -> bool:
        picks = (passes_over_a_match(first, outputs_of(self._turns)) for first in recipe.firsts)
        return recipe.is_by_rule and not any(picks)

    def _worked_out(self, place: _Place, value: Any, recipe: Ingredients) -> Iterator[Traced]:
        """It is as good as what went into it. But no id or address can be worked out."""
        own = list(self._argument(place, value, None))
        if own and all(traced.origin == "said" for traced in own):
            yield from own
            return
        for traced in own:
            is_exact = traced.kind in ("identifier", "address")
            is_new = (traced.origin == "nowhere" or traced.was is not None) and not is_exact
            yield replace(traced, origin="computed", words="", instead="", was=None) if is_new else traced
        if not own or any(traced.kind != "identifier" for traced in own):
            yield from (traced for constant in recipe.constants for traced in self._ingredient(place, constant))

    def _ingredient(self, place: _Place, constant: Constant) -> Iterator[Traced]:
        value = constant.value
        if isinstance(value, str):
            is_today = value == str(self.said.today)
            yield from () if is_today else self._value(place, value) if as_date(value) else self._inside(place, value)
        elif type(value) in (int, float) and value:
            traced = replace(self._number(place, value), is_part=True)
            if traced.origin == "nowhere" and constant.parts:
                yield from (each for part in constant.parts for each in self._ingredient(place, Constant(part)))
            elif traced.origin != "nowhere" or not self._is_of_a_percentage(value):
                yield traced

    def _is_of_a_percentage(self, value: float) -> bool:
        shares = [figure.values[0] / 100 for figure in self.said.figures if figure.is_percent and figure.values]
        return any(same(value, known) for share in shares for known in (1, 100, 1 + share, 1 - share))

    def _kind(self, place: _Place, value: Any) -> Kind:
        return "identifier" if self.found.rows.is_key(place.name) else _kind_by_shape(place, value)

    def _value(self, place: _Place, value: Any) -> Iterator[Traced]:
        kind, plain = self._kind(place, value), without_null(place.schema)
        traced = Traced(place.name, value, kind)
        if isinstance(value, bool) or value in ("", plain.get("default", place.schema.get("default"))):
            yield replace(traced, origin="offered")
        elif value in choices(place.schema):
            yield replace(traced, origin="said" if self.said.holds(to_text(value)) else "offered")
        elif kind == "number":
            yield replace(self._number(place, as_number(value)), value=value)
        elif kind == "day":
            yield self._day(place, traced)
            yield from (self._time(place, clock) for clock in list(_CLOCK.finditer(value[11:]))[:1])
        elif kind == "time":
            yield from (self._time(place, clock) for clock in _CLOCK.finditer(value))
        elif origin := self._standing(place, value, kind):
            yield replace(traced, origin=origin, words=to_text(value) * (origin == "said"))
        elif kind == "text" and self._may_be_worded(place, value):
            yield replace(traced, origin="worded")
            yield from self._inside(place, value)
        else:
            yield replace(traced, origin=self._reworded(value) if kind == "text" else "nowhere")

    def _may_be_worded(self, place: _Place, text: str) -> bool:
        """A new name for a row is the user's to give, though it be called a title."""
        if not (is_prose(place.name) or len(words(text)) >= _WORDS_OF_PROSE):
            return False
        may_rename = place.tool.effects and not (creates(place.tool.name) or is_message(place.name))
        rows = self.found.rows.touched_by(place.params) if may_rename else []
        return not any(row.name and row.fields.get(place.name) == row.name for row in rows)

    def _standing(self, place: _Place, value: Any, kind: Kind) -> Origin | None:
        """Where it stands just as it is."""
        text = to_text(value)
        if kind == "address" and is_locator(place.name) and not has_its_shape(place.name, text):
            return None
        if kind == "identifier" and self._was_refused(text):
            return "found" if self.found.rows.meant_by(place.name, value) else None
        if self.said.holds(text) or (kind != "text" and self._is_respaced(text, self.said)):
            return "said"
        if kind == "identifier":
            if self.found.has_id(place.name, value):
                return "found"
            return "said" if value in self.said.spelt_out else None
        if self._is_its_own(place, text) or self._is_another_rows_name(place, text):
            return None
        if fold(text) in self.found.whole or self.found.holds(text):
            return "found"
        if kind == "address" and self._is_respaced(text, self.found):
            return "found"
        return "offered" if kind == "text" and self._is_offered(place, text) else None

    def _is_offered(self, place: _Place, text: str) -> bool:
        """By the function's own words, or as a column of the row that it is given."""
        is_its_word = Text([tool_text(place.tool)]).holds(text)
        return is_its_word or any(text in row.fields for row in self.found.rows.touched_by(place.params))

    def _was_refused(self, text: str) -> bool:
        """Whether it is a mere word, which a function has just refused as a key. The user said it as a name."""
        failed = (step for step in self._turns[-1].steps if step.status == "failed" and text in (step.error or ""))
        keys = (value for step in failed for name, value in step.params.items() if is_locator(name))
        return not any(map(str.isdecimal, text)) and text in keys

    def _is_its_own(self, place: _Place, value: str | float) -> bool:
        """Whether all that a change would give a row is what it has already, as a model does for want of a value."""
        known, others = self.found.rows, () if creates(place.tool.name) else place.params.keys() - {place.name}
        ids = {k: v for k, v in place.params.items() if known.is_key(k) or (k in others and known.meant_by(k, v))}
        is_all = place.tool.effects and place.params.keys() - ids.keys() == {place.name} and not is_prose(place.name)
        is_whole = place.params.get(place.name) == value  # and no part of a calculation
        rows = known.touched_by(ids) if is_all and is_whole else []
        # A figure from another field may well be meant, as when all that is owed gets paid.
        return any(
            value in row.fields.values() if isinstance(value, str) else row.set_by(place.name) == value for row in rows
        )

    @staticmethod
    def _is_respaced(text: str, source: Text) -> bool:
        """As HD-204 is in "hd 204", or a phone number with other gaps."""
        pieces = re.findall(r"\d|[^\W\d_]+", fold(text))
        if not any(map(str.isdecimal, pieces)) or text.isdecimal() and len(text) < 7 or "@" in text:  # noqa: RUF021
            return False
        return bool(re.search(rf"(?<!\w){'[ ()#_/-]{0,2}'.join(map(re.escape, pieces[:60]))}(?!\w)", source.folded))

    def _reworded(self, text: str) -> Origin:
        """A short text of the user's own words, tidied up."""
        is_theirs = all(is_among(word, self.said.words) for word in telling_words(text) or words(text))
        return "said" if is_theirs else "nowhere"

    def _inside(self, place: _Place, text: str) -> Iterator[Traced]:
        """The addresses, days and figures in prose."""
        for address in ADDRESS.findall(text):
            origin = self._standing(place, address, "address") or "nowhere"
            yield Traced(place.name, address, "address", origin, is_part=True)
        for day in filter(as_date, ISO_DAY.findall(text)):
            yield replace(self._day(replace(place, name=""), Traced(place.name, day, "day")), is_part=True)
        yield from (replace(self._time(place, clock), is_part=True) for clock in _CLOCK.finditer(text))
        for figure in figures_in(re.sub(rf"(?m){ISO_DAY.pattern}|{_CLOCK.pattern}|^\s*\d+[.)] ", " ", text)):
            yield Traced(place.name, figure.words, "number", self.of_figure(figure), is_part=True)

    def of_figure(self, figure: Figure) -> Origin:
        """Of one in prose, which may be rounded."""
        if self.said.holds(figure.words) or set(figure.values) & self.said.numbers:
            return "said"
        if any(is_rounded(value, exact) for value in figure.values for exact in self.found.every_number):
            return "found"
        if figure.code or not figure.values:
            return "found" if self.found.holds(figure.words) else "nowhere"
        days = [day.dates[0] for day in self.said.days]
        read: set[float | None] = {part for day in (self.said.today, *days) for part in (day.day, day.month, day.year)}
        read |= {*self.said.spelt_out, *(converted(said, "") for said in self.said.figures)}
        return "said" if read & set(figure.values) else "nowhere"

    def _number(self, place: _Place, value: float) -> Traced:
        traced, unit = Traced(place.name, value, "number"), unit_of(place.name, place.schema)
        size, readings = abs(value), list(self._readings(unit))
        for figure, reading in readings:
            if same(size, abs(reading)) or (reading not in figure.values and abs(size - abs(reading)) <= _CLOSE * size):
                return replace(traced, origin="said", words=figure.words)
        for figure, reading in readings:
            if size in figure.values:  # taken without its unit
                instead = f"{spelt(round(reading, 4))} {unit}".strip()
                return replace(traced, words=f"{figure.digits}{figure.unit}", instead=instead)
        if size in self.found.amounts and not (self._is_another_rows(place, size) or self._is_its_own(place, value)):
            return replace(traced, origin="found")
        if size in self.said.spelt_out:
            return replace(traced, origin="said", words=self.said.spelt_out[size])
        related = [number for row in self.found.rows.touched_by(place.params) for number in row.figures]
        readings += [(Figure(word, (by,), 0), by) for by, word in self.said.spelt_out.items() if by > 1]
        for figure, reading in readings[-_MOST_COMBINED:]:
            if any(same(value, new) for old in related[:_MOST_COMBINED] for new in _changed(old, reading, figure)):
                return replace(traced, origin="computed", words=figure.words)
        old = self._replaced(place, value)
        is_scaled = type(old) in (int, float) and old and (same(value, old * 2) or same(value, old / 2))
        return replace(traced, origin="computed", was=old) if is_scaled else traced

    def _replaced(self, place: _Place, value: Any) -> Any:
        """What the row has now, where a change sets this very value in its place."""
        is_set = place.tool.effects and not creates(place.tool.name) and place.params.get(place.name) == value
        rows = self.found.rows.touched_by(place.params) if is_set else []
        return next((old for row in rows if (old := row.set_by(place.name)) is not None), None)

    def _is_another_rows(self, place: _Place, size: float) -> bool:
        """For want of a value, a model takes one from the same column, of a row that nobody has spoken of."""
        if any(row.fields.get(place.name) == size for row in self._alike(place.tool)):
            return True
        rows = self.found.rows
        if not (place.tool.effects and (touched := rows.touched_by(place.params))):
            return False
        said = set(words(self.said.lately))
        holders = [row for row in rows.all if size in row.figures]
        beside = [row for row in holders if row.set_by(place.name) == size and row not in touched]
        beside = [row for row in beside if any(row.source == own.source for own in touched)]
        is_spoken_of = any(
            said.intersection(telling_words(row.name)) or self.said.holds(row.id or "") for row in beside
        )
        return bool(beside) and len(beside) == len(holders) and not is_spoken_of

    def _is_another_rows_name(self, place: _Place, text: str) -> bool:
        """The same for a person or a place, which unlike a status cannot be told from other words."""
        is_said = any(is_among(word, self.said.words) for word in words(text))
        return text.istitle() and not is_said and self._is_another_rows_value(place, text)

    def _is_another_rows_value(self, place: _Place, text: str) -> bool:
        if self._replaced(place, text) in (None, text):
            return False
        holders = [row for row in self.found.rows.all if text in row.fields.values()]
        said = set(words(self.said.lately))
        is_spoken_of = any(said.intersection(telling_words(row.name)) for row in holders)
        return bool(holders) and all(row.set_by(place.name) == text for row in holders) and not is_spoken_of

    def _alike(self, tool: Tool) -> list[Row]:
        """The older records of the kind that it makes, as list_bills gives for add_bill. They are no source for it."""
        if not creates(tool.name) or any(map(is_identifier, tool.required)):
            return []
        return [row for row in self.found.rows.all if set(stems(row.source)[1:]) & set(stems(tool.name)[1:])]

    def _readings(self, unit: str) -> Iterator[tuple[Figure, float]]:
        """What each figure that was said comes to, for a parameter in this unit."""
        for figure in (figure for figure in self.said.figures if not figure.code):
            if (reading := converted(figure, unit)) is not None:
                yield figure, reading
            else:
                yield from ((figure, value) for value in figure.values)
                yield from ((figure, value / 100) for value in figure.values if figure.is_percent)
                yield from ((figure, value * 100) for value in figure.values if unit == CENTS)

    def _day(self, place: _Place, traced: Traced) -> Traced:
        text = traced.value[:10]
        for day in self.said.days:
            if any(str(meant).startswith(text) for meant in day.dates):
                return replace(traced, origin="said", words=day.words)
        if text in self.said.folded:
            return replace(traced, origin="said")
        is_borrowed = self._is_its_own(place, traced.value) or self._is_another_rows_value(place, traced.value)
        if text in self.found.folded and (creates(place.tool.name) or not is_borrowed):
            return replace(traced, origin="found")
        old, new = as_date(was := self._replaced(place, traced.value)), as_date(traced.value)
        if old and new and (span := span_between(old, new, self.said.latest)):
            return replace(traced, origin="computed", words=span, was=was)
        is_default = str(self.said.today).startswith(text) and place.name not in place.tool.required
        return replace(traced, origin="offered" if is_default else "nowhere")

    def _time(self, place: _Place, clock: re.Match[str]) -> Traced:
        hour, minute, traced = int(clock[1]), int(clock[2]), Traced(place.name, clock[0][:5], "time")
        for figure in self.said.figures:
            hours = {"pm": [hour - 12 or 12], "am": [hour or 12]}.get(figure.unit.strip().lower(), [hour, hour - 12])
            parts = [int(part) for part in re.split(r"\D", figure.digits[:8]) if part]
            if parts[0] in hours and (not minute or minute in parts[1:] or minute in self.said.numbers):
                return replace(traced, origin="said", words=figure.words)
        if not minute and {hour, hour - 12} & self.said.spelt_out.keys():
            return replace(traced, origin="said")
        if f"{clock[1]}:{clock[2]}" in self.found.folded:
            return replace(traced, origin="found")
        if (hour, minute) in ((0, 0), (23, 59)):
            return replace(traced, origin="offered")
        # Of "half past ten" or "quarter to four", code reads only the hour. So the user confirms it.
        nearby = {(near - 1) % 12 + 1 for near in (hour, hour + 1)}
        return replace(traced, is_part=bool(minute and nearby & {*self.said.spelt_out, *self.said.numbers}))


def _kind_by_shape(place: _Place, value: Any) -> Kind:
    if not isinstance(value, str):
        return "number"
    if as_date(value) or re.fullmatch(r"\d{4}-[01]\d", value):
        return "day"
    if _CLOCK.fullmatch(value):
        return "time"
    is_shaped = ADDRESS.fullmatch(value) or _PHONE.fullmatch(value) or _PATH.fullmatch(value)
    is_a_name = not has_its_shape(place.name, value) and len(value.split()) < _WORDS_OF_PROSE
    if is_shaped or is_a_name or (is_locator(place.name) and len(value.split()) == 1):
        return "address"
    return "number" if as_number(value) is not None else "text"


def as_number(value: Any) -> Any:
    """Also of a Decimal's text, or of one such as "£20"."""
    return float(value) if isinstance(value, str) and re.fullmatch(r"-?\d{1,15}(\.\d+)?", value) else as_figure(value)


def _changed(old: float, by: float, figure: Figure) -> tuple[float, ...]:
    """What one step makes of a row's figure. A model that cannot write a calculation does it in its head."""
    if figure.is_percent:
        return tuple(round(old * (1 + sign * figure.values[0] / 100), 2) for sign in (1, -1))
    return old + by, old - by, old * by
