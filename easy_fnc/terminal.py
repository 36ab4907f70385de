"""The terminal. Everything is printed as plain text, so neither markup nor an escape in it has any effect."""

import re
import sys
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import IO, Any

from rich.console import Console, RenderableType
from rich.live import Live
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TimeElapsedColumn
from rich.status import Status
from rich.table import Table
from rich.text import Text

from easy_fnc.json_data.values import to_json
from easy_fnc.provision.setup import Advance, DownloadDialog

# Control characters, and those that reorder, break or hide text.
_UNSAFE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\U000e0000-\U000e007f]")


def plain(text: object, style: str = "") -> Text:
    return Text(_UNSAFE.sub(lambda found: ascii(found[0])[1:-1], str(text)), style=style)


def one_line(text: str) -> str:
    return " ".join(text.split())


def call_text(name: str, params: Mapping[str, Any]) -> str:
    return one_line(name) + f"({', '.join(f'{one_line(str(key))}={to_json(v)}' for key, v in params.items())})"


def markdown(text: str) -> RenderableType:
    """Nothing in it is hidden: HTML and pictures stay text, a link shows its address, and lines stay lines."""
    from markdown_it import MarkdownIt
    from rich.markdown import Markdown

    rendered = Markdown("", hyperlinks=False, code_theme="ansi_dark")
    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["image", "reference", "entity"])
    rendered.parsed = parser.parse(plain(text).plain)
    for token in (child for parent in rendered.parsed for child in parent.children or ()):
        token.type = "hardbreak" if token.type == "softbreak" else token.type
    return rendered


class _Timed:
    def __init__(self, label: str, since: float) -> None:
        self.label, self.since = label, since

    def __rich__(self) -> Text:
        seconds = time.monotonic() - self.since
        return plain(f"{self.label} · {seconds:.0f} s" if seconds >= 1 else self.label, "dim")


class Screen:
    def __init__(self, file: IO[str] | None = None) -> None:
        self.console = Console(file=file or sys.stdout, highlight=False)
        self._spinner: Status | None = None
        self._live: Live | None = None
        self._prose = ""

    def say(self, text: object = "", style: str = "", end: str = "\n") -> None:
        self.rest()
        if self.console.is_terminal:
            self.console.print(plain(text, style), end=end)
        else:  # rich would turn tabs into spaces
            print(plain(text).plain, end=end, file=self.console.file, flush=True)

    def stream(self, piece: str) -> None:
        """Part of an answer, until `end_stream`. A terminal shows it as Markdown."""
        self.rest()
        self._prose += piece
        if not self.console.is_terminal:
            return self.say(piece, end="")
        if not self._live:
            self._live = Live(console=self.console, transient=True, get_renderable=lambda: markdown(self._prose))
            self._live.start()
        return None

    def end_stream(self) -> None:
        if self._live:
            self._live.stop()
            self.console.print(markdown(self._prose))
        elif self._prose:
            self.say()
        self._live, self._prose = None, ""

    def table(self, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        table = Table(box=None, pad_edge=False, show_header=any(headings))
        for heading in headings:
            table.add_column(heading, overflow="fold")
        for first, *rest in rows:
            table.add_row(plain(first, "cyan"), *map(plain, rest))
        self.console.print(table)

    def spin(self, label: str, since: float | None = None) -> None:
        """`since` is the monotonic time from which the seconds are counted."""
        self.rest()
        if self.console.is_terminal:
            self._spinner = self.console.status(_Timed(label, since or time.monotonic()))
            self._spinner.start()

    def rest(self) -> None:
        spinner, self._spinner = self._spinner, None
        if spinner:
            spinner.stop()

    def confirm(self, question: str) -> bool:
        return self.ask(f"{question} [y/N]") in ("y", "yes")

    def ask(self, question: str) -> str:
        return self.ask_as_typed(question).lower()

    def edit(self, label: str, text: str, is_code: bool = False) -> str:
        """The text as the user leaves it. In code, Enter on an empty last line ends the editing."""
        from prompt_toolkit import prompt
        from prompt_toolkit.key_binding import KeyBindings

        def enter(event: Any) -> None:
            buffer = event.current_buffer
            is_over = buffer.document.on_last_line and not buffer.document.current_line.strip()
            buffer.validate_and_handle() if is_over or not is_code else buffer.newline()

        keys = KeyBindings()
        keys.add("enter")(enter)
        self.rest()
        shown = plain(text).plain + "\n" * is_code
        typed = prompt(label, default=shown, multiline=is_code, key_bindings=keys, prompt_continuation="")
        return text if typed.strip() == shown.strip() else typed.strip()

    def ask_as_typed(self, question: str) -> str:
        """Only someone at a terminal can reply."""
        if not is_interactive():
            return ""
        _discard_typed_ahead()
        self.say(f"{question} ", "bold yellow", end="")
        return sys.stdin.readline().strip()


def is_interactive() -> bool:
    return bool(sys.stdin and sys.stdin.isatty())


def _discard_typed_ahead() -> None:
    """What was typed before a question was shown is no answer to it."""
    if sys.platform != "win32":
        import termios

        termios.tcflush(sys.stdin, termios.TCIFLUSH)


class ScreenDialog(DownloadDialog):
    def __init__(self, screen: Screen, download: bool, idle_seconds: float = 0) -> None:
        super().__init__(download, idle_seconds)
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


ScreenSetup = ScreenDialog  # its earlier name
