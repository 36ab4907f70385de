"""An answer on its way to the user. Nothing is passed on that the review might still withdraw."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from easy_fnc.readings.text import sentences


@dataclass
class Speech:
    emit: Callable[[str], Any]
    may_be_said: Callable[[str], bool]  # of one sentence
    _is_watched: bool = False
    _is_stopped: bool = False
    _kept: str = ""  # what was passed on of a reply that was then withdrawn
    _passed: str = ""
    _held: list[str] = field(default_factory=list)

    def begin(self, is_watched: bool) -> None:
        """A new reply. Unwatched, each piece is passed on as it comes."""
        self._is_watched, self._is_stopped, self._passed, self._held = is_watched, bool(self._kept), "", []

    def __call__(self, piece: str) -> None:
        if not self._is_watched:
            self.emit(piece)
            return
        self._held.append(piece)
        while not self._is_stopped and (ended := sentences("".join(self._held))[:-1]):
            if self.may_be_said(ended[0]):
                self._pass(len(ended[0]))
            else:
                self._is_stopped = True

    def _pass(self, length: int) -> None:
        while length:
            piece, rest = self._held[0][:length], self._held[0][length:]
            self._held[:1] = [rest] if rest else []
            self._passed, length = self._passed + piece, length - len(piece)
            self.emit(piece)

    def withdraw(self) -> None:
        """The sentences that were passed on are sound, and stay the start of the answer."""
        self._kept, self._passed, self._held = self._kept + self._passed, "", []

    def finish(self, text: str) -> tuple[str, list[str]]:
        """The whole answer, and the pieces of it that are still to be passed on."""
        if self._kept:
            rest = "".join(sentence for sentence in sentences(text) if sentence.strip() not in self._kept)
            return self._kept + rest, [rest] if rest else []
        if self._passed + "".join(self._held) == text:
            return text, self._held
        return text, [text.removeprefix(self._passed) if text.startswith(self._passed) else f"\n{text}"]
