"""A tool as models and other programs see it."""

import copy
from collections import deque
from itertools import islice
from typing import Any

from easy_fnc.json_data.schemas import Schema, choices, fields, item_schema, type_name, without_null
from easy_fnc.toolbox.tool import Tool

_MOST_FIELDS = 40


def openai_tool(tool: Tool) -> dict[str, Any]:
    function = {"name": tool.name, "description": tool.description, "parameters": copy.deepcopy(tool.parameters)}
    return {"type": "function", "function": function}


def easyfnc_entry(tool: Tool) -> dict[str, Any]:
    return {
        "name": tool.name,
        "description": tool.description,
        "parameters": [_entry(name, schema) for name, schema in tool.properties.items()],
        "required": list(tool.required),
        "returns": [_entry(f"{tool.name}_output", abridged(tool.returns), with_required=False)],
    }


def _entry(name: str, schema: Schema, with_required: bool = True) -> dict[str, Any]:
    entry: dict[str, Any] = {"name": name, "type": type_name(schema)}
    plain = without_null(schema)
    entry |= {key: plain[key] for key in ("description", "format", "minimum", "maximum") if key in plain}
    if allowed := choices(schema):
        entry["enum"] = allowed
    if "default" in schema:
        entry["default"] = schema["default"]
    if allowed := choices(item_schema(plain)):
        entry["items"] = {"enum": allowed}
    while item_schema(plain):
        plain = without_null(item_schema(plain))
    if members := fields(plain):
        entry["fields"] = [_entry(key, member, with_required) for key, member in members.items()]
        if with_required and plain.get("required"):
            entry["required"] = list(plain["required"])
    return entry


def abridged(schema: Schema) -> Schema:
    """A result's schema as far as it is worth its room in a prompt: the outer fields first."""
    short = dict(schema)
    room, waiting = _MOST_FIELDS, deque([short])
    while waiting:
        node = waiting.popleft()
        if members := node.get("properties"):
            kept = {name: dict(member) for name, member in islice(members.items(), room)}
            room -= len(kept)
            waiting += kept.values()
            node["properties"] = kept
            if len(kept) < len(members):
                node["description"] = (
                    f"{node.get('description', '')} ({len(members) - len(kept):,} fields not shown)".strip()
                )
        if isinstance(node.get("items"), dict):
            node["items"] = dict(node["items"])
            waiting.append(node["items"])
        for key in {"anyOf", "oneOf"} & node.keys():
            node[key] = [dict(option) for option in node[key]]
            waiting += node[key]
    return short


def schema_text(schema: Schema, descriptions: bool = True) -> str:
    """The names, allowed values and descriptions inside a schema."""
    parts = [str(value) for value in choices(schema)]
    parts += [str(schema.get("description", ""))] if descriptions else []
    parts += [f"{name} {schema_text(member, descriptions)}" for name, member in fields(schema).items()]
    return " ".join([*parts, schema_text(item_schema(schema), descriptions) if item_schema(schema) else ""])


def tool_text(tool: Tool) -> str:
    return " ".join([tool.name, tool.name, tool.description, schema_text(tool.parameters), schema_text(tool.returns)])
