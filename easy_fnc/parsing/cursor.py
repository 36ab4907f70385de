"""A reader of values as models write them: JSON, Python literals, and the slips that have only one reading."""

import math
import re
from collections.abc import Callable, Iterator
from typing import Any

from easy_fnc.errors import ParseError
from easy_fnc.limits import variable

_GAP = re.compile(r"(?:\s+|//[^\n]*|#[^\n]*|/\*(?s:.*?)(?:\*/|\Z))*")
_NUMBER = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_KEY = re.compile(r"[\w$-]+")
_CONSTANT = re.compile(r"(?:true|false|null|True|False|None)\b")
_CONSTANTS = {"true": True, "false": False}
_RAW_QUOTES = ("<escape>", '<|"|>')
_QUOTES = ('"""', "'''", '"', "'")
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|U000[0-9a-fA-F]{5}|.)", re.S)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "/": "/", "\\": "\\", '"': '"', "'": "'"}
_DRIVE = re.compile(r"\b[A-Za-z]:\\[^\\]")
ARGUMENT_KEYS = ("params", "arguments", "parameters", "args", "input")


class Unreadable(ParseError):
    """Text that is not the value it started as."""


class CutOff(Unreadable):
    """The text ended in the middle of something."""

    def __init__(self) -> None:
        super().__init__("The text is cut off in the middle of a call, so nothing was run. Write it again in full.")


class Cursor:
    """It only moves forward, which keeps parsing linear."""

    def __init__(self, text: str, deepest: int = 64, at: int = 0) -> None:
        self.text, self.deepest, self.at = text, deepest, at
        self.name_reader: Callable[[int], Any] | None = None  # reads a bare name, where a syntax allows one

    def skip(self) -> None:
        self.at = _GAP.match(self.text, self.at).end()  # type: ignore[union-attr]

    def take(self, pattern: str | re.Pattern[str]) -> re.Match[str] | None:
        if match := re.compile(pattern).match(self.text, self.at):
            self.at = match.end()
        return match

    def sees(self, pattern: str) -> bool:
        return bool(re.compile(pattern).match(self.text, self.at))

    def expect(self, pattern: str | re.Pattern[str], what: str) -> re.Match[str]:
        if match := self.take(pattern):
            return match
        raise self.error(f"expected {what}")

    def error(self, problem: str) -> Unreadable:
        if self.sees(r"\s*(?:[\w.+-]*|/|<[^>\s]*)\s*\Z"):
            return CutOff()
        return Unreadable(f"A call cannot be read: {problem} at {self.text[self.at : self.at + 30]!r}. Correct it.")

    def value(self, depth: int = 0) -> Any:
        self.skip()
        opener = self.text[self.at : self.at + 1]
        if opener in ("{", "[", "("):
            self.at += 1
            if opener == "{":
                return self._object(depth + 1)
            return [self.value(depth + 1) for _ in self.members("]" if opener == "[" else ")", depth + 1)]
        if (text := self.string()) is not None:
            return text
        if match := _NUMBER.match(self.text, self.at):
            return self._number(match)
        if match := self.take(_CONSTANT):
            return _CONSTANTS.get(match[0].lower())
        if self.name_reader:
            return self.name_reader(depth)
        raise self.error("expected a value")

    def members(self, closer: str, depth: int) -> Iterator[None]:
        """Yields before each comma-separated member, and consumes the closer."""
        if depth > self.deepest:
            raise ParseError(f"The text is nested over {self.deepest} deep. Raise {variable('depth')} to allow it.")
        while True:
            self.skip()
            if not self.text.startswith(closer, self.at):
                yield
                self.skip()
                if self.text.startswith(",", self.at):
                    self.at += 1
                    continue
            self.expect(re.escape(closer), f"a comma or {closer}")
            return

    def put(self, entries: dict[str, Any], key: str, value: Any) -> None:
        if entries.setdefault(key, value) != value:
            raise Unreadable(f"A call gives {key!r} two different values. Keep one.")

    def string(self) -> str | None:
        quote = next((quote for quote in (*_RAW_QUOTES, *_QUOTES) if self.text.startswith(quote, self.at)), None)
        if not quote:
            return None
        start, raw = self.at + len(quote), quote in _RAW_QUOTES
        for match in re.compile(re.escape(quote) if raw else rf"(?s)\\.|{quote}").finditer(self.text, start):
            if match[0] == quote:
                self.at = match.end()
                return self.text[start : match.start()] if raw else _unescape(self.text[start : match.start()])
        self.at = len(self.text)
        raise CutOff

    def _object(self, depth: int) -> dict[str, Any]:
        entries: dict[str, Any] = {}
        for _ in self.members("}", depth):
            key = self.string()
            key = self.expect(_KEY, "a key")[0] if key is None else key
            self.skip()
            self.expect(":", "a colon")
            # JSON wrapped in single quotes may hold apostrophes, so it is read as JSON and not as a string.
            wrapped = key == "arguments" and self.take(r"\s*'(?=\s*\{\s*[\"}])")
            self.put(entries, key, self.value(depth))
            if wrapped:
                self.expect(r"\s*'", "a closing quote")
        return entries

    def _number(self, match: re.Match[str]) -> int | float | str:
        digits = match[0].lstrip("+-")
        if len(digits) > 1000 or (not digits.isdigit() and not math.isfinite(float(digits))):
            raise self.error("the number is too large")
        self.at = match.end()
        if not digits.isdigit():
            return float(match[0])
        return match[0] if digits[0] == "0" and digits[1:] else int(match[0])  # leading zeros may matter


def _unescape(body: str) -> str:
    if "\\" not in body:
        return body
    # In a Windows path written with single backslashes, \n and \t begin folder names.
    is_path = _DRIVE.search(body) and any(len(code) == 1 and code not in _ESCAPES for code in _ESCAPE.findall(body))

    def replace(match: re.Match[str]) -> str:
        code = match[1]
        if is_path and code not in "\"'":
            return match[0]
        return chr(int(code[1:], 16)) if len(code) > 1 else _ESCAPES.get(code, match[0])

    return _ESCAPE.sub(replace, body).encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
