"""The JSON schema that holds a one-reply plan to the functions.

It keeps to the keywords that llama.cpp's grammar converter honours. The check still has the last word.
"""

from easy_fnc.schemas import Schema, branches, choices, fields, item_schema
from easy_fnc.toolbox import Tool, Toolbox
from easy_fnc.values import to_json

_ANYTHING: Schema = {"type": ["string", "number", "boolean", "null", "array", "object"]}
_REFERENCE: Schema = {"$ref": "#/$defs/r"}
_DEEPEST = 2
# Ollama cuts a long grammar without saying so, and may then crash. Past this size only the names are held.
_LARGEST = 6_000


def plan_schema(toolbox: Toolbox, must_call: bool = False) -> Schema:
    calls = {f"c{at}": _call({"const": tool.name}, _params(tool)) for at, tool in enumerate(toolbox)}
    if len(to_json(calls)) > _LARGEST:
        calls = {"c": _call({"enum": toolbox.names}, {"type": "object"})}
    listed = {"type": "array", "items": {"anyOf": [{"$ref": f"#/$defs/{name}"} for name in calls]}}
    return {
        "type": "object",
        "properties": {"thoughts": {"type": "string"}, "calls": listed | ({"minItems": 1} if must_call else {})},
        "required": ["thoughts", "calls"],
        "additionalProperties": False,
        "$defs": {
            "r": {"type": "string", "pattern": "^[$][a-zA-Z_][a-zA-Z0-9_.* \\[\\]]*[$]$"},
            "o": {"type": "string", "pattern": "^[a-zA-Z_][a-zA-Z0-9_]*$"},
            **calls,
        },
    }


def _call(name: Schema, params: Schema) -> Schema:
    properties = {"name": name, "params": params, "output": {"$ref": "#/$defs/o"}}
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def _params(tool: Tool) -> Schema:
    return _object(tool.parameters, 0)


def _object(schema: Schema, depth: int) -> Schema:
    return {
        "type": "object",
        "properties": {name: value_schema(member, depth) for name, member in fields(schema).items()},
        "required": schema.get("required", []),
        "additionalProperties": bool(schema.get("additionalProperties")),
    }


def value_schema(schema: Schema, depth: int = 0) -> Schema:
    """A value of this type, or a reference."""
    options = [_literal(branch, depth) for branch in branches(schema)]
    if _ANYTHING in options:
        return _ANYTHING
    if {"type": "string"} not in options:
        options.append(_REFERENCE)
    return options[0] if len(options) == 1 else {"anyOf": options}


def _literal(schema: Schema, depth: int) -> Schema:
    if allowed := choices(schema):
        return {"enum": allowed}
    if depth < _DEEPEST and fields(schema):
        return _object(schema, depth + 1)
    if depth < _DEEPEST and item_schema(schema):
        return {"type": "array", "items": value_schema(item_schema(schema), depth + 1)}
    return {"type": schema["type"]} if "type" in schema else _ANYTHING
