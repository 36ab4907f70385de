"""A model's reply as calls or as an answer."""

import re
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass, field
from functools import cache, partial

from easy_fnc.errors import LimitError, ParseError
from easy_fnc.limits import Limits
from easy_fnc.parsing import syntaxes
from easy_fnc.parsing.cursor import Cursor, CutOff, Unreadable
from easy_fnc.parsing.program_text import calls_a_function
from easy_fnc.parsing.readers import NAME, PYTHON_CALL, Readers
from easy_fnc.parsing.shapes import LIST_KEYS, NAME_KEYS, function_name, looks_like_calls
from easy_fnc.plan import Call
from easy_fnc.toolbox import Toolbox

_PAYLOAD = rf"\s*(?:\Z|[\[{{]|```|{PYTHON_CALL}|[\w.:-]+(?:\Z|[\[<]))"
_LINE_END = r"(?:[ \t]*[}.;])*[ \t\r]*(?:\n|\Z|```|<[|/]|#|//)"
_NAMED = re.compile(rf"""\b(?:{"|".join(NAME_KEYS)})["']?\s*:\s*["']({NAME})""")
_CALL_KEY = re.compile(rf"""\b(?:params|arguments|thoughts|{"|".join(LIST_KEYS)})["']?\s*:""")


@dataclass
class Reply:
    calls: list[Call] = field(default_factory=list)
    text: str = ""
    thoughts: str = ""
    program: str = field(default="", kw_only=True)  # the Python that the calls were compiled from, if any


def parse_reply(
    text: str, toolbox: Toolbox | None = None, *, limits: Limits | None = None, known: Container[str] = ()
) -> Reply:
    """Read a reply in any known syntax. A ParseError means that it holds calls that must not run.

    `known` holds the outputs of earlier plans, which a program may use.
    """
    limits = limits or Limits.from_env()
    try:
        limits.enforce("reply_bytes", len(text.encode(errors="surrogatepass")), "The size of the text in bytes")
    except LimitError as error:
        raise ParseError(str(error)) from None
    return _Scan(text.removeprefix("\ufeff"), toolbox or Toolbox(), limits.depth, known).reply()


