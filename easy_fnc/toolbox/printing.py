"""A read that prints its findings and returns nothing, as one from a command-line program does."""

import sys
import threading
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import Any

_ONE_AT_A_TIME = threading.RLock()  # all threads share sys.stdout


class _Copying:
    """Stands for stdout, and keeps what one thread writes to it."""

    def __init__(self) -> None:
        self._real, self._thread, self.kept = sys.stdout, threading.get_ident(), list[str]()

    def write(self, text: str) -> int:
        if threading.get_ident() == self._thread:
            self.kept.append(text)
        return self._real.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real, name)


def as_printed(invoke: Callable[[dict[str, Any]], Any], params: dict[str, Any]) -> Any:
    with _ONE_AT_A_TIME, redirect_stdout(_Copying()) as output:
        result = invoke(params)
    return "".join(output.kept).strip("\n") if result is None else result
