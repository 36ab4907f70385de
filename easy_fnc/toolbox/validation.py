"""Checking a value against a schema, with references followed as far as the value goes."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

from jsonschema import Draft202012Validator, ValidationError, validators
from regress import Regex, RegressError

from easy_fnc.json_data.documents import LATER, Document
from easy_fnc.json_data.schemas import Schema
from easy_fnc.json_data.values import jsonable, shorten


def validate(document: Document, schema: Schema, value: Any) -> Any:
    """The value as JSON data. Raises a ValueError."""
    plain, checker = jsonable(value), _validator_class(document)(schema)
    if reasons := [": ".join([*map(str, e.path), shorten(e.message, 200)]) for e in checker.iter_errors(plain)][:5]:
        raise ValueError("; ".join(reasons))
    return plain


@lru_cache(maxsize=256)
def _validator_class(document: Document) -> Any:
    def later(validator: Any, node: Any, instance: Any, _: Schema) -> Iterator[ValidationError]:
        yield from validator.descend(instance, document.shallow(node))

    by_pattern = {"patternProperties": _pattern_properties, "additionalProperties": _additional_properties}
    keywords = {LATER: later, "pattern": _pattern, **by_pattern}
    return validators.extend(Draft202012Validator, keywords)  # type: ignore[no-untyped-call]


@lru_cache(maxsize=1_000)
def _regex(pattern: str) -> Regex | None:
    """Patterns are ECMAScript's. One that is not valid there is left to the tool's own server."""
    for flags in ("u", ""):
        with suppress(RegressError):
            return Regex(pattern, flags)
    return None


def _matches(pattern: str, text: str) -> bool:
    regex = _regex(pattern)
    return regex is None or regex.find(text) is not None


def _pattern(validator: Any, pattern: str, instance: Any, _: Schema) -> Iterator[ValidationError]:
    if isinstance(instance, str) and not _matches(pattern, instance):
        yield ValidationError(f"{instance!r} does not match {pattern!r}")


def _pattern_properties(validator: Any, patterns: Schema, instance: Any, _: Schema) -> Iterator[ValidationError]:
    for key, value in instance.items() if isinstance(instance, dict) else ():
        for pattern, schema in patterns.items():
            yield from validator.descend(value, schema, path=key) if _matches(pattern, key) else ()


def _additional_properties(validator: Any, allowed: Any, instance: Any, schema: Schema) -> Any:
    keys = instance if isinstance(instance, dict) else ()
    matched = [key for key in keys if any(_matches(pattern, key) for pattern in schema.get("patternProperties", ()))]
    listed = {"properties": [*schema.get("properties", ()), *matched]}
    return Draft202012Validator.VALIDATORS["additionalProperties"](validator, allowed, instance, listed)
