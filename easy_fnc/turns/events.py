"""A turn as a stream of events."""

import threading
import types
from collections import deque
from collections.abc import Callable, Coroutine, Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar

from easy_fnc.common.threads import Job
from easy_fnc.plan import Call, Step
from easy_fnc.plan.host import CalledOff, Host
from easy_fnc.plan.invoke import Invoke
from easy_fnc.records.conversation import Listener, Turn

T = TypeVar("T")


@dataclass(frozen=True)
class PlanEvent:
    calls: list[Call]
    kind: Literal["plan"] = "plan"


@dataclass(frozen=True)
class StepEvent:
    """One comes before a call starts, with the status "running", and one with its outcome."""

    step: Step
    kind: Literal["step"] = "step"


@dataclass(frozen=True)
class TextEvent:
    """A piece of the answer, or else a thought or a notice."""

    text: str
    kind: Literal["text", "thought", "notice"] = "text"


@dataclass(frozen=True)
class TurnEvent:
    turn: Turn
    kind: Literal["turn"] = "turn"


Event = PlanEvent | StepEvent | TextEvent | TurnEvent


class EventListener(Listener):
    def __init__(self, send: Callable[[Event], None]) -> None:
        self._send = send

    def planned(self, calls: list[Call]) -> None:
        self._send(PlanEvent(calls))

    def step(self, step: Step) -> None:
        self._send(StepEvent(replace(step)))

    def answering(self, piece: str) -> None:
        self._send(TextEvent(piece))

    def thought(self, text: str) -> None:
        self._send(TextEvent(text, "thought"))

    def notice(self, text: str) -> None:
        self._send(TextEvent(text, "notice"))


@types.coroutine
def _let_out() -> Generator[None, None, None]:
    yield


class StreamingHost(Host):
    """Suspends the turn whenever there are events, so that functions still run on the reader's thread."""

    def __init__(self, invoke: Invoke) -> None:
        super().__init__(invoke)
        self._events: deque[Event] = deque()
        self._news, self._reader = threading.Event(), 0

    def send(self, event: Event) -> None:
        self._events.append(event)
        self._news.set()

    def events(self, turn: Coroutine[Any, Any, Turn]) -> Iterator[Event]:
        """A reader that stops early ends the turn, and its record is kept."""
        try:
            while True:
                self._reader = threading.get_ident()
                turn.send(None)
                yield from self._waiting()
        except StopIteration as stop:
            yield from self._waiting()
            yield TurnEvent(stop.value)
        finally:
            self.is_called_off = True
            if getattr(turn, "cr_frame", None):
                with suppress(CalledOff, StopIteration):
                    turn.throw(CalledOff())

    def _waiting(self) -> Iterator[Event]:
        while self._events:
            yield self._events.popleft()

    async def tell(self, callback: Callable[[Any], Any], news: Any) -> Any:
        reply = await super().tell(callback, news)
        if self._events and threading.get_ident() == self._reader and not self.is_called_off:
            await _let_out()
        return reply

    async def wait_for(self, work: Callable[[], T]) -> T:
        job = Job(work)
        job.future.add_done_callback(lambda _: self._news.set())
        while not job.future.done():
            self._news.wait(0.1)
            self._news.clear()
            await _let_out()
        return job.future.result()
