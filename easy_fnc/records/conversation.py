"""Turns, the conversation that holds them, and the listener that follows one as it happens."""

import inspect
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import Any

from easy_fnc.backends import Completion, Prompt
from easy_fnc.plan import Approval, Call, Run, Step


@dataclass
class Usage:
    """Of the model. Prompt tokens include those that the server had cached."""

    requests: int = 0
    prompt_tokens: int = 0
    generated_tokens: int = 0
    seconds: float = 0.0


@dataclass
class ModelCall:
    prompt: Prompt
    completion: Completion
    seconds: float


@dataclass
class Intent:
    """What a request asks for, as settled with no result in view."""

    changes: list[str] = field(default_factory=list)  # the functions for the changes that are wanted
    is_whole: bool = False  # no other change is; if unset, these are only those of a first plan
    kind: str = ""  # as the guided planner chose: action, conditional, correction, question, chat or none
    goal: str = ""  # its steps, in the model's words
    reads: list[str] = field(default_factory=list)  # the functions to look with
    possible: list[str] = field(default_factory=list)  # changes that may be wanted, and need not be made
    rivals: dict[str, str] = field(default_factory=dict)  # for a change that was a close call, the other
    chances: dict[str, float] = field(default_factory=dict)  # how sure each choice was
    condition: str = ""  # the words of the request that set one
    guesses: dict[str, str] = field(default_factory=dict)  # each doubtful change, with any aim that it comes near
    searched: list[str] = field(default_factory=list)  # lists that code went through for the request's words
    close_call: dict[str, Any] = field(default_factory=dict)  # a `change` nearly not made, and any made `instead`
    amendment: str = ""  # if it is taken for the last change with another value: "replaces" that, or "adds" to it
    regardless: list[str] = field(default_factory=list)  # changes that are taken to stand outside the condition


@dataclass
class Turn:
    """One request and all that came of it. `runs` has a run for each plan, replans included."""

    request: str
    answer: str = ""
    runs: list[Run] = field(default_factory=list)
    thoughts: str = ""
    asked: bool = False  # the answer asks for a missing value
    seconds: float = 0.0
    at: datetime | None = None  # the time that the model was told
    receipt: str = ""  # what changed and what did not, written by code
    output: Any = None  # the answer as the type that was asked for
    pending: list[Approval] = field(default_factory=list)  # what a paused turn waits for
    usage: Usage = field(default_factory=Usage)
    notes: dict[str, Any] = field(default_factory=dict, repr=False)  # JSON that a listener keeps with the turn
    model_calls: list[ModelCall] = field(default_factory=list, repr=False)  # kept for the latest turn only
    intent: Intent | None = None
    doubts: list[str] = field(default_factory=list)  # all that the review raised against its changes
    open_doubts: list[str] = field(default_factory=list)  # those that its closing question is about
    edits: list[str] = field(default_factory=list)  # values that the user typed into a call, which count as said
    why: dict[str, Any] = field(default_factory=dict, repr=False)  # JSON: notes, examples, origins and model calls

    @property
    def steps(self) -> list[Step]:
        return [step for run in self.runs for step in run.steps]

    @property
    def changes(self) -> list[Step]:
        """The effects that ran."""
        return [step for step in self.steps if step.effects and step.status == "done"]

    @property
    def ok(self) -> bool:
        return not self.pending and (not self.runs or self.runs[-1].ok)

    def to_dict(self) -> dict[str, Any]:
        return {
            "answer": self.answer,
            "steps": [step.to_dict() for step in self.steps],
            "ok": self.ok,
            "changes": [step.to_dict() for step in self.changes],
            "receipt": self.receipt,
            "doubts": self.doubts,
        }


@dataclass
class Conversation:
    turns: list[Turn] = field(default_factory=list)
    forgotten: int = 0  # how many of the oldest turns no longer fit the prompt
    quotes_results: bool = False  # its answers may hold results, though their calls are not known
    id: str = field(default_factory=lambda: secrets.token_hex(8), compare=False, repr=False)  # for traces

    @property
    def remembered(self) -> list[Turn]:
        return self.turns[self.forgotten :]


def outputs_of(turns: list[Turn]) -> dict[str, Any]:
    """Every named output, at its latest value."""
    return {name: value for turn in turns for run in turn.runs for name, value in run.outputs.items()}


def results_of(turns: list[Turn]) -> list[Any]:
    return [step.result for turn in turns for step in turn.steps if step.ok]


class Listener:
    """Override what you want to hear about, with plain or async methods. An exception from one ends the turn."""

    def turn_started(self, request: str) -> Any:
        pass

    def turn_resumed(self, turn: Turn) -> Any:
        """Heard in place of `turn_started` when a paused turn goes on."""

    def working(self, activity: str) -> Any:
        """What the model is busy with, such as "Looking something up"."""

    def thought(self, text: str) -> Any:
        pass

    def planned(self, calls: list[Call]) -> Any:
        """A plan passed its check and is about to run."""

    def step(self, step: Step) -> Any:
        """Heard before a call starts, with the status "running", and again with its outcome."""

    def ran(self, run: Run) -> Any:
        """A plan has ended, in whatever way."""

    def answering(self, piece: str) -> Any:
        pass

    def notice(self, text: str) -> Any:
        """Something was retried or left out of the prompt."""

    def turn_ended(self, turn: Turn) -> Any:
        """Also heard after an error, a pause or Ctrl-C, with what there is of the turn."""


class Speaker:
    """Stands for one turn while it tells its listeners, so that one which serves several turns can tell them apart."""

    def tell(self, hear: Callable[[Any], Any], news: Any) -> Any:
        token = speaker.set(self)
        try:
            return hear(news)
        finally:
            speaker.reset(token)


speaker = ContextVar("speaker", default=Speaker())  # noqa: B039


class Listeners(Listener):
    """Tells several listeners, in order. With `through`, each telling goes through that function."""

    def __init__(self, *listeners: Listener, through: Callable[[Callable[[Any], Any], Any], Any] | None = None) -> None:
        for event in vars(Listener):
            if not event.startswith("_"):
                tell = partial(_tell, [getattr(listener, event) for listener in listeners if hasattr(listener, event)])
                setattr(self, event, partial(through, tell) if through else tell)


def _tell(methods: list[Callable[[Any], Any]], news: Any) -> Awaitable[None] | None:
    """One that fails does not keep the news from the others: a full disk must not hide a change from the screen."""
    for at, method in enumerate(methods):
        try:
            reply = method(news)
        except Exception as error:
            reply = _raising(error) if any(map(inspect.iscoroutinefunction, methods[at + 1 :])) else None
            if not reply:
                with suppress(Exception):
                    _tell(methods[at + 1 :], news)
                raise
        if inspect.isawaitable(reply):
            return _finish_telling(reply, methods[at + 1 :], news, speaker.get())
    return None


async def _raising(error: Exception) -> None:
    raise error


async def _finish_telling(first: Awaitable[Any], rest: list[Callable[[Any], Any]], news: Any, turn: Speaker) -> None:
    try:
        await first
    finally:
        if reply := turn.tell(partial(_tell, rest), news):
            await reply
