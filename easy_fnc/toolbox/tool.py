"""A tool: something that a plan can call."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar, overload

from easy_fnc.errors import ToolboxError
from easy_fnc.schemas import Schema

F = TypeVar("F", bound=Callable[..., Any])

OPTIONS_ATTRIBUTE = "__easy_fnc__"

_DESTROYS = "delete|remove|drop|destroy|erase|purge|wipe|truncate|clear|kill|terminate|uninstall|revoke|unlink|rm|del"
_CHANGES = (
    "send|write|book|create|update|set|save|post|put|patch|pay|buy|sell|order|reorder|refund|cancel|transfer|move|"
    "rename|copy|upload|publish|insert|append|edit|modify|change|schedule|reschedule|reserve|submit|assign|approve|"
    "reject|invite|notify|email|mail|message|reply|forward|share|charge|deposit|withdraw|start|stop|restart|turn|"
    "switch|toggle|enable|disable|lock|unlock|close|run|execute|install|deploy|register|subscribe|unsubscribe|"
    "enroll|renew|mark|archive|place|play|reset|grant|issue|store|record|log|push|commit|merge|add|make|apply"
)
_READS = "get|list|find|search|read|show|fetch|check|count|is|has|lookup|look|describe|calculate|compute|convert"
# These verbs are as often nouns or arithmetic, so they count only at the start of a longer name.
_AMBIGUOUS = "add|log|make|apply|order|message|email|mail|record|store|issue|place|book|set|post|run|start|stop|change"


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

    @property
    def properties(self) -> dict[str, Schema]:
        properties: dict[str, Schema] = self.parameters["properties"]
        return properties

    @property
    def required(self) -> list[str]:
        required: list[str] = self.parameters["required"]
        return required

    def accepts(self, parameter: str) -> bool:
        return parameter in self.properties or self.parameters.get("additionalProperties", False) is not False


def split_name(name: str) -> list[str]:
    """The lower-case words of a snake_case, camelCase or dotted name."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def infer_safety(name: str, effects: bool | None = None, confirm: bool | None = None) -> dict[str, Any]:
    """`effects` and `confirm`, from the name where they are unset."""
    words = split_name(name.rpartition(".")[2]) or [""]
    if confirm is None:
        confirm = bool(re.fullmatch(_DESTROYS, words[0]))
    if effects is None:
        verbs = [word for at, word in enumerate(words) if (at == 0 and words[1:]) or not re.fullmatch(_AMBIGUOUS, word)]
        if words[0] not in ("add", "log"):
            verbs += words[: len(words) == 1]
        changes = any(re.fullmatch(f"{_CHANGES}|{_DESTROYS}", verb) for verb in verbs)
        effects = confirm or (changes and not re.fullmatch(_READS, words[0]))
    return {"effects": effects, "confirm": confirm}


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
        effects: It changes something. Unset, this is inferred from the name.
        confirm: Ask before each call. The default for names such as delete_file.
        parallel: It may overlap with other such calls, on another thread.
        timeout: Seconds that one call may take.
    """
    if timeout is not None and not timeout > 0:
        raise ToolboxError(f"@tool(timeout={timeout!r}) needs a positive number of seconds.")
    options = {"name": name, "effects": effects, "confirm": confirm, "parallel": parallel, "timeout": timeout}

    def mark(target: Any) -> Any:
        if not callable(target):
            raise ToolboxError(f"@tool takes its options by keyword: write @tool(name={target!r}).")
        try:
            setattr(target, OPTIONS_ATTRIBUTE, options)
        except AttributeError:  # bound methods and built-ins take no attributes
            return mark(partial(target))
        return target

    return mark if function is None else mark(function)