class _Scan:
    """One pass from marker to marker. A reader consumes its strings whole, so markup inside them is data."""

    def __init__(self, text: str, toolbox: Toolbox, deepest: int, known: Container[str]) -> None:
        self.text, self.toolbox = text, toolbox
        self.cursor = Cursor(text, deepest)
        self.found = Readers(self.cursor, toolbox, known=known)
        self.start = len(text) - len(text.lstrip())  # of what follows the reasoning
        self.saw_calls = False
        self.in_broken_list = False

    def reply(self) -> Reply:
        cursor, (markers, rows) = self.cursor, _table()
        self._resume(0)
        while match := markers.search(self.text, cursor.at):
            self.found.prose.append(self.text[cursor.at : match.start()])
            pattern, handle = rows[int(str(match.lastgroup)[1:])]
            cursor.at = match.end()
            try:
                handle(self, pattern.match(self.text, match.start()))
            except Unreadable as error:
                # It may only have been a draft, in reasoning whose opening tag was in the prompt.
                end = re.compile(syntaxes.THINKING_END).search(self.text, cursor.at)
                if not end or isinstance(error, CutOff):
                    raise
                self.thinking_end(end)
        rest = self.text[cursor.at :]
        if self.found.calls and re.search(r"(?:(?<!\S)[\[{]|<(?!/)[^\s<>]{0,30}|\[[A-Z_]{1,12})\Z", rest.rstrip()):
            raise CutOff
        return self._finish("".join([*self.found.prose, rest]))

    def _finish(self, prose: str) -> Reply:
        prose = re.sub(syntaxes.END_TOKENS, "", prose)
        if self.saw_calls:
            prose = re.sub(syntaxes.WRAPPERS, "", prose)
            if labelled := re.match(r"(?is)\W*Model Thoughts:(.*)Function calls:", prose):
                self.found.thoughts.append(labelled[1].rstrip("- \n"))
                prose = prose[labelled.end() :]
        prose = re.sub(r"<\|start\|>assistant", "", prose)
        thoughts = "\n".join(filter(None, map(str.strip, self.found.thoughts)))
        return Reply(self.found.calls, prose.strip(), thoughts, program="\n".join(self.found.written))

    def keep(self, start: int) -> None:
        self.found.prose.append(self.text[start : self.cursor.at])

    def quoted(self, match: re.Match[str]) -> None:
        self.keep(match.start())

    def thinking(self, match: re.Match[str], closer: str) -> None:
        if not (end := re.compile(closer).search(self.text, match.end())):
            if self._begins_line(match.start()) or _table()[0].search(self.text, match.end()):
                raise ParseError("The reply is cut off while the model is still thinking. Ask again, or allow more.")
            return self.keep(match.start())
        self.found.thoughts.append(self.text[match.end() : end.start()])
        return self._resume(end.end())

    def thinking_end(self, match: re.Match[str]) -> None:
        self.found = Readers(self.cursor, self.toolbox, thoughts=self.found.thoughts, known=self.found.known)
        self.found.thoughts.append(self.text[self.start : match.start()])
        self.saw_calls = self.in_broken_list = False
        self._resume(match.end())

    def _resume(self, position: int) -> None:
        self.cursor.at = position
        self.cursor.take(r"\s*")
        self.start = self.cursor.at
        fenced = self.cursor.take(r"(?i)```(?:python3?|py)?[ \t]*\r?\n")
        if not self.text.startswith("\n", self.cursor.at - 1):  # the first line keeps its indentation
            self.cursor.at = self.cursor.at if fenced else max(position, self.text.rfind("\n", 0, self.start) + 1)
        if self.found.program(bool(fenced), rf"{'```' * bool(fenced)}\s*(?:\Z|{syntaxes.END_TOKENS})"):
            self.saw_calls = True
        elif fenced and "```" not in self.text[self.cursor.at :] and calls_a_function(self.text, self.toolbox):
            raise CutOff
        else:
            self.cursor.at = self.start

    def answer(self, match: re.Match[str], closer: str) -> None:
        end = re.compile(closer).search(self.text, match.end())
        assert end
        self.found.prose.append(self.text[match.end() : end.start()])
        self.cursor.at = end.end()

    def invented_result(self, match: re.Match[str]) -> None:
        if self.found.calls:
            self.cursor.take(rf"(?s).*?(?={syntaxes.THINKING_END}|\Z)")
        else:
            self.keep(match.start())

    def marked(self, match: re.Match[str], read: Callable[[Readers, str], None]) -> None:
        if not (match.groups() or self._begins_line(match.start()) or self.cursor.sees(_PAYLOAD)):
            return self.keep(match.start())  # a marker named in a sentence
        self.saw_calls = True
        return read(self.found, match[1] if match.groups() else "")

    def code_block(self, match: re.Match[str]) -> None:
        """Code among prose is part of an answer."""
        self.cursor.take(rf"(?s).*?(?:```|\Z|(?={syntaxes.THINKING_END}))")
        self.keep(match.start())

    def bare_python(self, match: re.Match[str]) -> None:
        self.cursor.at = match.start()
        listed = match[0].startswith("[")
        if not (
            (self._begins_line(match.start()) if listed else match.start() == self.start)
            and self._python(_LINE_END if listed else rf"\s*(?:\Z|{syntaxes.END_TOKENS})")
        ):
            self.cursor.at = max(self.cursor.at, match.end())
            self.keep(match.start())

    def _python(self, ending: str) -> bool:
        first = re.compile(rf"\[?\s*(?:\w+[ \t]*=[ \t]*)?(?:print\()?({NAME})\(").match(self.text, self.cursor.at)
        if not first:
            return False
        known = function_name(first[1], self.toolbox) in self.toolbox
        listed = self.cursor.sees(r"\[")
        if not known and not (listed and self.cursor.at == self.start and self.cursor.sees(r"[^(]*\(\s*(?:\w+=|\))")):
            return False
        before = len(self.found.calls)
        try:
            self.found.python()
        except Unreadable as error:
            if listed or isinstance(error, CutOff) or self.text.rstrip().endswith(")"):
                raise
        else:
            if self.cursor.take(ending):
                self.saw_calls = True
                return True
        del self.found.calls[before:]
        return False

    def bare_data(self, match: re.Match[str]) -> None:
        """JSON that no marker announces. It runs only if it has a call's shape and does not sit inside a sentence."""
        cursor, start = self.cursor, match.start()
        cursor.at = start
        stands_alone = self._begins_line(start) or (self.saw_calls and self._after(start, "},;]"))
        try:
            value = cursor.value()
        except Unreadable as error:
            seen = self.text[start : cursor.at]
            if (stands_alone or self._after(start, ".!")) and self._meant_as_calls(seen, start, error):
                raise
            self.in_broken_list |= stands_alone and bool(re.match(r"\[\s*\{", seen))
            cursor.at = max(cursor.at, match.end())
            return self.keep(start)
        if value == [] and start == self.start and cursor.sees(r"\s*\Z"):
            return None
        ends_line = cursor.sees(rf"{_LINE_END}|\s*[,;\]]?\s*(?:[\[{{]|\Z)")
        placed = start == self.start or (stands_alone and (ends_line or self._after(start, "\n")))
        if not (looks_like_calls(value, self.toolbox) and (placed or (ends_line and self._after(start, ".!")))):
            return self.keep(start)
        if self.in_broken_list or cursor.sees(r"[\s}]*,\s*(?:\Z|[\"'])"):
            raise cursor.error("the list of calls is broken")
        self.saw_calls = True
        self.found.data(value)
        cursor.take(r"(?:\s*\})*[ \t]*[,;]?")
        return None

    def _meant_as_calls(self, seen: str, start: int, error: Unreadable) -> bool:
        if isinstance(error, CutOff) and (self.saw_calls or (start == self.start and seen.count(":") < 2)):
            return True
        line = seen + self.text[self.cursor.at : self.cursor.at + 200].partition("\n")[0]
        if re.search(r"""["'](?:properties|returns)["']\s*:""", line) and not _CALL_KEY.search(line):
            return False
        return bool(_CALL_KEY.search(line)) or any(name in self.toolbox for name in _NAMED.findall(line))

    def _begins_line(self, position: int) -> bool:
        """At the start of a line, or right after a label or a tag."""
        return position == self.start or self._after(position, (*"\n:>", "```", "```json"))

    def _after(self, position: int, endings: Iterable[str]) -> bool:
        before = self.text[max(0, position - 200) : position].rstrip(" \t") or "\n"
        return before.endswith(tuple(endings))


