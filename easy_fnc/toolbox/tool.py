"""A tool: something that a plan can call."""

import inspect
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeVar, overload

from easy_fnc.errors import ToolboxError
from easy_fnc.json_data.schemas import Schema
from easy_fnc.toolbox.effects import Verdict, destroys, judge
from easy_fnc.toolbox.names import split_name

__all__ = ["OPTIONS_ATTRIBUTE", "Tool", "infer_safety", "safety", "split_name", "tool"]

F = TypeVar("F", bound=Callable[..., Any])

OPTIONS_ATTRIBUTE = "__easy_fnc__"


@dataclass(frozen=True, eq=False)
class Tool:
    name: str
    description: str
    parameters: Schema  # an object schema, references inlined
    returns: Schema
    invoke: Callable[[dict[str, Any]], Any] | None  # None for a tool known only by its schema
    validators: Callable[[str], Callable[[Any], Any]] = field(repr=False)  # by parameter; they raise ValueError
    source: str = ""
    effects: bool = False
    confirm: bool = False
    parallel: bool = False
    timeout: float | None = None
    thread: int | None = None  # where the function was loaded
    verdict: Verdict | None = None  # why `effects` is as it is
    validate_all: Callable[[dict[str, Any]], Any] | None = field(
        default=None, repr=False
    )  # for rules across parameters

    @staticmethod
    def from_schema(schema: Mapping[str, Any], function: Callable[..., Any], effects: bool | None = None) -> "Tool":
        """An OpenAI tool, a bare function object or an EasyFNC entry, with your own implementation.

        `function` gets the checked arguments by keyword. Unless `effects` says, they are inferred as for any function.
        """
        from easy_fnc.toolbox.from_schema import tool_from_schema

        if not callable(function):
            raise ToolboxError(f"{function!r} is not a function. Pass the function itself, without brackets.")
        made = tool_from_schema(schema, lambda params: function(**params))
        marks = {"effects": None, "confirm": None} | getattr(function, OPTIONS_ATTRIBUTE, {})
        source = function if inspect.isfunction(function) and function.__name__ != "<lambda>" else None
        judged = safety(
            made.name, marks["effects"] if effects is None else effects, marks["confirm"], made.description, source
        )
        return replace(made, thread=threading.get_ident(), **judged)

    @property
    def properties(self) -> dict[str, Schema]:
        properties: dict[str, Schema] = self.parameters["properties"]
        return properties

    @property
    def required(self) -> list[str]:
        required: list[str] = self.parameters["required"]
        return required

    @property
    def only_reads(self) -> bool:
        """Whether it has been shown to, and so may be called ahead of its turn."""
        return not (self.effects or self.confirm) and (not self.verdict or self.verdict.is_shown)

    def accepts(self, parameter: str) -> bool:
        return parameter in self.properties or self.parameters.get("additionalProperties", False) is not False


def safety(name: str, effects: bool | None, confirm: bool | None, *evidence: Any) -> dict[str, Any]:
    """A tool's `effects`, `confirm` and `verdict`. What is unset is inferred; `evidence` is for `judge`."""
    confirm = destroys(name) if confirm is None else confirm
    verdict = judge(name, *evidence) if effects is None else Verdict(effects, "it is marked so", is_shown=True)
    if effects is None and confirm and not verdict.effects:
        verdict = Verdict(True, "it asks first")
    return {"effects": verdict.effects, "confirm": confirm, "verdict": verdict}


def infer_safety(name: str, effects: bool | None = None, confirm: bool | None = None) -> dict[str, Any]:
    """`effects` and `confirm`, from the name where they are unset."""
    return {key: value for key, value in safety(name, effects, confirm).items() if key != "verdict"}


@overload
def tool(function: F, /) -> F: ...
@overload
def tool(
    *,
    name: str | None = None,
    effects: bool | None = None,
    confirm: bool | None = None,
    parallel: bool = False,
    timeout: float | None = None,
) -> Callable[[F], F]: ...
def tool(
    function: Any = None,
    /,
    *,
    name: str | None = None,
    effects: bool | None = None,
    confirm: bool | None = None,
    parallel: bool = False,
    timeout: float | None = None,
) -> Any:
    """Set a function's options. Optional: a plain function is a tool too.

    Args:
        name: What the model calls it.
        effects: It changes something. Unset, this is inferred from its source, its name and its docstring.
        confirm: Ask before each call. The default for names such as delete_file.
        parallel: It may overlap with other such calls, on another thread.
        timeout: Seconds that one call may take.
    """
    if timeout is not None and not timeout > 0:
        raise ToolboxError(f"@tool(timeout={timeout!r}) needs a positive number of seconds.")
    options = {"name": name, "effects": effects, "confirm": confirm, "parallel": parallel or None, "timeout": timeout}
    options = {key: value for key, value in options.items() if value is not None}

    def mark(target: Any) -> Any:
        if not callable(target) and not isinstance(target, classmethod):
            raise ToolboxError(f"@tool takes its options by keyword: write @tool(name={target!r}).")
        try:
            # The function is marked, as a class hands that out in place of its staticmethod.
            holder = target.__func__ if isinstance(target, staticmethod | classmethod) else target
            setattr(holder, OPTIONS_ATTRIBUTE, getattr(holder, OPTIONS_ATTRIBUTE, {}) | options)
        except AttributeError:  # bound methods and built-ins take no attributes
            return mark(partial(target))
        return target

    return mark if function is None else mark(function)
