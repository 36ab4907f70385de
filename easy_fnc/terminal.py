"""The terminal. Everything is printed as plain text, so neither markup nor an escape in it has any effect."""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import IO, Any

from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TimeElapsedColumn
from rich.status import Status
from rich.table import Table
from rich.text import Text

from easy_fnc.provision.setup import Advance, Setup
from easy_fnc.values import to_json

# Control characters, and those that reorder, break or hide text.
_UNSAFE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\U000e0000-\U000e007f]")


def plain(text: object, style: str = "") -> Text:
    return Text(_UNSAFE.sub(lambda found: ascii(found[0])[1:-1], str(text)), style=style)


def one_line(text: str) -> str:
    return " ".join(text.split())


def call_text(name: str, params: Mapping[str, Any]) -> str:
    return one_line(name) + f"({', '.join(f'{one_line(str(key))}={to_json(v)}' for key, v in params.items())})"


class Screen:
    def __init__(self, file: IO[str] | None = None) -> None:
        self.console = Console(file=file or sys.stdout, highlight=False, soft_wrap=True)
        self._spinner: Status | None = None

    def say(self, text: object = "", style: str = "", end: str = "\n") -> None:
        self.rest()
        self.console.print(plain(text, style), end=end)

    def table(self, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        table = Table(box=None, pad_edge=False, show_header=any(headings))
        for heading in headings:
            table.add_column(heading, overflow="fold")
        for first, *rest in rows:
            table.add_row(plain(first, "cyan"), *map(plain, rest))
        self.console.print(table, soft_wrap=False)

    def spin(self, label: str) -> None:
        self.rest()
        if self.console.is_terminal:
            self._spinner = self.console.status(plain(label, "dim"))
            self._spinner.start()

    def rest(self) -> None:
        spinner, self._spinner = self._spinner, None
        if spinner:
            spinner.stop()

    def confirm(self, question: str) -> bool:
        """Only someone at a terminal can say yes."""
        if not is_interactive():
            return False
        _discard_typed_ahead()
        self.say(f"{question} [y/N] ", "bold yellow", end="")
        return sys.stdin.readline().strip().lower() in ("y", "yes")


def is_interactive() -> bool:
    return bool(sys.stdin and sys.stdin.isatty())


def _discard_typed_ahead() -> None:
    """What was typed before a question was shown is no answer to it."""
    if sys.platform != "win32":
        import termios

        termios.tcflush(sys.stdin, termios.TCIFLUSH)


class ScreenSetup(Setup):
    def __init__(self, screen: Screen, download: bool) -> None:
        super().__init__(download)
        self.screen = screen

    def agree(self, downloads: str) -> bool:
        return self.screen.confirm(f"Download {downloads}?")

    def say(self, message: str) -> None:
        self.screen.say(message, "yellow")

    @contextmanager
    def progress(self, label: str) -> Iterator[Advance]:
        self.screen.rest()
        if not self.screen.console.is_terminal:
            self.screen.say(f"{label}...")
            yield lambda done, total: None
            return
        columns = (TextColumn("{task.description}", markup=False), BarColumn(), DownloadColumn(), TimeElapsedColumn())
        with Progress(*columns, console=self.screen.console, transient=True) as bar:
            task = bar.add_task(plain(label).plain, total=None)
            yield lambda done, total: bar.update(task, completed=done, total=total or None)
        self.screen.say(f"✓ {label}", "dim")
