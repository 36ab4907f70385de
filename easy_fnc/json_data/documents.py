"""JSON schemas as documents hold them: with references, and in the spellings of older drafts."""

from collections import deque
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from easy_fnc.errors import ToolboxError
from easy_fnc.json_data.schemas import PYTHON_NAMES, Schema, from_type_name, merged

LATER = "x-later"  # the keyword that stands for a part which has not been resolved yet

_HOLDS_ONE = frozenset(
    [
        "items",
        "additionalProperties",
        "propertyNames",
        "contains",
        "not",
        "if",
        "then",
        "else",
        "unevaluatedItems",
        "unevaluatedProperties",
    ]
)
_HOLDS_NAMED = ("properties", "patternProperties", "dependentSchemas")
_UNIONS = ("anyOf", "oneOf")
_NOISE = frozenset(
    {"title", "$defs", "definitions", "$schema", "$id", "$anchor", "$dynamicRef", "discriminator", "nullable"}
)
_COMPOUND = frozenset({"properties", "items", "prefixItems", "additionalProperties", "allOf", *_UNIONS})


class Document:
    """Resolves within one document. Nothing is ever fetched."""

    def __init__(self, root: Any, is_request: bool = False) -> None:
        """With `is_request`, properties that are `readOnly` are left out."""
        self._root, self._is_request = root, is_request
        self._nodes = 0  # made so far
        self._targets: dict[str, Mapping[str, Any]] = {}

    @cached_property
    def _resolver(self) -> Any:
        from referencing import Registry
        from referencing.jsonschema import DRAFT202012

        return Registry().resolver_with_root(DRAFT202012.create_resource(self._root))

    def target(self, pointer: str) -> Mapping[str, Any]:
        if pointer not in self._targets:
            from referencing.exceptions import Unresolvable

            try:
                found = self._resolver.lookup(pointer).contents
            except (Unresolvable, LookupError, TypeError, ValueError, AttributeError):
                found = None
            if not isinstance(found, Mapping | bool):
                if pointer.startswith("#"):
                    raise ToolboxError(f"The $ref {pointer!r} points to nothing. Correct it, or add what it names.")
                raise ToolboxError(f"The $ref {pointer!r} points outside its document. Bundle the files into one.")
            self._targets[pointer] = found if isinstance(found, Mapping) else {}
        return self._targets[pointer]

    def shallow(self, node: Any) -> Schema:
        """Only the node itself is resolved. Each reference inside it becomes a LATER."""
        return self._resolved(node, frozenset(), [])

    def inlined(self, node: Any, room: int = 5_000) -> Schema:
        """Outer references first, for as long as there is room for more of them."""
        waiting: deque[Any] = deque()
        schema = self._resolved(node, frozenset(), waiting)
        while waiting:
            place, within = waiting.popleft()
            inner = place.pop(LATER)
            pointer = inner.get("$ref")
            target = self.target(pointer) if isinstance(pointer, str) else inner
            is_plain = not any(_COMPOUND & part.keys() for part in self._parts(inner))
            if (room > 0 and pointer not in within) or is_plain:
                before = self._nodes
                place.update(self._resolved(inner, within, waiting))
                room -= self._nodes - before
            elif target.get("type") in ("object", "array") and not target.get("nullable"):
                place["type"] = target["type"]
        return schema

    def _parts(self, node: Mapping[str, Any]) -> list[Mapping[str, Any]]:
        """What a reference, or each member of a union, stands for."""
        members = [member for key in (*_UNIONS, "allOf") for member in node.get(key, ())] or [node]
        return [self.target(m["$ref"]) if "$ref" in m else m for m in members if isinstance(m, Mapping)]

    def _resolved(self, node: Any, within: frozenset[str], waiting: Any) -> Schema:
        self._nodes += 1
        if not isinstance(node, Mapping):
            return {"not": {}} if node is False else {}
        if LATER in node:
            return self._resolved({**node[LATER], **_without(node, LATER)}, within, waiting)
        if isinstance(pointer := node.get("$ref"), str):
            if pointer in within:
                return {}
            return self._resolved({**self.target(pointer), **_without(node, "$ref")}, within | {pointer}, waiting)
        if isinstance(node.get("items"), list):  # a tuple, before draft 2020
            rest = {"items": node["additionalItems"]} if "additionalItems" in node else {}
            node = _without(node, "items", "additionalItems") | {"prefixItems": node["items"]} | rest
        node = self._sendable(node) if self._is_request else node
        schema = {key: self._child(key, value, within, waiting) for key, value in node.items() if key not in _NOISE}
        for part in schema.pop("allOf", []):
            schema = merged(part, schema)
        _respell(schema)
        return {"anyOf": [schema, {"type": "null"}]} if node.get("nullable") is True else schema

    def _child(self, key: str, value: Any, within: frozenset[str], waiting: Any) -> Any:
        def inner(node: Any) -> Schema:
            if not isinstance(node, Mapping) or not _refers(node):
                return self._resolved(node, within, waiting)
            waiting.append((place := {LATER: {**node.get(LATER, {}), **_without(node, LATER)}}, within))
            return place

        if key in _HOLDS_ONE and not isinstance(value, bool):
            return inner(value)
        if key in (*_UNIONS, "allOf") and isinstance(value, list):
            return [self._resolved(item, within, waiting) for item in value]
        if key == "prefixItems" and isinstance(value, list):
            return [inner(item) for item in value]
        if key in (*_HOLDS_NAMED, "dependencies") and isinstance(value, Mapping):
            return {str(name): item if isinstance(item, list) else inner(item) for name, item in value.items()}
        return value

    def _sendable(self, node: Mapping[str, Any]) -> Mapping[str, Any]:
        members = node.get("properties")
        members = members if isinstance(members, Mapping) else {}
        unsent = [
            name
            for name, member in members.items()
            if isinstance(member, Mapping) and any(part.get("readOnly") for part in (member, *self._parts(member)))
        ]
        if not unsent:
            return node
        required = [name for name in node.get("required") or [] if name not in unsent]
        return {**node, "properties": _without(members, *unsent), "required": required}


def _refers(node: Mapping[str, Any]) -> bool:
    options = (option for key in (*_UNIONS, "allOf") if isinstance(node.get(key), list) for option in node[key])
    return "$ref" in node or LATER in node or any(isinstance(option, Mapping) and _refers(option) for option in options)


def _without(node: Mapping[str, Any], *keys: str) -> Schema:
    return {key: value for key, value in node.items() if key not in keys}


def _respell(schema: Schema) -> None:
    """Python's type names, and the spellings of older drafts."""
    if isinstance(name := schema.get("type"), str) and name not in PYTHON_NAMES:
        del schema["type"]
        schema.update(from_type_name(name) | schema)
    if isinstance(schema.get("required"), bool):
        del schema["required"]
    for bound, exclusive in (("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum")):
        if isinstance(schema.get(exclusive), bool) and schema.pop(exclusive) and bound in schema:
            schema[exclusive] = schema.pop(bound)


def normalize(schema: Any, root: Any = None) -> Schema:
    """Standard JSON schema with `$ref` inlined. A recursive or huge type is cut off, and allows more there."""
    return Document(schema if root is None else root).inlined(schema)


def follow(root: Any, pointer: str) -> Any:
    return Document(root).target(pointer)
