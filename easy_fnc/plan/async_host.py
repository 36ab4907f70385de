"""The host for a turn on the caller's event loop."""

import asyncio
import inspect
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from easy_fnc.common.threads import Job
from easy_fnc.errors import EasyFncError
from easy_fnc.json_data.values import as_records
from easy_fnc.plan.calls import Step
from easy_fnc.plan.event_loop import settled
from easy_fnc.plan.host import Host, Worker
from easy_fnc.plan.invoke import Overran, is_pending, outcome_of, start
from easy_fnc.toolbox import Tool

T = TypeVar("T")


class AsyncHost(Host):
    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()

    def notify(self, callback: Callable[[Any], Any], news: Any) -> Any:
        self.check()
        return asyncio.run_coroutine_threadsafe(self.tell(callback, news), self._loop).result()

    async def tell(self, callback: Callable[[Any], Any], news: Any) -> Any:
        return await reply if inspect.isawaitable(reply := callback(news)) else reply

    async def consult(self, callback: Callable[[Any], Any], question: Any) -> Any:
        reply = await self.wait_for(lambda: callback(question))
        return await reply if inspect.isawaitable(reply) else reply

    async def wait_for(self, work: Callable[[], T]) -> T:
        try:
            return await _result(Job(work))
        except asyncio.CancelledError:
            self.is_called_off = True
            raise

    async def perform(self, tool: Tool, step: Step, seconds: float) -> None:
        async def call() -> Any:
            result = await _result(job)
            return as_records(await settled(result)) if is_pending(result) else result

        with outcome_of(step, seconds, (KeyboardInterrupt, asyncio.CancelledError), tool):
            job = Job(lambda: start(tool, step))
            task = asyncio.ensure_future(_caught(call))
            try:
                if not (await asyncio.wait([task], timeout=seconds))[0]:
                    job.interrupt(Overran)
                    raise Overran
            finally:
                task.cancel()
            step.result = task.result()()

    async def together(self, workers: Sequence[Worker]) -> None:
        if len(workers) == 1:
            return await workers[0]()
        for outcome in await asyncio.gather(*(worker() for worker in workers), return_exceptions=True):
            if outcome:
                raise outcome
        return None


async def _result(job: Job[T]) -> T:
    # Not wrap_future, which cannot carry every exception that a function may raise.
    loop, ended = asyncio.get_running_loop(), asyncio.Event()
    job.future.add_done_callback(lambda _: loop.is_closed() or loop.call_soon_threadsafe(ended.set))
    await ended.wait()
    return job.future.result()


async def _caught(call: Callable[[], Any]) -> Callable[[], Any]:
    """Gives a function that gives the outcome, as a task that raises SystemExit would stop the whole loop."""
    try:
        result = await call()
    except (SystemExit, Exception, asyncio.CancelledError) as error:
        # If the caller was cancelled, nobody reads this. Otherwise it was something inside the function.
        failure = EasyFncError("CancelledError") if isinstance(error, asyncio.CancelledError) else error

        def fail() -> None:
            raise failure

        return fail
    return lambda: result