_Row = tuple[re.Pattern[str], Callable[..., None]]


@cache
def _table() -> tuple[re.Pattern[str], list[_Row]]:
    rows: list[tuple[str, Callable[..., None]]] = [
        *((opener, partial(_Scan.thinking, closer=closer)) for opener, closer in syntaxes.THINKING),
        (syntaxes.THINKING_END, _Scan.thinking_end),
        *((opener, partial(_Scan.answer, closer=closer)) for opener, closer in syntaxes.ANSWERS),
        (syntaxes.INVENTED_RESULT, _Scan.invented_result),
        *((marker, partial(_Scan.marked, read=read)) for marker, read in syntaxes.CALLS),
        (r"```(?!(?i:json\w*|js|javascript|text|xml)\b)(\w+)[ \t]*\r?\n", _Scan.code_block),
        (r"```|`[^`\n]{1,400}`(?!`)", _Scan.quoted),
        (rf"\[\s*{PYTHON_CALL}|(?<![\w.-]){PYTHON_CALL}", _Scan.bare_python),
        (r"""\[(?=\s*(?:[{\]/#]|\Z))|\{(?=\s*(?:["'/#]|\w+\s*:|\w*\Z))""", _Scan.bare_data),
    ]
    markers = re.compile("|".join(f"(?P<r{index}>{pattern})" for index, (pattern, _) in enumerate(rows)))
    return markers, [(re.compile(pattern), handle) for pattern, handle in rows]
