"""All that a plan or a turn needs from the outside world.

The runner and the turn loop are coroutines that await only a host. This one never suspends, so `drive` runs them with
no event loop. `AsyncHost` runs the same code on the caller's loop.
"""

import threading
from collections.abc import Callable, Coroutine, Sequence
from concurrent.futures import wait
from functools import partial
from typing import Any, TypeVar

from easy_fnc.common.threads import Job
from easy_fnc.plan.calls import Step
from easy_fnc.plan.invoke import Invoke, finished, invoke
from easy_fnc.toolbox import Tool

T = TypeVar("T")
Worker = Callable[[], Coroutine[Any, Any, None]]


def drive(coroutine: Coroutine[Any, Any, T]) -> T:
    try:
        coroutine.send(None)
    except StopIteration as stop:
        result: T = stop.value
        return result
    raise AssertionError("only an AsyncHost suspends")


class CalledOff(Exception):
    """Ends the work of a turn that nobody waits for any more."""


class Host:
    is_called_off = False

    def __init__(self, invoke: Invoke = invoke) -> None:
        self._invoke, self._lock = invoke, threading.RLock()

    def notify(self, callback: Callable[[Any], Any], news: Any) -> Any:
        """Call a listener or `approve`, which may be async, from code that blocks. They are called one at a time."""
        self.check()
        return drive(Host.tell(self, callback, news))

    async def tell(self, callback: Callable[[Any], Any], news: Any) -> Any:
        with self._lock:
            return finished(callback(news))

    async def consult(self, callback: Callable[[Any], Any], question: Any) -> Any:
        """Like `tell`, for a callback that may wait for a person."""
        return await self.tell(callback, question)

    async def wait_for(self, work: Callable[[], T]) -> T:
        """Work that blocks, such as a model's."""
        return work()

    async def perform(self, tool: Tool, step: Step, seconds: float) -> None:
        self._invoke(tool, step, seconds)

    async def together(self, workers: Sequence[Worker]) -> None:
        jobs = [Job(partial(drive, worker())) for worker in workers[1:]]
        try:
            await workers[0]()
        except Exception:
            wait([job.future for job in jobs])  # calls that are under way belong in the record; only Ctrl-C cannot wait
            raise
        for job in jobs:
            job.future.result()

    def check(self) -> None:
        """Raises if the turn has been called off. Blocking work calls it now and then."""
        if self.is_called_off:
            raise CalledOff
