"""Which parts of a result could fill a parameter, judged by types and names."""

import math
from collections.abc import Iterator
from typing import Any

from easy_fnc.plan.references import Path
from easy_fnc.planners.guided import costs
from easy_fnc.planners.guided.vocabulary import Slot, is_identifier, vocabulary
from easy_fnc.planners.words import GENERIC, stems
from easy_fnc.schemas import Schema, can_feed, choices, fields, item_schema, kind_of, kinds, without_null
from easy_fnc.toolbox import Tool
from easy_fnc.values import jsonable

_DEEPEST = 3
_NUMERIC = {"integer", "number"}


def feeds(source: Tool, returns: Schema, slot: Slot, cues: set[str]) -> dict[Path, float]:
    """The paths into `returns` that fit the slot, each with its cost. `cues` are the request's words."""
    found = {}
    for path, schema in _parts(returns, ()):
        if (misfit := _type_cost(schema, slot.schema)) is not None:
            name = next((part for part in reversed(path) if isinstance(part, str)), None)
            cost = misfit + (_field_cost(name, source, slot, cues) if name else _result_cost(source, slot))
            if name and path[-1] is None and cues.intersection(stems(name)):  # "each of the guests"
                cost = min(cost, misfit + costs.RELATED)
            if cost < costs.UNRELATED or not choices(slot.schema):
                found[path] = cost
    return found


def best_fit(source: Tool, slot: Slot, cues: set[str]) -> float:
    """The cost of the part of its result that suits the slot best; infinite if none does."""
    return min(feeds(source, source.returns, slot, cues).values(), default=math.inf)


def is_opaque(returns: Schema) -> bool:
    """Whether a result may have fields that its type does not name."""
    return kinds(returns) <= {"object", "null"} and not fields(returns)


def shape_of(value: Any, depth: int = 0) -> Schema:
    """The schema of a result that is at hand."""
    value = value if depth else jsonable(value)
    if isinstance(value, dict) and depth <= _DEEPEST:
        members = list(value.items())[:50]
        return {"type": "object", "properties": {key: shape_of(item, depth + 1) for key, item in members}}
    if isinstance(value, list) and value and depth <= _DEEPEST:
        return {"type": "array", "items": shape_of(value[0], depth + 1)}
    return {"type": kind_of(value)}


def _parts(schema: Schema, path: Path) -> Iterator[tuple[Path, Schema]]:
    yield path, schema
    if len(path) < _DEEPEST:
        for name, member in fields(schema).items():
            yield from _parts(member, (*path, name))
        if "array" in kinds(schema) and None not in path:
            yield from _parts(item_schema(schema), (*path, None))


def _type_cost(source: Schema, target: Schema) -> float | None:
    have, want = kinds(source) - {"null"}, kinds(target) - {"null"}
    if not want:
        return 0.0
    if is_opaque(source) and not have & want:
        return costs.FIELDS_UNKNOWN if have else costs.TYPE_UNDECLARED
    if have & want == {"string"} and without_null(target).get("format", "").startswith("date"):
        return 0.0 if without_null(source).get("format", "").startswith("date") else 2 * costs.TYPE_CHANGED
    if have & want:
        return 0.0 if can_feed(source, target) else None
    if have & _NUMERIC and want & _NUMERIC:
        return 0.0 if "number" in want else costs.TYPE_CHANGED
    return costs.TYPE_CHANGED if have & _NUMERIC and "string" in want else None


def _context(slot: Slot) -> set[str]:
    words = vocabulary(slot.tool)
    return (slot.described | words.name | words.description) - GENERIC


def _unrelated(slot: Slot) -> float:
    return costs.UNRELATED_IDENTIFIER if slot.identifier else costs.UNRELATED


def _field_cost(name: str, source: Tool, slot: Slot, cues: set[str]) -> float:
    have = set(stems(name))
    if have == slot.words - GENERIC or have == slot.words != {"id"}:
        return 0.0
    telling = have - GENERIC or vocabulary(source).name  # a bare `id` is the id of what the function finds
    if telling & slot.words:
        return costs.NAMED_ALIKE if is_identifier(name) == slot.identifier else costs.UNRELATED
    if is_identifier(name) != slot.identifier:
        return costs.UNRELATED if telling & (cues | _context(slot)) else _unrelated(slot) + costs.RELATED
    if telling & _context(slot):
        return costs.RELATED
    # The request may name a field only to say which thing it means.
    return (
        (costs.RELATED if slot.prose else costs.ANY_TEXT)
        if telling & cues and not slot.identifier
        else _unrelated(slot)
    )


def _result_cost(source: Tool, slot: Slot) -> float:
    words = vocabulary(source)
    # What a function takes in says nothing of what it gives.
    gives = (words.name | words.description | words.notes) - words.parameters
    if gives & slot.words:
        return costs.NAMED_ALIKE
    if slot.prose and not slot.identifier and kinds(source.returns) == {"string"}:
        return costs.ANY_TEXT
    if (gives if slot.identifier else gives & words.name) & _context(slot):
        return costs.RELATED
    return _unrelated(slot) if kinds(source.returns) else costs.UNRELATED  # it may have a field of any name
