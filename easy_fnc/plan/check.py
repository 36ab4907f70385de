"""The check that a whole plan passes before any of it runs."""

import re
import unicodedata
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from easy_fnc.errors import PlanError, suggest
from easy_fnc.limits import Limits, variable
from easy_fnc.plan.calls import Call
from easy_fnc.plan.maps import MapOverValues, rewrite_map
from easy_fnc.plan.references import IDENTIFIER, Reference, follow, references_in, split, substitute
from easy_fnc.schemas import Schema, can_feed, fields, item_schema, kind_of, kinds, type_name, without_null
from easy_fnc.toolbox import Tool, Toolbox
from easy_fnc.toolbox.arguments import convert_argument, means_default

_MOST_SUGGESTIONS = 20  # finding the nearest name is slow, and a plan this wrong needs no more hints


def check_plan(
    entries: Iterable[Call | Mapping[str, Any]], toolbox: Toolbox, earlier: Mapping[str, Any], limits: Limits
) -> list[Call]:
    """The calls, ready to run. Raises a PlanError with every problem. `earlier` holds outputs from before the plan."""
    if isinstance(entries, str | Mapping) or not isinstance(entries, Iterable):
        raise PlanError(["A plan is a list of calls. To read one from text, use parse_reply."])
    entries = list(entries)
    if len(entries) > limits.calls:
        raise PlanError([f"It has {len(entries):,} calls, over the limit of {limits.calls:,} ({variable('calls')})."])
    check = _Check(toolbox, earlier, limits)
    calls = [call for number, entry in enumerate(entries, 1) if (call := check.call(number, entry))]
    if check.problems:
        raise PlanError(check.problems)
    return calls


def _spelled_as(name: Any, known: Container[str]) -> Any:
    """Python joins a letter and its accent in an identifier, and some editors save them apart."""
    joined = unicodedata.normalize("NFC", name) if isinstance(name, str) else name
    return joined if joined in known and name not in known else name


