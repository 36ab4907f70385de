"""A Python function as a tool."""

import inspect
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from inspect import Parameter
from types import MethodType
from typing import Annotated, Any

from pydantic import TypeAdapter, ValidationError
from pydantic.fields import FieldInfo

from easy_fnc.errors import ToolboxError
from easy_fnc.json_data.schemas import Schema, kind_of
from easy_fnc.json_data.values import jsonable
from easy_fnc.toolbox.annotations import adapter_for, evaluate, schema_of
from easy_fnc.toolbox.descriptions import describe
from easy_fnc.toolbox.printing import as_printed
from easy_fnc.toolbox.source_effects import read_source_of
from easy_fnc.toolbox.tool import OPTIONS_ATTRIBUTE, Tool, safety

_EXTRA = "**"
_MOST_LAYERS = 32
_SERIALISING = ("dumps", "dump_json", "to_json", "to_markdown", "tabulate", "to_csv", "to_string", "writerows")


def tool_from_function(function: Callable[..., Any]) -> Tool:
    inner, bound, options = _unwrap(function)
    name = options.get("name") or getattr(function, "__name__", None) or getattr(inner, "__name__", "")
    if name == "__call__":
        name = type(function).__name__
    if not name or name == "<lambda>":
        raise ToolboxError(f"{function!r} has no name. Use def, or tool(name=...)(function).")
    try:
        return _build(function, inner, name, bound, options)
    except Exception as cause:  # annotations are the user's code, and can fail in any way
        reason = str(cause).partition("\n")[0]
        raise ToolboxError(
            f"Cannot describe {name} ({_place(inner)}): {reason}. Simplify its annotations, "
            "or start its name with an underscore if it is not a tool."
        ) from cause


def _unwrap(function: Any) -> tuple[Any, set[str], dict[str, Any]]:
    """The function behind partials and decorators, the keywords that they fix, and its @tool options."""
    bound: set[str] = set()
    layers = [function]
    while len(layers) < _MOST_LAYERS and (inner := _wrapped(layers[-1])) is not None:
        bound |= layers[-1].keywords.keys() if isinstance(layers[-1], partial) else set()
        layers.append(inner)
    options: dict[str, Any] = {}
    for layer in reversed(layers):
        options |= getattr(layer, OPTIONS_ATTRIBUTE, {})
    if "confirm" not in options and _encloses_confirm(layers[-1], _MOST_LAYERS):
        options["confirm"] = True
    function = layers[-1]
    return function, bound, options


def _wrapped(function: Any) -> Any:
    if isinstance(function, partial):
        return function.func
    if hasattr(function, "__wrapped__"):
        inner = function.__wrapped__
        return MethodType(inner, function.__self__) if inspect.ismethod(function) else inner
    return None if inspect.isroutine(function) or inspect.isclass(function) else function.__call__


