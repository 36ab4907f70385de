"""Work on a thread of its own, which never keeps the program from ending."""

import contextvars
import ctypes
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Generic, TypeVar

T = TypeVar("T")


class Job(Generic[T]):
    """Starts at once, with the caller's context variables."""

    def __init__(self, work: Callable[[], T]) -> None:
        self.future: Future[T] = Future()
        self.future.set_running_or_notify_cancel()
        self._thread = threading.Thread(target=contextvars.copy_context().run, args=(self._run, work), daemon=True)
        self._thread.start()

    def _run(self, work: Callable[[], T]) -> None:
        try:
            self.future.set_result(work())
        except BaseException as error:
            if not self.future.done():
                self.future.set_exception(error)

    def finishes_within(self, seconds: float | None) -> bool:
        return bool(wait([self.future], seconds).done)

    def interrupt(self, error: type[BaseException]) -> None:
        if not self.future.done():
            raise_in(self._thread, error)


def raise_in(thread: threading.Thread, error: type[BaseException]) -> None:
    """It arrives between two lines of Python, so a blocking call ends first."""
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident or 0), ctypes.py_object(error))