class _Check:
    def __init__(self, toolbox: Toolbox, earlier: Mapping[str, Any], limits: Limits) -> None:
        self.toolbox, self.limits = toolbox, limits
        self.known = dict(earlier)
        self.types: dict[str, Schema] = {name: {} for name in earlier}
        self.problems: list[str] = []

    def call(self, number: int, entry: Call | Mapping[str, Any]) -> Call | None:
        try:
            call = entry if isinstance(entry, Call) else Call.from_dict(entry)
        except ValueError as error:
            self.problems.append(f"Call {number}: {error}.")
            return None
        label, returns, found = f"Call {number} ({call.name})", Schema(), list[str]()
        try:
            self._measure(call.params)
            call = rewrite_map(self._respelled(call), self.toolbox, self.types)
            if tool := self.toolbox.get(call.name):
                found += self._arguments(call, tool)
                returns = {"type": "array", "items": tool.returns} if self._is_map(call) else tool.returns
            else:
                found.append(f"there is no function {call.name!r}. {self._suggest(call.name, self.toolbox.names)}")
        except ValueError as error:
            found.append(str(error))
        if call.output:
            if not re.fullmatch(IDENTIFIER, call.output):
                found.append(f"the output name {call.output!r} must be letters, digits and underscores")
            self.types[call.output] = returns
            self.known.pop(call.output, None)
        self.problems += [f"{label}: {text.rstrip()}{'' if text.endswith(('.', '?')) else '.'}" for text in found]
        return call

    def _respelled(self, call: Call) -> Call:
        name = _spelled_as(call.name, self.toolbox)
        known = tool.properties if (tool := self.toolbox.get(name)) else {}
        return replace(call, name=name, params={_spelled_as(key, known): value for key, value in call.params.items()})

    def _measure(self, params: Any) -> None:
        level = [params]
        for _ in range(self.limits.depth):
            holders = (value.values() if isinstance(value, dict) else value for value in level)
            level = list(
                {id(v): v for values in holders for v in values if isinstance(v, dict | list | tuple)}.values()
            )
            if not level:
                return
        raise ValueError(f"its arguments are nested over {self.limits.depth} deep ({variable('depth')})")

    def _suggest(self, name: str, known: Iterable[str]) -> str:
        return suggest(name, known) if len(self.problems) < _MOST_SUGGESTIONS else "Correct the name."

    def _is_map(self, call: Call) -> bool:
        lists = {mapped for reference in references_in(call.params, self.types) if (mapped := reference.mapped)}
        if len(lists) + isinstance(call, MapOverValues) > 1:
            raise ValueError("a call can map over only one list. Split it into two calls")
        return bool(lists) or isinstance(call, MapOverValues)

    def _arguments(self, call: Call, tool: Tool) -> Iterator[str]:
        for name in tool.required:
            if name not in call.params:
                yield f"the argument {name!r} is missing. If nobody gave its value, ask the user"
        for count, (name, value) in enumerate(call.params.items()):
            if not tool.accepts(name):
                hint = self._suggest(str(name), tool.properties) if count < _MOST_SUGGESTIONS else ""
                yield f"there is no argument {name!r}. {hint}"
            elif isinstance(call, MapOverValues) and name == call.over:
                if len(value) > self.limits.map_items:
                    yield f"it maps over more than {self.limits.map_items:,} items ({variable('map_items')})"
                else:
                    yield from (problem for item in value for problem in self._value(tool, name, item))
            elif not means_default(tool, name, value):
                yield from self._value(tool, name, value)

    def _value(self, tool: Tool, name: str, value: Any) -> Iterator[str]:
        if any(references_in(value, self.types)):
            yield from (f"argument {name!r}: {text}" for text in self._shape(value, tool.properties.get(name, {})))
            return
        try:
            convert_argument(tool, name, substitute(value, (), str))
        except ValueError as error:
            yield str(error)

    def _shape(self, value: Any, wanted: Schema) -> Iterator[str]:
        """Problems in a value that cannot be validated yet, because it holds references."""
        plain, kind = without_null(wanted), "array" if isinstance(value, tuple) else kind_of(value)
        if isinstance(value, str):
            yield from self._text(value, wanted)
        elif kind != "other" and not can_feed({"type": kind}, wanted):
            yield f"{type_name(wanted)} is needed, not {type_name({'type': kind})}"
        elif kind == "array":
            yield from (problem for item in value for problem in self._shape(item, item_schema(plain)))
        elif kind == "object":
            yield from (f"the field {key!r} is missing" for key in plain.get("required", []) if key not in value)
            yield from (p for key, item in value.items() for p in self._shape(item, fields(plain).get(key, {})))

    def _text(self, text: str, wanted: Schema) -> Iterator[str]:
        pieces = split(text, self.types)
        for reference in pieces:
            if not isinstance(reference, Reference):
                continue
            try:
                have = self._type_of(reference)
            except ValueError as error:
                yield str(error)
                continue
            if len(pieces) == 1 and not can_feed(have, wanted):
                hint = ""
                if "array" in kinds(have):
                    hint = f". To call once per item, write {Reference(reference.name, (*reference.path, None))}"
                elif names := list(fields(have)):
                    hint = f". Take one of its fields: {', '.join(names)}"
                yield f"{reference} is {type_name(have)}, but {type_name(wanted)} is needed{hint}"

    def _type_of(self, reference: Reference) -> Schema:
        if reference.name not in self.types:
            raise ValueError(
                f"no earlier call has the output {reference.name!r}. {self._suggest(reference.name, self.types)} "
                f"For the plain text, write ${reference}$"
            )
        if reference.path.count(None) > 1:
            raise ValueError(f"{reference} maps twice. Split it into two calls")
        if reference.name in self.known:
            kind = kind_of(follow(reference.mapped or reference, self.known))
            return {} if reference.mapped or kind in ("other", "null") else {"type": kind}
        schema = self.types[reference.name]
        for part in reference.path:
            schema = self._part(reference, without_null(schema), part)
        return schema

    def _part(self, reference: Reference, schema: Schema, part: str | int | None) -> Schema:
        have, members = kinds(schema), fields(schema)
        if not have or len(have) > 1 or "prefixItems" in schema:
            return {}
        if have == {"array"} and (not isinstance(part, str) or part.isdigit()):
            return item_schema(schema)
        if have != {"object"} or part is None:
            raise ValueError(
                f"{reference} cannot take {'[*]' if part is None else repr(part)} from {type_name(schema)}"
            )
        if members and str(part) not in members and not schema.get("additionalProperties"):
            raise ValueError(f"{reference} has no field {part!r}. {self._suggest(str(part), members)}")
        values = schema.get("additionalProperties")
        return members.get(str(part), values if isinstance(values, dict) else {})
