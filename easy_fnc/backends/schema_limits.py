"""What servers can do with a JSON schema."""

from collections.abc import Iterator, Mapping
from typing import Any

from easy_fnc.json_data.values import to_json

_LONGEST_GRAMMAR = 28_000  # Ollama cuts one at 32 KiB without saying so, and may then crash
_MOST_REPEATS = 2_000
_REPEAT_BOUNDS = ("minLength", "maxLength", "minItems", "maxItems")
_NOT_STRICT = {"allOf", "oneOf", "not", "if", "prefixItems", "patternProperties", "propertyNames"}


def _nodes(schema: Any, path: str = "") -> Iterator[tuple[str, Mapping[str, Any]]]:
    """Each schema inside one, with the name of its rule in llama.cpp's grammar, which repeats the whole path."""
    if not isinstance(schema, Mapping):
        return
    yield path, schema
    for key in ("properties", "$defs", "definitions"):
        for name, member in (schema.get(key) or {}).items():
            yield from _nodes(member, f"{path}-{name}" if key == "properties" else f"ref-defs-{name}")
    for key in ("anyOf", "oneOf", "allOf", "prefixItems"):
        for at, member in enumerate(schema.get(key) or []):
            yield from _nodes(member, f"{path}-{at}")
    for key in ("items", "additionalProperties"):
        yield from _nodes(schema.get(key), f"{path}-{key}")


def fits_a_grammar(schema: Mapping[str, Any]) -> bool:
    """By an estimate from above of the grammar's length."""
    size = 1_500  # the rules for strings, numbers and white space
    for path, node in _nodes(schema):
        if any(isinstance(node.get(bound), int) and node[bound] > _MOST_REPEATS for bound in _REPEAT_BOUNDS):
            return False
        literals = node.get("enum") or [
            node.get("const"),
            node.get("pattern"),
            node.get("minimum"),
            node.get("maximum"),
        ]
        size += 2 * len(path) + 60 + sum(len(to_json(to_json(value))) + 4 for value in literals if value is not None)
        size += 400 * ("minimum" in node or "maximum" in node or "format" in node)
        members = node.get("properties") or {}
        for name in members:
            is_optional = name not in node.get("required", ())
            # An optional key also has a rule for all that may follow it, and each is named several times.
            size += (8 if is_optional else 2) * (len(path) + len(name) + 12) + len(name) + 30
    return size <= _LONGEST_GRAMMAR


def is_strict(schema: Mapping[str, Any]) -> bool:
    """Whether OpenAI takes it with `strict`."""
    nodes = [node for _, node in _nodes(schema)]
    for node in nodes:
        types = node["type"] if isinstance(node.get("type"), list) else [node.get("type")]
        has_optional = {*node.get("required", ())} != {*node.get("properties", ())}
        is_closed = node.get("additionalProperties") is False and not has_optional
        if node.keys() & _NOT_STRICT or not node.keys() & {"type", "anyOf", "$ref", "enum", "const"}:
            return False
        if ("object" in types and not is_closed) or ("array" in types and "items" not in node):
            return False
    return (
        schema.get("type") == "object" and len(nodes) <= 5_000 and sum(len(n.get("enum", ())) for n in nodes) <= 1_000
    )
