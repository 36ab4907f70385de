"""The JSON schema that holds a one-reply plan to the functions.

It keeps to the keywords that llama.cpp's grammar converter honours. The check still has the last word.
"""

from easy_fnc.backends.schema_limits import fits_a_grammar
from easy_fnc.json_data.schemas import Schema, branches, choices, fields, item_schema
from easy_fnc.toolbox import Tool, Toolbox

_ANYTHING: Schema = {"type": ["string", "number", "boolean", "null", "array", "object"]}
_REFERENCE: Schema = {"$ref": "#/$defs/r"}
_DEEPEST = 2
_PROGRAM: Schema = {"type": "object", "properties": {"python": {"type": "string"}}, "required": ["python"]}


def plan_schema(toolbox: Toolbox, must_call: bool = False, or_else: Schema | None = None) -> Schema:
    """Where the whole schema would be too long, only the functions' names are held."""
    exact = {f"c{at}": _call({"const": tool.name}, _params(tool)) for at, tool in enumerate(toolbox)}
    for calls in (exact, {"c": _call({"enum": toolbox.names}, {"type": "object"})}):
        entries = {"anyOf": [{"$ref": f"#/$defs/{name}"} for name in (*calls, "p")]}
        listed = {"type": "array", "items": entries} | ({"minItems": 1} if must_call else {})
        plan = {
            "type": "object",
            "properties": {"thoughts": {"type": "string"}, "calls": listed},
            "required": ["thoughts", "calls"],
            "additionalProperties": False,
        }
        shared = {
            "r": {"type": "string", "pattern": "^[$][a-zA-Z_][a-zA-Z0-9_.* \\[\\]]*[$]$"},
            "o": {"type": "string", "pattern": "^[a-zA-Z_][a-zA-Z0-9_]*$"},
            "p": _PROGRAM | {"additionalProperties": False},
        }
        schema = ({"anyOf": [plan, or_else]} if or_else else plan) | {"$defs": shared | calls}
        if fits_a_grammar(schema):
            break
    return schema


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
