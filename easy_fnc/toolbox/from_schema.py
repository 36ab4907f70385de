"""A tool that is described by JSON: an OpenAI tool, a bare function object or an EasyFNC entry."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any

from easy_fnc.errors import ToolboxError
from easy_fnc.schemas import Schema, from_type_name, normalize, without_null
from easy_fnc.toolbox.tool import Tool, safety
from easy_fnc.values import jsonable, shorten, to_json


def tool_from_schema(
    entry: Any,
    invoke: Callable[[dict[str, Any]], Any] | None = None,
    *,
    source: str = "a schema",
    changes: bool | None = None,
) -> Tool:
    """`changes` sets both `effects` and `confirm`; unset, they are inferred from the name."""
    from jsonschema import Draft202012Validator, SchemaError

    if isinstance(entry, Mapping) and isinstance(entry.get("function"), Mapping):
        entry = entry["function"]
    if not isinstance(entry, Mapping) or not isinstance(name := entry.get("name"), str) or not name:
        raise ToolboxError(f'A function schema needs a "name": {shorten(to_json(entry), 120)}')
    try:
        parameters = _parameters(entry)
        Draft202012Validator.check_schema(parameters)
        returns = _returns(entry.get("returns"), name)
    except (SchemaError, AttributeError, LookupError, TypeError, RecursionError) as cause:
        reason = cause.message if isinstance(cause, SchemaError) else "it has the wrong shape"
        raise ToolboxError(f"The schema of {name} in {source} is not valid JSON Schema: {reason}.") from cause

    @cache
    def validators(key: str) -> Callable[[Any], Any]:
        schema = parameters["properties"].get(key, parameters.get("additionalProperties", True))
        return partial(_validate, Draft202012Validator(schema))

    description = " ".join(str(entry.get("description") or "").split())
    marks = safety(name, changes, changes, description)
    return Tool(name, description, parameters, returns, invoke, validators, source, **marks)


def _parameters(entry: Mapping[str, Any]) -> Schema:
    written = entry.get("parameters") or {}
    if isinstance(written, list):
        written = _object_from_entries(written, entry.get("required", []))
    if not isinstance(written, Mapping):
        raise TypeError
    schema: Schema = {"type": "object", "properties": {}, "required": []} | normalize(written)
    schema["required"] = schema["required"] or []
    schema["properties"] = schema["properties"] | {k: {} for k in schema["required"] if k not in schema["properties"]}
    return schema


def _returns(written: Any, name: str) -> Schema:
    if not isinstance(written, list):
        return normalize(written)
    if len(written) == 1 and written[0].get("name", f"{name}_output") == f"{name}_output":
        return normalize(_from_entry(written[0]))
    return normalize(_object_from_entries(written, [])) if written else {}


def _object_from_entries(entries: list[Any], required: list[str]) -> Schema:
    return {"type": "object", "properties": {e["name"]: _from_entry(e) for e in entries}, "required": required}


def _from_entry(entry: Mapping[str, Any]) -> Schema:
    schema = from_type_name(entry.get("type", ""))
    schema |= {key: value for key, value in entry.items() if key not in ("name", "type", "fields", "required")}
    if "fields" in entry:
        holder = next(branch for branch in schema.get("anyOf", [schema]) if branch.get("type") != "null")
        while without_null(holder).get("type") == "array":
            holder = holder.setdefault("items", {})
        holder.update(_object_from_entries(entry["fields"], entry.get("required", [])))
    return schema


def _validate(validator: Any, value: Any) -> Any:
    plain = jsonable(value)
    if reasons := [": ".join([*map(str, e.path), shorten(e.message, 200)]) for e in validator.iter_errors(plain)][:5]:
        raise ValueError("; ".join(reasons))
    return plain
