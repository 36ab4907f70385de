"""The one event loop of async tools, so that a module-level client works on every call and from any thread."""

import asyncio
import threading
from collections.abc import AsyncIterator, Awaitable
from concurrent.futures import Future, wait
from functools import cache
from typing import Any

from easy_fnc.common.threads import Job

_turning = threading.Lock()  # held by the thread that is running the loop


@cache
def _loop() -> asyncio.AbstractEventLoop:
    return asyncio.new_event_loop()


_loop()  # under the import lock, so that two threads cannot each make one


async def settled(pending: Awaitable[Any] | AsyncIterator[Any]) -> Any:
    return await pending if isinstance(pending, Awaitable) else [item async for item in pending]


def run_to_end(pending: Awaitable[Any] | AsyncIterator[Any]) -> Any:
    """The caller runs the loop itself where it can, so that a tool stays on the thread that loaded it."""
    outcome = asyncio.run_coroutine_threadsafe(settled(pending), _loop())
    outcome.add_done_callback(lambda _: _loop().call_soon_threadsafe(_loop().stop))
    try:
        if asyncio._get_running_loop():  # as in a notebook
            helper = Job(lambda: _turn_until(outcome))
            while not (outcome.done() or helper.finishes_within(0.02)):
                pass
        else:
            _turn_until(outcome)
        return outcome.result()
    finally:
        if outcome.cancel():  # the tool's own clean-up runs now, and not during some later call
            Job(lambda: run_to_end(asyncio.sleep(0.01))).finishes_within(1)


def _turn_until(outcome: Future[Any]) -> None:
    while not outcome.done():
        if not _turning.acquire(blocking=False):
            wait([outcome], 0.005)
            continue
        try:
            # Wakes now and then, as an exception sent to this thread arrives only while Python runs.
            alarm = _loop().call_later(0.05, _loop().stop)
            _loop().run_forever()
            alarm.cancel()
        finally:
            _turning.release()
