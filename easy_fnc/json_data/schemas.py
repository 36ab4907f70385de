"""Questions about JSON schemas. An empty schema means "anything"."""

from collections.abc import Iterator
from typing import Any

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


def merged(first: Schema, second: Schema) -> Schema:
    both = first | second
    if "properties" in first and "properties" in second:
        both["properties"] = first["properties"] | second["properties"]
    if "required" in first and "required" in second:
        both["required"] = list(dict.fromkeys(first["required"] + second["required"]))
    return both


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
        return [branch for option in options for branch in branches(merged(shared, option))]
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


def members_of(schema: Schema, deepest: int = 4) -> Iterator[tuple[str, Schema]]:
    """The fields at every depth, each with its own schema or that of its items."""
    for name, member in fields(item_schema(schema) or schema).items() if deepest else ():
        yield name, item_schema(member) or member
        yield from members_of(member, deepest - 1)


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
