"""Turns, the conversation that holds them, and the listener that follows one as it happens."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from easy_fnc.plan import Call, Run, Step


@dataclass
class Turn:
    """One request and all that came of it. `runs` has a run for each plan, replans included."""

    request: str
    answer: str = ""
    runs: list[Run] = field(default_factory=list)
    thoughts: str = ""
    asked: bool = False  # the answer asks for a missing value
    seconds: float = 0.0

    @property
    def steps(self) -> list[Step]:
        return [step for run in self.runs for step in run.steps]

    @property
    def ok(self) -> bool:
        return not self.runs or self.runs[-1].ok

    def to_dict(self) -> dict[str, Any]:
        return {"answer": self.answer, "steps": [step.to_dict() for step in self.steps], "ok": self.ok}


@dataclass
class Conversation:
    turns: list[Turn] = field(default_factory=list)
    forgotten: int = 0  # how many of the oldest turns no longer fit the prompt

    @property
    def remembered(self) -> list[Turn]:
        return self.turns[self.forgotten :]


def outputs_of(turns: list[Turn]) -> dict[str, Any]:
    """Every named output, at its latest value."""
    return {name: value for turn in turns for run in turn.runs for name, value in run.outputs.items()}


class Listener:
    """Override what you want to hear about. An exception from a method ends the turn."""

    def turn_started(self, request: str) -> None:
        pass

    def thought(self, text: str) -> None:
        pass

    def planned(self, calls: list[Call]) -> None:
        """A plan passed its check and is about to run."""

    def step(self, step: Step) -> None:
        """Heard before a call starts, with the status "running", and again with its outcome."""

    def answering(self, piece: str) -> None:
        pass

    def notice(self, text: str) -> None:
        """Something was retried or left out of the prompt."""

    def turn_ended(self, turn: Turn) -> None:
        """Also heard after an error or Ctrl-C, with what there is of the turn."""


class Listeners(Listener):
    """Tells several listeners, in order."""

    def __init__(self, *listeners: Listener) -> None:
        for event in vars(Listener):
            if not event.startswith("_"):
                setattr(self, event, partial(_tell, [getattr(listener, event) for listener in listeners]))


def _tell(methods: list[Callable[[Any], None]], news: Any) -> None:
    for method in methods:
        method(news)
