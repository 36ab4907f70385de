"""What every planner is given, and what they share."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, ClassVar, Protocol

from easy_fnc.backends import Backend, Completion, Message, OnText, Prompt
from easy_fnc.backends.base import Piece
from easy_fnc.common import tracing
from easy_fnc.errors import BackendError, ContextError
from easy_fnc.json_data.images import images_in
from easy_fnc.json_data.values import shorten
from easy_fnc.limits import Limits, variable
from easy_fnc.parsing import Reply
from easy_fnc.planners.output import Output
from easy_fnc.planners.results import outcomes, shown
from easy_fnc.planners.streaming import stopping_circles
from easy_fnc.readings.notes import notes_on
from easy_fnc.records.conversation import ModelCall, Turn
from easy_fnc.templating import Template
from easy_fnc.toolbox import Toolbox

__all__ = ["Draft", "Model", "Planner", "Prompter", "Situation", "TurnContext", "outcomes", "shown", "times_to_tell"]

# Any penalty would punish the very names and values that a call must copy, and some models ship with one.
GREEDY = {"temperature": 0, "repeat_penalty": 1.0, "presence_penalty": 0, "frequency_penalty": 0}

_RECAP_CHARS = 240
_MOST_IMAGES = 4

Until = Callable[[str], bool]


def _nothing(*_: object) -> None:
    pass


@dataclass
class TurnContext:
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
    is_blind: bool = False  # nothing will run, so the whole plan is wanted at once
    is_time_given: bool = False
    output: Output | None = None
    check: Callable[[], None] = _nothing  # raises once the turn has been called off
    report: Callable[[str], Any] = _nothing  # hears what the model is busy with
    is_reviewed: bool = True  # if not, requests get no notes either
    forgotten: list[Turn] = field(default_factory=list)  # of which only a short record is shown
    withdrawn: tuple[str, list[str]] | None = None  # an answer that the review sent back, and why

    def noted(self, turn: Turn, say: Callable[..., str], data: str = "") -> str:
        """The turn's request, with what code has read in it."""
        before = next((one.request for one, two in pairwise([*self.history, self.turn]) if two is turn), "")
        notes = notes_on(turn.request, turn.at, self.toolbox, data, before) if self.is_reviewed else []
        if notes and turn is self.turn:
            turn.why["notes"] = list(notes)
        return say("noted", turn.request, notes) if notes else turn.request

    def recap(self, say: Callable[..., str]) -> str:
        """The requests and receipts of the turns that no longer fit; of very many, the latest."""
        entries: list[dict[str, str]] = []
        room = self.result_chars
        for turn in reversed(self.forgotten):
            entry = {"request": shorten(turn.request, _RECAP_CHARS), "receipt": shorten(turn.receipt, _RECAP_CHARS)}
            if (room := room - sum(map(len, entry.values()))) < 0:
                break
            entries.insert(0, entry)
        return say("recap", entries, len(self.forgotten) - len(entries)) if entries else ""

    @property
    def examples(self) -> list[dict[str, Any]]:
        """The user's examples that are in view."""
        return [] if self.turn.why.get("examples_set_aside") else self.turn.why.get("examples", [])

    def images(self) -> list[bytes]:
        """The latest that this turn's functions gave."""
        found = [image for step in self.turn.steps[-20:] if step.ok for image in images_in(step.result)]
        return found[-_MOST_IMAGES:]

    @staticmethod
    def taught(turn: Turn, say: Callable[..., str]) -> str:
        """The user's examples that are nearest to the turn's request. They stand just before it."""
        near = [example for example in turn.why.get("examples", []) if example.get("is_near")]
        return say("taught", near) if near else ""


@dataclass
class Draft(Reply):
    """A planner's reply. With neither calls nor text, no function is needed and the answer is still to be written."""

    written: str = ""  # as the model wrote it
    problems: list[str] = field(default_factory=list)
    asks: bool = False
    streamed: bool = False
    is_by_code: bool = False  # its text says only what code knows
    native: dict[str, Any] = field(default_factory=dict)  # as in a Run


class Planner(Protocol):
    most_functions: ClassVar[int]  # beyond this many, or what fits, it is shown only the `nearest`
    nearest: ClassVar[int]

    def plan(self, situation: TurnContext, on_text: OnText | None = None) -> Draft: ...

    def answer(self, situation: TurnContext, on_text: OnText | None = None) -> str: ...

    def warm_up(self, situation: TurnContext) -> None: ...

    def opening(self, situation: TurnContext) -> list[Message]:
        """Its prompt up to the request, without any result or answer. A side question is added to that."""


