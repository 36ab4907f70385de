"""Narrowing and adapting tools: by pattern, with a prefix, with fixed arguments."""

import inspect
import re
import sys
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cache
from types import FunctionType
from typing import Any

from easy_fnc.errors import ToolboxError, suggest
from easy_fnc.toolbox.arguments import convert_argument
from easy_fnc.toolbox.tool import Tool


def matching(tools: Collection[Tool], patterns: Iterable[str]) -> set[str]:
    """The names that match. A pattern that matches none is an error: a typo must not leave a tool on offer."""
    names, found = [tool.name for tool in tools], set[str]()
    for pattern in patterns:
        if not (matches := [name for name in names if fnmatchcase(name, pattern)]):
            raise ToolboxError(f"No function matches {pattern!r}. {suggest(pattern, names)}")
        found.update(matches)
    return found


def prefixed(tool: Tool, prefix: str) -> Tool:
    start = "_".join(re.findall(r"[^\W_]+", prefix))
    return replace(tool, name=f"{start}_{tool.name}") if start else tool


def distinct(groups: Mapping[str, list[Tool]], taken: Iterable[str] = ()) -> list[Tool]:
    """The tools of all groups. One whose name another has too gets its group's name in front."""
    uses = Counter([*taken, *(tool.name for tools in groups.values() for tool in tools)])
    return [prefixed(tool, group) if uses[tool.name] > 1 else tool for group, tools in groups.items() for tool in tools]


def bound(tools: Collection[Tool], values: Mapping[str, Any]) -> list[Tool]:
    known = {name: None for tool in tools for name in tool.properties}
    if unknown := next((name for name in values if name not in known), None):
        raise ToolboxError(f"No function has a parameter {unknown!r} to fix. {suggest(unknown, known)}")
    return [_bound(tool, values) for tool in tools]


def _bound(tool: Tool, values: Mapping[str, Any]) -> Tool:
    try:
        fixed = {name: convert_argument(tool, name, value) for name, value in values.items() if name in tool.properties}
    except ValueError as cause:
        raise ToolboxError(f"{tool.name}: the fixed {cause}. Give a value of its type.") from cause
    hidden = {name for name in values if tool.accepts(name)}
    if not hidden:
        return tool

    def validators(name: str) -> Callable[[Any], Any]:
        return _refuse if name in hidden else tool.validators(name)

    def with_fixed(function: Callable[[dict[str, Any]], Any] | None) -> Any:
        return function and (lambda params: function(params | fixed))

    parameters = tool.parameters | {
        "properties": {name: schema for name, schema in tool.properties.items() if name not in fixed},
        "required": [name for name in tool.required if name not in fixed],
    }
    calls = {"invoke": with_fixed(tool.invoke), "validate_all": with_fixed(tool.validate_all)}
    return replace(tool, parameters=parameters, validators=validators, **calls)


def _refuse(value: Any) -> Any:
    raise ValueError("it is fixed, and cannot be set")


def public_methods(owner: object) -> list[Any]:
    """In the order of their definition. No property is evaluated, and what a library's base class adds is left out."""
    kind = type(owner)
    own = [base for base in reversed(kind.__mro__) if base is kind or not _is_from_a_library(base)]
    names = dict.fromkeys(name for base in own for name in vars(base) if not name.startswith("_"))
    is_method = (staticmethod, classmethod, FunctionType, type(cache(_refuse)))
    return [getattr(owner, name) for name in names if isinstance(inspect.getattr_static(owner, name), is_method)]


def _is_from_a_library(kind: type) -> bool:
    return kind.__module__.partition(".")[0] in {*sys.stdlib_module_names, "pydantic", "sqlalchemy", "django"}
