"""Calling one function within its time limit."""

import ctypes
import inspect
import signal
import threading
import time
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from typing import Any

from easy_fnc.errors import EasyFncError, OutcomeUnknown
from easy_fnc.limits import variable
from easy_fnc.plan.calls import Step
from easy_fnc.toolbox import Tool

Invoke = Callable[[Tool, Step, float], None]

_loops = threading.local()


class _Overran(BaseException):
    """Not an Exception, so that a function's own `except Exception` lets it through."""


def invoke(tool: Tool, step: Step, seconds: float) -> None:
    """Call the function and give the step its outcome. Only Ctrl-C gets out."""
    started = time.perf_counter()
    # Set first: it stands if Ctrl-C comes at any point below.
    step.status, step.error = "unknown", "outcome unknown: the call was interrupted"
    try:
        if tool.parallel or tool.thread != threading.get_ident():
            result = _on_new_thread(lambda: _call(tool, step), seconds)
        else:
            with _interrupt_after(seconds):
                result = _call(tool, step)
        step.result, step.status, step.error = result, "done", None
    except _Overran:
        step.error = (
            f"outcome unknown: it did not finish in {seconds:g} s, and may have done part of its work or still be "
            f"running. To allow more, use @tool(timeout=...) or {variable('call_seconds')}"
        )
    except OutcomeUnknown as error:
        step.error = f"outcome unknown: {error}"
    except KeyboardInterrupt:
        raise
    except SystemExit as error:
        step.status, step.error = "failed", f"it called sys.exit({error.code!r}). A tool should return or raise"
    except BaseException as error:
        kind = "" if isinstance(error, EasyFncError) else f"{type(error).__name__}: "
        step.status, step.error = "failed", f"{kind}{error}".removesuffix(": ")
    finally:
        step.seconds = time.perf_counter() - started


def _call(tool: Tool, step: Step) -> Any:
    assert tool.invoke
    result = tool.invoke(step.params)
    if inspect.isawaitable(result) or inspect.isasyncgen(result):
        return _await(result)
    # A generator's work happens as it is read, which must be within the time limit.
    return list(result) if isinstance(result, Iterator) and not hasattr(result, "read") else result


def _await(pending: Any) -> Any:
    import asyncio

    async def finish() -> Any:
        return await pending if isinstance(pending, Awaitable) else [item async for item in pending]

    try:
        asyncio.get_running_loop()
    except RuntimeError:
        # One loop for the thread, so that a module-level async client survives from call to call.
        loop = _loops.loop = getattr(_loops, "loop", None) or asyncio.new_event_loop()
        task = loop.create_task(finish())
        try:
            return loop.run_until_complete(task)
        finally:
            if task.cancel():
                loop.run_until_complete(asyncio.wait([task], timeout=1))
    return _on_new_thread(lambda: asyncio.run(finish()), None)  # as in Jupyter


def _on_new_thread(work: Callable[[], Any], seconds: float | None) -> Any:
    outcome: Future[Any] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    if not wait([outcome], seconds).done:
        raise _Overran
    return outcome.result()


@contextmanager
def _interrupt_after(seconds: float) -> Iterator[None]:
    if hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread():
        previous = signal.signal(signal.SIGALRM, _raise_overran)
        # It repeats, in case the function swallows the first one.
        outer = signal.setitimer(signal.ITIMER_REAL, seconds, 0.5)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, previous)
            signal.setitimer(signal.ITIMER_REAL, *outer)
        return
    # Without signals, the exception arrives only between two lines of Python.
    target = (ctypes.c_ulong(threading.get_ident()), ctypes.py_object(_Overran))
    timer = threading.Timer(seconds, ctypes.pythonapi.PyThreadState_SetAsyncExc, target)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def _raise_overran(*_: object) -> None:
    raise _Overran
