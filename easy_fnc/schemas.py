"""Questions about JSON schemas. An empty schema means "anything"."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import unquote

from easy_fnc.errors import ToolboxError

Schema = dict[str, Any]

PYTHON_NAMES = {
    "string": "str",
    "integer": "int",
    "number": "float",
    "boolean": "bool",
    "array": "list",
    "object": "dict",
    "null": "None",
}
_JSON_NAMES = {python.lower(): name for name, python in PYTHON_NAMES.items()} | {"tuple": "array", "set": "array"}
_HOLDS_ONE = ("items", "additionalProperties", "not")
_HOLDS_MANY = ("anyOf", "oneOf", "allOf", "prefixItems")
_NOISE = ("title", "$defs", "definitions", "$schema", "$id", "discriminator", "nullable")
_MOST_NODES = 5_000


def normalize(schema: Any, root: Any = None) -> Schema:
    """Standard JSON schema with `$ref` inlined. A recursive or huge type is cut off as a plain object."""
    return _Normalizer(schema if root is None else root).visit(schema, ())


class _Normalizer:
    def __init__(self, root: Any) -> None:
        self.root, self.nodes = root, 0

    def visit(self, node: Any, within: tuple[str, ...]) -> Schema:
        if not isinstance(node, Mapping):
            return {}
        self.nodes += 1
        if isinstance(pointer := node.get("$ref"), str):
            if pointer in within or self.nodes > _MOST_NODES:
                return {"type": "object"}
            siblings = {key: value for key, value in node.items() if key != "$ref"}
            return self.visit({**follow(self.root, pointer), **siblings}, (*within, pointer))
        schema = {key: self._child(key, value, within) for key, value in node.items() if key not in _NOISE}
        for part in schema.pop("allOf", []):
            schema = _merge(part, schema)
        _respell(schema)
        return {"anyOf": [schema, {"type": "null"}]} if node.get("nullable") is True else schema

    def _child(self, key: str, value: Any, within: tuple[str, ...]) -> Any:
        if key in _HOLDS_ONE and not isinstance(value, bool):
            return self.visit(value, within)
        if key in _HOLDS_MANY and isinstance(value, list):
            return [self.visit(item, within) for item in value]
        if key == "properties" and isinstance(value, Mapping):
            return {str(name): self.visit(item, within) for name, item in value.items()}
        return value


def _merge(first: Schema, second: Schema) -> Schema:
    merged = first | second
    if "properties" in first and "properties" in second:
        merged["properties"] = first["properties"] | second["properties"]
    if "required" in first and "required" in second:
        merged["required"] = list(dict.fromkeys(first["required"] + second["required"]))
    return merged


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


def follow(root: Any, pointer: str) -> Mapping[str, Any]:
    if not pointer.startswith("#"):
        raise ToolboxError(f"The $ref {pointer!r} points outside its document. Bundle the files into one.")
    try:
        for part in pointer.split("/")[1:]:
            key = unquote(part).replace("~1", "/").replace("~0", "~")
            root = root[int(key) if isinstance(root, list) else key]
    except (LookupError, TypeError, ValueError):
        root = None
    if not isinstance(root, Mapping):
        raise ToolboxError(f"The $ref {pointer!r} points to nothing. Correct it, or add what it names.")
    return root


def from_type_name(name: str) -> Schema:
    """The schema of a name such as `list[str] | None`. An unknown name allows anything."""
    parts, depth = [""], 0
    for character in name.strip():
        depth += (character == "[") - (character == "]")
        if character == "|" and not depth:
            parts.append("")
        else:
            parts[-1] += character
    if len(parts) > 1:
        return {"anyOf": [from_type_name(part) for part in parts]}
    outer, _, inner = parts[0].removesuffix("]").partition("[")
    outer = outer.strip().lower()
    if outer == "optional":
        return from_type_name(f"{inner} | None")
    kind = outer if outer in PYTHON_NAMES else _JSON_NAMES.get(outer)
    if kind == "array" and inner and outer != "tuple":
        return {"type": kind, "items": from_type_name(inner)}
    return {"type": kind} if kind else {}


def branches(schema: Schema) -> list[Schema]:
    """The alternatives of a union, each with at most one `type`."""
    if options := schema.get("anyOf") or schema.get("oneOf"):
        shared = {key: value for key, value in schema.items() if key not in ("anyOf", "oneOf")}
        return [branch for option in options for branch in branches(_merge(shared, option))]
    if isinstance(schema.get("type"), list):
        return [schema | {"type": kind} for kind in schema["type"]]
    return [schema]


def without_null(schema: Schema) -> Schema:
    """`X` for `X | None`; any other schema as it is."""
    rest = [branch for branch in branches(schema) if branch.get("type") != "null"]
    return rest[0] if len(rest) == 1 else schema


def kind_of(value: Any) -> str:
    table = ((bool, "boolean"), (int, "integer"), (float, "number"), (str, "string"), (list, "array"), (dict, "object"))
    return "null" if value is None else next((kind for cls, kind in table if isinstance(value, cls)), "other")


def kinds(schema: Schema) -> set[str]:
    """The JSON types that a schema allows. Empty means any."""
    found: set[str] = set()
    for branch in branches(schema):
        if "type" in branch:
            found.add(branch["type"])
        elif values := choices(branch):
            found.update(map(kind_of, values))
        elif "properties" in branch:
            found.add("object")
        else:
            return set()
    return found


def choices(schema: Schema) -> list[Any]:
    """The allowed values, if the schema lists them."""
    listed = [b.get("enum") or ([b["const"]] if "const" in b else []) for b in branches(schema) if not _is_null(b)]
    return [value for values in listed for value in values] if all(listed) else []


def _is_null(schema: Schema) -> bool:
    return schema.get("type") == "null"


def fields(schema: Schema) -> dict[str, Schema]:
    properties: dict[str, Schema] = without_null(schema).get("properties", {})
    return properties


def item_schema(schema: Schema) -> Schema:
    items = without_null(schema).get("items")
    return items if isinstance(items, dict) else {}


def can_feed(source: Schema, target: Schema) -> bool:
    """Whether a value of `source` might convert to `target`. Only a certain mismatch is False."""
    have, want = kinds(source), kinds(target)
    if not have or not want or "string" in have:  # text may spell a number, a list or an object
        return True
    if have & {"integer", "number"} and want & {"integer", "number", "string"}:
        return True
    if have & want == {"array"}:
        return can_feed(item_schema(source), item_schema(target))
    return bool(have & want)


def type_name(schema: Schema) -> str:
    """The type as Python spells it."""
    if len(options := branches(schema)) > 1:
        return " | ".join(dict.fromkeys(map(type_name, options)))
    schema = options[0]
    if "prefixItems" in schema:
        return f"tuple[{', '.join(map(type_name, schema['prefixItems']))}]"
    if item_schema(schema):
        return f"list[{type_name(item_schema(schema))}]"
    if isinstance(values := schema.get("additionalProperties"), dict) and values and not fields(schema):
        return f"dict[str, {type_name(values)}]"
    return " | ".join(sorted(PYTHON_NAMES.get(kind, "Any") for kind in kinds(schema))) or "Any"
