"""Converting arguments by the signature, and never by guessing."""

import json
import os
import re
from collections.abc import Mapping
from datetime import date, time
from decimal import Decimal
from enum import Enum
from typing import Any
from uuid import UUID

from easy_fnc.json_data.remnant import remnant_in
from easy_fnc.json_data.schemas import Schema, branches, fields, item_schema, kind_of, kinds, without_null
from easy_fnc.json_data.values import declared_fields, jsonable, rows_of, shorten, to_json, unboxed
from easy_fnc.toolbox.tool import Tool

_NUMBER = re.compile(r"\s*[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,2})?\s*")


def convert_argument(tool: Tool, name: str, value: Any) -> Any:
    """The value that the function gets. A ValueError names the argument and what is wrong with it."""
    schema = tool.properties.get(name, tool.parameters.get("additionalProperties"))
    schema = schema if isinstance(schema, dict) else {}
    try:
        converted = tool.validators(name)(_prepare(unboxed(_own_field(name, value, schema)), schema))
        if (remnant := remnant_in(converted)) is not None:
            raise ValueError(remnant.loss)
        return converted
    except Exception as error:  # a user's own validator may raise anything
        raise ValueError(f"argument {name!r} cannot be {shorten(to_json(value), 80)} ({error})") from None


def means_default(tool: Tool, name: str, value: Any) -> bool:
    """Null for an optional parameter stands for its default. Where it has none and takes null, null is sent."""
    if value is not None or name not in tool.properties or name in tool.required:
        return False
    return "default" in tool.properties[name] or "null" not in kinds(tool.properties[name])


def convert_arguments(tool: Tool, params: Mapping[str, Any]) -> dict[str, Any]:
    given = {k: convert_argument(tool, k, value) for k, value in params.items() if not means_default(tool, k, value)}
    if tool.validate_all:
        try:
            tool.validate_all(given)
        except ValueError as error:
            raise ValueError(f"these arguments do not go together ({error})") from None
    return given


def _own_field(name: str, value: Any, schema: Schema) -> Any:
    """Of a record that stands where a text or a number belongs, the field that has the parameter's very name."""
    is_plain = kinds(schema) and not kinds(schema) & {"object", "array"}
    return members[name] if is_plain and name in (members := declared_fields(value) or {}) else value


def _prepare(value: Any, schema: Schema) -> Any:
    """The conversions that pydantic and jsonschema would refuse, and the one that pydantic would wrongly allow."""
    wanted, kind = kinds(schema), kind_of(value)
    if not wanted:
        return value
    if kind not in wanted and not (kind == "integer" and "number" in wanted):
        value = _convert(value, kind, wanted, schema)
    kind = kind_of(value)
    matching = [branch for branch in branches(schema) if branch.get("type", "object") == kind]
    if kind in ("array", "object") and len(matching) == 1:
        return _prepare_inside(value, matching[0])
    return value


def _convert(value: Any, kind: str, wanted: set[str], schema: Schema) -> Any:
    if kind == "boolean" and wanted & {"integer", "number"}:
        raise ValueError("a boolean is not a number")
    if kind == "number" and "integer" in wanted and value.is_integer():
        return int(value)
    if kind in ("integer", "number") and "string" in wanted:
        # pydantic would take a year for seconds since 1970.
        if without_null(schema).get("format") in ("date", "date-time"):
            raise ValueError("write a date as text, such as 2030-01-31")
        return str(jsonable(value))
    if kind == "string":
        return _from_text(value, wanted)
    if "string" in wanted and not isinstance(value, bytes | bytearray) and _reads_as_text(value):
        return jsonable(value)
    if "array" in wanted and (rows := rows_of(value)) is not value:
        return rows
    if "object" in wanted and not fields(schema):
        return value if (members := declared_fields(value)) is None else dict(members)
    return value


def _reads_as_text(value: Any) -> bool:
    """A path, a date, or an id that is an object."""
    is_known = isinstance(value, os.PathLike | Enum | date | time | UUID | Decimal)
    return is_known or (isinstance(shown := jsonable(value), str) and not shown.startswith("<"))


def _from_text(text: str, wanted: set[str]) -> Any:
    if wanted & {"integer", "number"} and _NUMBER.fullmatch(text):
        number = Decimal(text)
        return int(number) if "integer" in wanted and number == number.to_integral_value() else float(number)
    if "boolean" in wanted and text.strip().lower() in ("true", "false"):
        return text.strip().lower() == "true"
    if wanted & {"array", "object"} and text.lstrip()[:1] in ("[", "{"):
        try:
            return json.loads(text)
        except ValueError:
            raise ValueError("it is text, and not valid JSON") from None
    return text


def _prepare_inside(value: Any, schema: Schema) -> Any:
    if isinstance(value, list):
        leading, rest = schema.get("prefixItems", []), item_schema(schema)
        return [_prepare(item, leading[at] if at < len(leading) else rest) for at, item in enumerate(value)]
    known, extra = fields(schema), schema.get("additionalProperties")
    return {k: _prepare(item, known.get(k, extra if isinstance(extra, dict) else {})) for k, item in value.items()}
