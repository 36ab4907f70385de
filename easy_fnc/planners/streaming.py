"""Watching a reply as it comes: what may be passed on, and when to give it up."""

import keyword
import re
from collections import deque

from easy_fnc.backends import OnText
from easy_fnc.errors import BackendError
from easy_fnc.planners.markup import restore

_CIRCLING_TOKENS = 240
_FEWEST_CIRCLES = 4


def stopping_circles(model: str, on_text: OnText | None) -> OnText:
    """A listener that raises once the reply only repeats itself. At temperature 0 it would do so up to its limit."""
    latest = deque[str](maxlen=_CIRCLING_TOKENS)

    def watch(piece: str) -> None:
        latest.append(piece)
        tail = "".join(latest) if len(latest) == _CIRCLING_TOKENS else ""
        if tail and tail[: -len(tail) // _FEWEST_CIRCLES] in tail[1:]:
            raise BackendError(f"{model} kept repeating itself, so it was stopped. Rephrase, or try another model.")
        if on_text:
            on_text(piece)

    return watch


class ProseOnly:
    """Streams a reply up to its first sign of markup or code. `finish` sends the rest, once it has been parsed."""

    def __init__(self, on_text: OnText) -> None:
        self.on_text, self.passed, self.pending = on_text, "", ""

    def __call__(self, piece: str) -> None:
        self.pending += piece
        if not self.passed:
            self.pending = re.sub(r"\A\s*(?:<\|answer\|>\s*)?", "", self.pending)
            if not _begins_as_prose(self.pending):
                return
        prose = re.split(r"<(?![\s\d\u200b])|\[(?:T(?:OOL|O?O?\Z)|\Z)|``?\Z|```|\n\s*[\[{]", self.pending, maxsplit=1)[
            0
        ]
        if prose := prose.rstrip():
            self.passed, self.pending = self.passed + restore(prose), self.pending[len(prose) :]
            self.on_text(restore(prose))

    def finish(self, text: str) -> None:
        if rest := text[len(self.passed) :] if text.startswith(self.passed) else f"\n{text}":
            self.on_text(rest)


def _begins_as_prose(text: str) -> bool:
    """No program begins with two words, unless the first is a keyword."""
    opening = re.match(r"[*\"]*([^\W_][\w'’]*)(?:\*+|[!.]| \w|, \w+ \w)(?!\w*\()|([^\x00-\u2e7f])", text)
    return bool(
        opening
        and not keyword.iskeyword(opening[1] or "")
        and (opening[0][-1] != "." or text[opening.end() :][:1] == " ")
    )
