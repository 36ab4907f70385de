"""The check that a whole plan passes before any of it runs."""

import ast
import re
import unicodedata
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from easy_fnc.errors import PlanError, suggest
from easy_fnc.json_data.schemas import Schema, can_feed, fields, item_schema, kind_of, kinds, type_name, without_null
from easy_fnc.json_data.values import shorten
from easy_fnc.limits import Limits, variable
from easy_fnc.plan.calls import Call
from easy_fnc.plan.entries import Append, Computed, For, If, Leave, Value, outputs_in, read_entry, walk
from easy_fnc.plan.expressions import Unsupported, expression
from easy_fnc.plan.inference import infer, part_of
from easy_fnc.plan.maps import MapOverValues, rewrite_map
from easy_fnc.plan.references import IDENTIFIER, Reference, follow, references_in, split, substitute
from easy_fnc.toolbox import Tool, Toolbox
from easy_fnc.toolbox.arguments import convert_argument, means_default

_MOST_SUGGESTIONS = 20  # finding the nearest name is slow, and a plan this wrong needs no more hints


def check_plan(
    entries: Iterable[Call | Mapping[str, Any]], toolbox: Toolbox, earlier: Mapping[str, Any], limits: Limits
) -> list[Call]:
    """The calls, ready to run. Raises a PlanError with every problem. `earlier` holds outputs from before the plan."""
    if isinstance(entries, Mapping) and entries.get("version") in (1, 2):  # a plan file, as json.load gives it
        entries = entries.get("calls", "")
    if isinstance(entries, str | Mapping) or not isinstance(entries, Iterable):
        raise PlanError(["A plan is a list of calls. To read one from text, use parse_reply."])
    entries = list(entries)
    check = _Check(toolbox, earlier, limits)
    check.count(len(entries))
    calls = check.block(entries)
    check.count(sum(1 for _ in walk(calls)))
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
        self._number = self._loops = 0
        self._own_lists: set[str] = set()  # the only ones that may be appended to

    def count(self, entries: int) -> None:
        if entries > (most := self.limits.calls):
            raise PlanError([f"It has {entries:,} calls, over the limit of {most:,} ({variable('calls')})."])

    def block(self, entries: Iterable[Call | Mapping[str, Any]]) -> list[Call]:
        checked = []
        for written in entries:
            self._number += 1
            try:
                entry = read_entry(written)
            except ValueError as error:
                self.problems.append(f"Call {self._number}: {error}.")
                continue
            checked.append(self._computed(entry) if isinstance(entry, Computed) else self._call(self._number, entry))
        return checked

    def _computed(self, entry: Computed) -> Call:
        label, found = f"Entry {self._number} ({shorten(entry.source, 60)})", list[str]()
        have: Schema = {}
        try:
            parsed = expression(entry.source)
            for name in sorted(parsed.names - self.types.keys()):
                found.append(f"nothing defines {name!r}. {self._suggest(name, self.types)}")
            have = infer(parsed.tree, self.types)
        except (Unsupported, ValueError) as error:
            found.append(str(error))
        if isinstance(entry, Leave) and not self._loops:
            found.append("it is outside any loop")
        elif isinstance(entry, Append) and entry.output not in self._own_lists:
            found.append(f"only a list that the plan began with {entry.output} = [] can be appended to")
        elif isinstance(entry, Value) and entry.output:
            found += self._define(entry.output, have)
            if not found and isinstance(parsed.tree, ast.List):
                self._own_lists.add(entry.output)
        self._report(label, found)
        if isinstance(entry, For):
            return self._loop(entry, label, item_schema(have))
        if isinstance(entry, If):
            then = self._branch(entry.then)
            return replace(entry, then=then, otherwise=self._branch(entry.otherwise))
        return entry

    def _branch(self, entries: Iterable[Call]) -> tuple[Call, ...]:
        """A block that may not run: what it sets is afterwards of either type."""
        before, own = dict(self.types), set(self._own_lists)
        checked = tuple(self.block(entries))
        self.types |= {
            name: {} for name in outputs_in(checked) if before.get(name, self.types.get(name)) != self.types.get(name)
        }
        self._own_lists &= own | (self.types.keys() - before.keys())
        return checked

    def _loop(self, entry: For, label: str, item: Schema) -> For:
        # An earlier pass through the loop may have set these anew.
        for name in {e.output for e in walk(entry.body) if e.output and not isinstance(e, Append)} & self.types.keys():
            self._define(name, {})
        self._report(label, self._define(entry.output or "", item))
        self._loops += 1
        checked = replace(entry, body=self._branch(entry.body))
        self._loops -= 1
        return checked

    def _define(self, name: str, schema: Schema) -> list[str]:
        self.types[name] = schema
        self.known.pop(name, None)
        self._own_lists.discard(name)
        valid = re.fullmatch(IDENTIFIER, name)
        return [] if valid else [f"the output name {name!r} must be letters, digits and underscores"]

    def _report(self, label: str, found: list[str]) -> None:
        self.problems += [f"{label}: {text.rstrip()}{'' if text.endswith(('.', '?')) else '.'}" for text in found]

    def _call(self, number: int, call: Call) -> Call:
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
        self._report(label, found + (self._define(call.output, returns) if call.output else []))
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
            schema = part_of(str(reference), schema, part)
        return schema
