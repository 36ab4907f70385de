"""A tool that is described by JSON: an OpenAI tool, a bare function object or an EasyFNC entry."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from easy_fnc.errors import ToolboxError
from easy_fnc.json_data.documents import Document
from easy_fnc.json_data.schemas import Schema, branches, from_type_name, without_null
from easy_fnc.json_data.values import shorten, to_json
from easy_fnc.toolbox.tool import Tool, safety

_ROOM = 150  # for the parts of a schema that references bring in: a model has no use for more


def tool_from_schema(
    entry: Any,
    invoke: Callable[[dict[str, Any]], Any] | None = None,
    *,
    source: str = "a schema",
    changes: bool | None = None,
    document: Document | None = None,
) -> Tool:
    """`changes` sets both `effects` and `confirm`; unset, they are inferred. References point into `document`."""
    from jsonschema import Draft202012Validator, FormatChecker, SchemaError

    from easy_fnc.toolbox.validation import validate

    if isinstance(entry, Mapping) and isinstance(entry.get("function"), Mapping):
        entry = entry["function"]
    if not isinstance(entry, Mapping) or not isinstance(name := entry.get("name"), str) or not name:
        raise ToolboxError(f'A function schema needs a "name": {shorten(to_json(entry), 120)}')
    try:
        written = _written_parameters(entry)
        document = document or Document(written)
        exact = document.shallow(written)
        Draft202012Validator.check_schema(exact, format_checker=FormatChecker(()))
        parameters, checked = _flat(document.inlined(written, _ROOM)), _flat(exact)
        returns = _returns(entry.get("returns"), name)
    except (SchemaError, AttributeError, LookupError, TypeError, RecursionError) as cause:
        reason = cause.message if isinstance(cause, SchemaError) else "it has the wrong shape"
        raise ToolboxError(f"The schema of {name} in {source} is not valid JSON Schema: {reason}.") from cause

    def validators(key: str) -> Callable[[Any], Any]:
        return partial(validate, document, checked["properties"].get(key, checked.get("additionalProperties", True)))

    description = " ".join(str(entry.get("description") or "").split())
    marks = safety(name, changes, changes, description)
    together = partial(validate, document, exact) if exact.keys() & {"anyOf", "oneOf", "not", "if"} else None
    return Tool(name, description, parameters, returns, invoke, validators, source, validate_all=together, **marks)


def _written_parameters(entry: Mapping[str, Any]) -> Mapping[str, Any]:
    written = entry.get("parameters") or {}
    if isinstance(written, list):
        written = _object_from_entries(written, entry.get("required", []))
    if not isinstance(written, Mapping):
        raise TypeError
    return {key: value for key, value in written.items() if value is not None}


def _flat(schema: Schema) -> Schema:
    """One object. For a union it has every branch's properties, and requires those that all of them do."""
    options = [option for option in branches(schema) if option.get("type") != "null"] or [schema]
    spellings: dict[str, list[Schema]] = {}
    for option in options:
        for name, member in ({key: {} for key in option.get("required", [])} | option.get("properties", {})).items():
            spellings.setdefault(name, []).extend([] if member in spellings.get(name, []) else [member])
    order = dict.fromkeys([*(name for option in options for name in option.get("properties", {})), *spellings])
    properties = {name: {"anyOf": spellings[name]} if spellings[name][1:] else spellings[name][0] for name in order}
    required = [name for name in options[0].get("required", []) if all(name in o.get("required", []) for o in options)]
    rest = {key: value for key, value in schema.items() if key not in ("anyOf", "oneOf")}
    return (
        {"type": "object", "properties": {}, "required": []} | rest | {"properties": properties, "required": required}
    )


def _inlined(schema: Any) -> Schema:
    return Document(schema).inlined(schema, _ROOM)


def _returns(written: Any, name: str) -> Schema:
    if not isinstance(written, list):
        return _inlined(written)
    if len(written) == 1 and written[0].get("name", f"{name}_output") == f"{name}_output":
        return _inlined(_from_entry(written[0]))
    return _inlined(_object_from_entries(written, [])) if written else {}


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
