"""What every planner is given, and what they share."""

from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, Protocol

from easy_fnc.backends import Backend, Completion, OnText, Prompt
from easy_fnc.conversation import Turn
from easy_fnc.errors import BackendError, ContextError
from easy_fnc.limits import Limits, variable
from easy_fnc.parsing import Reply
from easy_fnc.plan import Run
from easy_fnc.planners.markup import defuse
from easy_fnc.templating import Template
from easy_fnc.toolbox import Toolbox
from easy_fnc.values import shorten, to_json


@dataclass
class Situation:
    """All that a model is told when it plans or answers."""

    toolbox: Toolbox
    turn: Turn
    history: list[Turn] = field(default_factory=list)
    instructions: str = ""  # added to the system prompt
    must_call: bool = False
    rejected: list[tuple[str, list[str]]] = field(default_factory=list)  # replies that could not run, and why
    result_chars: int = Limits.result_chars
    replans: int = 0  # how many this turn has used
    offered: Toolbox | None = None  # the shortlist, chosen once a turn


@dataclass
class Draft(Reply):
    """A planner's reply. With neither calls nor text, no function is needed and the answer is still to be written."""

    written: str = ""  # as the model wrote it
    problems: list[str] = field(default_factory=list)
    asks: bool = False
    streamed: bool = False


class Planner(Protocol):
    def plan(self, situation: Situation, on_text: OnText | None = None) -> Draft: ...

    def answer(self, situation: Situation, on_text: OnText | None = None) -> str: ...


@dataclass
class Model:
    """A backend with its template's options."""

    backend: Backend
    template: Template
    limits: Limits
    options: dict[str, Any] = field(default_factory=dict)  # on top of the template's
    prompt_tokens: int = 0  # in all, so far
    generated_tokens: int = 0

    def generate(self, on_text: OnText | None = None, **parts: Any) -> Completion:
        # A repeat penalty would punish the very names and values that a call must copy.
        options = {"temperature": 0, "repeat_penalty": 1.0, **self.template.settings.options, **self.options}
        if stop := options.pop("stop", None):
            parts.setdefault("stop", stop)
        parts.setdefault("max_tokens", self.limits.reply_tokens)
        completion = self.backend.generate(Prompt(options=options, **parts), on_text)
        self.prompt_tokens += completion.prompt_tokens
        self.generated_tokens += completion.generated_tokens
        return completion

    def whole(self, on_text: OnText | None = None, **parts: Any) -> Completion:
        """Like `generate`, but a reply that was cut by length is an error."""
        completion = self.generate(on_text, **parts)
        if completion.cut and completion.prompt_tokens + completion.generated_tokens >= self.backend.info.context:
            raise (BackendError if on_text and completion.text else ContextError)(
                "The model's context filled up and cut its reply off. Start afresh with /clear, offer fewer "
                f"functions, or raise {variable('context_tokens')}."
            )
        if completion.cut:
            raise BackendError(
                f"The reply was cut off at its length limit of {self.limits.reply_tokens:,} tokens, so it was not "
                f"used. Ask for less, or raise {variable('reply_tokens')}."
            )
        return completion


def shown(value: Any, limit: int) -> str:
    """A result as the model reads it: one line of JSON."""
    return str(defuse(shorten(to_json(value), limit)))


def outcomes(run: Run, limit: int) -> list[dict[str, Any]]:
    """For templates: each call's `name` and `output`, and its `result` as JSON text or its `error`."""
    by_call = {at: list(steps) for at, steps in groupby(run.steps, lambda step: step.call)}
    found = []
    for at, call in enumerate(run.calls):
        steps = by_call.get(at, [])
        results = [step.result for step in steps if step.ok]
        error = next((step.error or step.status for step in steps if not step.ok), None)
        if error and results:
            error = f"{len(results)} of {len(steps)} items finished, then: {error}"
        found.append(
            {
                "name": call.name,
                "output": call.output,
                "result": None if error else shown(results if at in run.maps or not results else results[0], limit),
                "error": error and defuse(shorten(" ".join(error.split()), limit)),
            }
        )
    return found
