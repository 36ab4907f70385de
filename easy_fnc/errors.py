"""Everything that easy_fnc raises, sorted by who must act.

EasyFncError
    ToolboxError       a function, or the file that describes it, needs mending
    TemplateError      a template needs mending
    SetupError         Ollama, a model or an extra is missing
    LimitError         something is larger than a limit allows
    ParseError         a reply or a plan file cannot be read
    PlanError          a plan failed its check, and nothing ran
    OutputError        the answer does not fit the type that was asked for
    StateError         a saved state or a paused turn does not fit what was asked of it
    CameraError        a stream or a picture cannot be used
    OutcomeUnknown     a call may or may not have done its work
    BackendError       the model's server failed
        ContextError   the prompt does not fit the model's context
"""

from collections.abc import Iterable
from difflib import get_close_matches


class EasyFncError(Exception):
    """The base of all errors. The message names the cause and the remedy."""


class ToolboxError(EasyFncError):
    """A function, or the file that describes it, cannot be used."""


class ExampleError(EasyFncError):
    """An example cannot be read or kept, or does not fit the functions."""


class TemplateError(EasyFncError):
    """A template cannot be found or rendered."""


class SetupError(EasyFncError):
    """Ollama, a model or an extra is missing."""


class LimitError(EasyFncError):
    """Something is larger than a limit allows."""


class ParseError(EasyFncError):
    """Text that should hold calls cannot be read."""


class PlanError(EasyFncError):
    """A plan failed its check. `problems` lists every reason."""

    def __init__(self, problems: Iterable[str]) -> None:
        self.problems = list(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "The plan cannot run:\n" + "\n".join(f"- {problem}" for problem in self.problems)


class OutputError(EasyFncError):
    """The answer does not fit the type that was asked for."""


class StateError(EasyFncError):
    """A saved state or a paused turn does not fit what was asked of it."""


class BackendError(EasyFncError):
    """The model's server failed, or its reply is incomplete."""


class FaultyCall(BackendError):
    """The model wrote a call that its server's own parser cannot read."""


class ContextError(BackendError):
    """The prompt does not fit the model's context."""


class CameraError(EasyFncError):
    """A stream or a picture cannot be used."""


class OutcomeUnknown(EasyFncError):
    """A tool lost touch with whatever was doing its work. The turn ends, and the call is not retried."""


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or else the first few."""
    names = list(known)
    if nearest := get_close_matches(name[:100], names[:1000], n=1):
        return f"Did you mean {nearest[0]!r}?"
    if not names:
        return "There are none."
    more = f" and {len(names) - 12} more" if len(names) > 12 else ""
    return f"Choose from: {', '.join(names[:12])}{more}."


def missing_extra(extra: str) -> SetupError:
    return SetupError(f"This needs the {extra!r} extra. In the easy_fnc folder, run: pip install '.[{extra}]'")
