"""Calling one function within its time limit."""

import inspect
import re
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from easy_fnc.common.threads import Job, raise_in
from easy_fnc.errors import EasyFncError, OutcomeUnknown
from easy_fnc.json_data.values import as_records, snapshot
from easy_fnc.limits import variable
from easy_fnc.plan.calls import Step
from easy_fnc.plan.returned_errors import returned_error
from easy_fnc.toolbox import Tool

_DEPTH_OF_ROWS = 3  # an envelope, its list, and a record

_NO_REPLY = re.compile(
    r"Time[dD]?[oO]ut|Deadline|ConnectionReset|ConnectionAborted|Disconnect|RemoteProtocol|ReadError"
)

Invoke = Callable[[Tool, Step, float], None]


class Overran(BaseException):
    """Not an Exception, so that a function's own `except Exception` lets it through."""


def invoke(tool: Tool, step: Step, seconds: float) -> None:
    """Call the function and give the step its outcome. Only Ctrl-C gets out."""
    with outcome_of(step, seconds, tool=tool):
        if tool.parallel or tool.thread != threading.get_ident():
            job = Job(lambda: finished(start(tool, step)))
            if not job.finishes_within(seconds):
                job.interrupt(Overran)
                raise Overran
            step.result = job.future.result()
        else:
            with _interrupt_after(seconds):
                step.result = finished(start(tool, step))


def start(tool: Tool, step: Step) -> Any:
    """The result, or for an async function what is still to be awaited."""
    assert tool.invoke
    step.given, step.params = step.params, snapshot(step.params)
    return as_records(tool.invoke(step.given))  # a generator works as it is read, which must be within the limit


def is_pending(result: Any) -> bool:
    return inspect.isawaitable(result) or inspect.isasyncgen(result)


def finished(result: Any) -> Any:
    if not is_pending(result):
        return result
    from easy_fnc.plan.event_loop import run_to_end

    return as_records(run_to_end(result))


@contextmanager
def outcome_of(step: Step, seconds: float, stops: Any = KeyboardInterrupt, tool: Tool | None = None) -> Iterator[None]:
    """Gives the step the outcome of the block. Only the exceptions in `stops` get out."""
    started = time.perf_counter()
    # Set first: it stands if Ctrl-C comes at any point below.
    step.status, step.error = "unknown", "outcome unknown: the call was interrupted"
    try:
        yield
        step.error = returned_error(step.result, step.effects) or None
        step.status = "failed" if step.error else "done"
        step.as_read = None if step.effects else snapshot(step.result, _DEPTH_OF_ROWS)
    except Overran:
        step.error = (
            f"outcome unknown: it did not finish in {seconds:g} s, and may have done part of its work or still be "
            f"running. To allow more, use @tool(timeout=...) or {variable('call_seconds')}"
        )
    except OutcomeUnknown as error:
        step.error = f"outcome unknown: {error}"
    except stops:
        raise
    except SystemExit as error:
        step.status, step.error = "failed", f"it called sys.exit({error.code!r}). A tool should return or raise"
    except BaseException as error:
        may_change = step.effects or bool(tool and tool.verdict and not tool.verdict.is_sure)
        if may_change and _is_without_reply(error):
            step.error = f"outcome unknown: it got no reply ({_described(error)}), and may have done its work"
        else:
            step.status, step.error = "failed", _described(error)
    finally:
        step.seconds = time.perf_counter() - started


def _is_without_reply(error: BaseException | None, depth: int = 10) -> bool:
    """Whether a request may have gone out. Each library has errors of its own for that, so they are known by name."""
    if not isinstance(error, BaseException) or not depth:
        return False
    names = " ".join(kind.__name__ for kind in type(error).__mro__)
    if re.search(r"ConnectTimeout|PoolTimeout|ConnectionRefused", names):
        return False
    cause = error.__cause__ or error.__context__ or getattr(error, "reason", None)
    return bool(_NO_REPLY.search(names)) or _is_without_reply(cause, depth - 1)


def _described(error: BaseException) -> str:
    kind = "" if isinstance(error, EasyFncError) else f"{type(error).__name__}: "
    try:
        return f"{kind}{error}".removesuffix(": ")
    except Exception:  # its own __str__ is broken
        return type(error).__name__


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
    timer = threading.Timer(seconds, raise_in, (threading.current_thread(), Overran))
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def _raise_overran(*_: object) -> None:
    raise Overran
