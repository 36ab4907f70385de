"""Annotations as pydantic validators and JSON schemas."""

import dataclasses
import sys
import types
import typing
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import typing_extensions
from pydantic import ConfigDict, TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode

from easy_fnc.json_data.documents import normalize
from easy_fnc.json_data.schemas import Schema


class _AnythingElse(GenerateJsonSchema):
    """A class that JSON cannot spell can still pass from one call to the next."""

    def handle_invalid_for_json_schema(self, schema: Any, error_info: str) -> Schema:
        return {}


class _AsResults(_AnythingElse):
    """A named tuple is shown and read by its fields, as any record is."""

    def named_tuple_schema(self, schema: Any) -> Schema:
        return self.kw_arguments_schema(schema["fields"], None)

    def arguments_schema(self, schema: Any) -> Schema:  # how older releases of pydantic hold one
        return self.kw_arguments_schema(schema["arguments_schema"], None)


def evaluate(annotation: Any, function: Callable[..., Any]) -> Any:
    """Resolve a postponed annotation. Raises NameError for a name that exists only for type checkers."""
    holder = types.SimpleNamespace(__annotations__={"value": annotation})
    return typing.get_type_hints(holder, getattr(function, "__globals__", {}), include_extras=True)["value"]


def adapter_for(annotation: Any) -> TypeAdapter[Any]:
    if sys.version_info < (3, 12):
        _admit_typed_dicts(annotation, set())
    # Inside a one-item tuple, because pydantic refuses a config beside a bare model or dataclass.
    wrapped: Any = types.GenericAlias(tuple, (annotation,))
    return TypeAdapter(wrapped, config=ConfigDict(arbitrary_types_allowed=True))


def schema_of(adapter: TypeAdapter[Any], mode: JsonSchemaMode = "validation") -> Schema:
    with warnings.catch_warnings(record=True):  # about defaults that JSON cannot spell
        generator = _AnythingElse if mode == "validation" else _AsResults
        whole = adapter.json_schema(schema_generator=generator, mode=mode, by_alias=mode == "validation")
    return normalize(whole["prefixItems"][0], whole)


def _admit_typed_dicts(annotation: Any, seen: set[int]) -> None:
    """Below Python 3.12 pydantic refuses typing.TypedDict, so point each one at a typing_extensions twin."""
    if id(annotation) in seen:
        return
    seen.add(id(annotation))
    inner = [*typing.get_args(annotation), *filter(None, [typing.get_origin(annotation)])]
    is_record = dataclasses.is_dataclass(annotation) or hasattr(annotation, "_fields")
    if isinstance(annotation, type) and (typing_extensions.is_typeddict(annotation) or is_record):
        with suppress(NameError):
            own_name = {annotation.__name__: annotation}
            hints = typing_extensions.get_type_hints(annotation, localns=own_name, include_extras=True)
            inner += hints.values()
            if typing.is_typeddict(annotation):
                _attach_twin(annotation, hints)
    for part in inner:
        _admit_typed_dicts(part, seen)


def _attach_twin(original: Any, hints: dict[str, Any]) -> None:
    required, optional = typing_extensions.Required, typing_extensions.NotRequired
    members = {
        name: hint
        if typing.get_origin(hint) in (required, optional)
        else (required if name in original.__required_keys__ else optional)[hint]
        for name, hint in hints.items()
    }
    make: Any = typing_extensions.TypedDict
    twin = make(original.__name__, members)
    twin.__doc__ = original.__doc__
    original.__get_pydantic_core_schema__ = classmethod(lambda _cls, _source, handler: handler.generate_schema(twin))