@dataclass
class Prompter:
    """A backend with its template's options."""

    backend: Backend
    template: Template
    limits: Limits
    options: dict[str, Any] = field(default_factory=dict)  # on top of the template's
    prompt_tokens: int = 0  # in all, so far
    generated_tokens: int = 0
    situation: TurnContext | None = None  # whose turn is charged for each request
    may_forget: bool = False  # there are old turns that can be left out

    @property
    def context(self) -> int:
        given = self.options.get("num_ctx", self.template.settings.options.get("num_ctx"))
        return given if isinstance(given, int) and given > 0 else self.backend.info.context

    def generate(self, on_text: OnText | None = None, until: Until | None = None, **parts: Any) -> Completion:
        """The reply is stopped once `until` holds for it."""
        options = {**GREEDY, **self.template.settings.options, **self.options}
        if stop := options.pop("stop", None):
            parts.setdefault("stop", [stop] if isinstance(stop, str) else stop)
        parts.setdefault("max_tokens", self.limits.reply_tokens)
        prompt, situation, started = Prompt(options=options, **parts), self.situation, time.perf_counter()
        if situation:
            situation.check()
        if self.may_forget and _least_tokens(prompt) > self.context - min(prompt.max_tokens, self.context // 8):
            raise ContextError("The conversation has outgrown the context.")  # not every server would say so
        with tracing.model_span(self.backend.info.name, getattr(self.backend, "host", "")) as report:
            reply = (
                _stopped_early(self.backend, prompt, on_text, until)
                if until
                else self.backend.generate(prompt, on_text)
            )
            used = {"input_tokens": reply.prompt_tokens, "output_tokens": reply.generated_tokens}
            report({f"gen_ai.usage.{name}": count for name, count in used.items() if count})
            ending = "length" if reply.cut else "tool_calls" if reply.tool_calls else "stop"
            report({"gen_ai.response.finish_reasons": [ending]})
        self.prompt_tokens += reply.prompt_tokens
        self.generated_tokens += reply.generated_tokens
        if situation:
            _charge(situation.turn, ModelCall(prompt, reply, time.perf_counter() - started))
        return reply

    def whole(self, on_text: OnText | None = None, **parts: Any) -> Completion:
        """Like `generate`, but a reply that is empty, runs in circles or was cut by length is an error."""
        info = self.backend.info
        completion = self.generate(on_text if info.scripted else stopping_circles(info.name, on_text), **parts)
        if completion.cut and completion.prompt_tokens + completion.generated_tokens >= self.context:
            raise (BackendError if on_text and completion.text else ContextError)(
                "The model's context filled up and cut its reply off. Start afresh with /clear, offer fewer "
                f"functions, or raise {variable('context_tokens')}."
            )
        if completion.cut:
            raise BackendError(
                f"The reply was cut off at its length limit of {self.limits.reply_tokens:,} tokens, so it was not "
                f"used. Ask for less, or raise {variable('reply_tokens')}."
            )
        if not completion.text.strip() and not completion.tool_calls:
            raise BackendError(
                f"{self.backend.info.name} {'only thought, and gave no' if completion.thinking else 'gave an empty'} "
                "reply. Ask again, or try another --template; `easy-fnc doctor` finds what suits the model."
            )
        return completion


def _least_tokens(prompt: Prompt) -> int:
    """An estimate that errs low."""
    return (sum(len(message["content"]) for message in prompt.messages) + len(str(prompt.tools))) // 4


class _Enough(Exception):
    pass


def _stopped_early(backend: Backend, prompt: Prompt, on_text: OnText | None, until: Until) -> Completion:
    so_far = Completion()

    def watch(piece: str) -> None:
        so_far.text, so_far.generated_tokens = so_far.text + piece, so_far.generated_tokens + 1
        so_far.forks = list(piece.forks) if isinstance(piece, Piece) else []
        if until(so_far.text):
            raise _Enough
        if on_text:
            on_text(piece)

    try:
        return backend.generate(prompt, watch)
    except _Enough:
        return so_far


def _charge(turn: Turn, call: ModelCall) -> None:
    turn.model_calls.append(call)
    spent = [round(call.seconds, 2), call.completion.prompt_tokens, call.completion.generated_tokens]
    turn.why.setdefault("calls", []).append(spent)
    turn.usage.requests += 1
    turn.usage.prompt_tokens += call.completion.prompt_tokens
    turn.usage.generated_tokens += call.completion.generated_tokens
    turn.usage.seconds += call.seconds


def times_to_tell(turns: list[Turn]) -> list[str]:
    """Each turn's time, where it is news. Earlier turns keep theirs, so the prompt only grows."""
    told, last = [], ""
    for turn in turns:
        text = f"{turn.at:%A %Y-%m-%d %H:%M}" if turn.at else last
        told.append("" if text == last else text)
        last = text
    return told


Model, Situation = Prompter, TurnContext  # their earlier names