def _encloses_confirm(function: Any, depth: int) -> bool:
    """A decorator without functools.wraps keeps the marked function only in its closure, and a class in a field."""
    held = [*getattr(getattr(function, "__self__", None), "__dict__", {}).values()] * (function.__name__ == "__call__")
    for cell in getattr(function, "__closure__", None) or ():
        with suppress(ValueError):  # not assigned yet
            held.append(cell.cell_contents)
    return any(
        getattr(inner, OPTIONS_ATTRIBUTE, {}).get("confirm") or (depth and _encloses_confirm(inner, depth // 2))
        for inner in held
        if inspect.isroutine(inner)
    )


def _place(function: Any) -> str:
    code = getattr(function, "__code__", None)
    return f"{code.co_filename}, line {code.co_firstlineno}" if code else repr(function)


def _build(function: Callable[..., Any], inner: Any, name: str, bound: set[str], options: dict[str, Any]) -> Tool:
    signature, said = inspect.signature(function), describe(inner)
    parameters: Schema = {"type": "object", "properties": {}, "required": []}
    adapters: dict[str, TypeAdapter[Any]] = {}
    defaults: dict[str, FieldInfo] = {}
    for parameter in signature.parameters.values():
        if parameter.kind is Parameter.VAR_POSITIONAL or parameter.name in bound:
            continue
        annotation, default = _annotation(parameter.annotation, inner), parameter.default
        if isinstance(default, FieldInfo):
            annotation, defaults[parameter.name] = Annotated[annotation, default], default
            default = Parameter.empty if default.is_required() else default.get_default(call_default_factory=True)
        adapter = adapter_for(annotation)
        if parameter.kind is Parameter.VAR_KEYWORD:
            adapters[_EXTRA], parameters["additionalProperties"] = adapter, schema_of(adapter) or True
            continue
        adapters[parameter.name] = adapter
        schema = parameters["properties"][parameter.name] = schema_of(adapter)
        if description := said.parameters.get(parameter.name) or _annotated_text(annotation):
            schema["description"] = description
        if default is Parameter.empty:
            parameters["required"].append(parameter.name)
        elif kind_of(default) != "other" or schema.keys() - {"description"}:
            schema["default"] = jsonable(default)
    returns = _returns(signature.return_annotation, inner) | ({"description": said.returns} if said.returns else {})
    judged = safety(name, options.get("effects"), options.get("confirm"), said.summary, inner)
    invoke = partial(_invoke, function, signature, defaults)
    if not judged["effects"] and _only_prints(inner):
        invoke, returns = partial(as_printed, invoke), {}
    return Tool(
        name=name,
        description=said.summary,
        parameters=parameters,
        returns=returns,
        invoke=invoke,
        validators=lambda key: partial(_validate, None if key in bound else adapters.get(key) or adapters[_EXTRA]),
        source=_place(inner),
        parallel=options.get("parallel", False),
        timeout=options.get("timeout"),
        thread=threading.get_ident(),
        **judged,
    )


def _only_prints(function: Any) -> bool:
    source = read_source_of(function)
    return source.returns_nothing and "print" in source.does and not inspect.iscoroutinefunction(function)


def _annotation(written: Any, function: Any) -> Any:
    try:
        return Any if written is Parameter.empty else evaluate(written, function)
    except NameError:  # imported only for type checkers
        return Any


def _annotated_text(annotation: Any) -> str:
    return next((note for note in getattr(annotation, "__metadata__", ()) if isinstance(note, str)), "")


def _returns(written: Any, function: Any) -> Schema:
    try:
        schema = schema_of(adapter_for(_annotation(written, function)), "serialization")
    except Exception:  # results are not validated, so an odd return type only hides its fields
        return {}
    return {} if schema.get("type") == "string" and _writes_rows(function) else schema


def _writes_rows(function: Any, depth: int = 2) -> bool:
    """Whether it or a helper serialises something or joins lines, so that its text may hold records."""
    if not (code := getattr(function, "__code__", None)):
        return False
    helpers = (function.__globals__.get(name) for name in code.co_names if depth)
    joins_lines = "join" in code.co_names and "\n" in code.co_consts
    serialises = any(name.endswith(_SERIALISING) for name in code.co_names)
    return joins_lines or serialises or any(_writes_rows(helper, depth - 1) for helper in helpers)


def _validate(adapter: TypeAdapter[Any] | None, value: Any) -> Any:
    if adapter is None:
        raise ValueError("it is fixed, and cannot be set")
    try:
        return adapter.validate_python((value,))[0]
    except ValidationError as error:
        reasons = [": ".join([*map(str, e["loc"][1:]), e["msg"]]) for e in error.errors()[:5]]
        raise ValueError("; ".join(reasons)) from None


def _invoke(
    function: Callable[..., Any], signature: inspect.Signature, defaults: dict[str, FieldInfo], params: dict[str, Any]
) -> Any:
    keywords = {k: f.get_default(call_default_factory=True) for k, f in defaults.items() if k not in params} | params
    positional = [p for p in signature.parameters.values() if p.kind is Parameter.POSITIONAL_ONLY]
    leading = [keywords.pop(parameter.name, parameter.default) for parameter in positional]
    return function(*leading, **keywords)
