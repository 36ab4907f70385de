"""The few readers that every syntax shares. Each starts after a marker and leaves the cursor after its calls."""

import re
from collections.abc import Container
from dataclasses import dataclass, field
from typing import Any

from easy_fnc.parsing.cursor import Cursor, CutOff, Unreadable
from easy_fnc.parsing.program import compile_program
from easy_fnc.parsing.program_text import is_program
from easy_fnc.parsing.shapes import calls_from, decode_arguments, envelope_key, function_name
from easy_fnc.plan import Call
from easy_fnc.plan.expressions.operations import DATE_PARTS
from easy_fnc.plan.references import IDENTIFIER, Reference
from easy_fnc.toolbox import Toolbox

NAME = r"[^\W\d][\w.-]{0,200}"
PYTHON_CALL = rf"(?:{IDENTIFIER}[ \t]*=[ \t]*)?{NAME}\("
_FENCE = r"(?:```\w*\s*)?"
# Markup ends a program, unless it stands in a string.
_END_OF_PROGRAM = re.compile(
    r"""(?s)\"\"\".*?\"\"\"|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|(?P<end>```|<[|/｜<]\w|<end_of_turn>|\[TOOL_)"""
)
_XML_PAIR = (
    r"""\s*<(?:parameter=([^>\n]+)|parameter name="([^">\n]+)"[^>\n]*)>|\s*<arg_key>([^<]*)</arg_key>\s*<arg_value>"""
)
_XML_VALUE_END = re.compile(r"</(?:parameter|arg_value)>|(?=<parameter=|</function>|</invoke>)")


@dataclass
class Readers:
    cursor: Cursor
    toolbox: Toolbox
    calls: list[Call] = field(default_factory=list)
    thoughts: list[str] = field(default_factory=list)
    prose: list[str] = field(default_factory=list)
    variables: set[str] = field(default_factory=set)
    known: Container[str] = ()  # the outputs of earlier plans
    written: list[str] = field(default_factory=list)  # the programs that were compiled
    takes_parts: bool = False  # a reference cannot take every part that Python can, such as a text's first letter

    def any_calls(self, _name: str = "") -> None:
        """JSON or Python calls, one or several."""
        cursor = self.cursor
        cursor.take(rf"\s*{_FENCE}")
        if self.program(fenced=True):
            return
        if cursor.sees(rf"\[?\s*{PYTHON_CALL}"):
            self.python()
            return
        while True:
            self.data(cursor.value())
            cursor.take(r"(?:\s*\})*")
            if not cursor.take(r"\s*(?:[,;]\s*)?(?=\{|\[\s*\{)"):
                break
        if cursor.sees(r"\s*,\s*(?:\Z|[\"'])"):
            raise cursor.error("a brace closes the call too early")

    def program(self, fenced: bool, must_end: str = "") -> bool:
        """Read a program, if one stands here and `must_end` follows it. Plain calls are read more forgivingly."""
        cursor = self.cursor
        if cursor.sees(r"\[?\s*\{|<"):
            return False
        ends = (found.start() for found in _END_OF_PROGRAM.finditer(cursor.text, cursor.at) if found["end"])
        text = cursor.text[cursor.at : next(ends, None)]
        is_whole = re.compile(must_end).match(cursor.text, cursor.at + len(text))
        if not is_whole or not is_program(text, self.toolbox, self.known, fenced):
            return False
        plain = Readers(Cursor(text, cursor.deepest), self.toolbox)
        try:
            plain.python()
            plain.cursor.expect(r"(?:[\s;.}]|(?:#|//)[^\n]*(?=\n|\Z))*\Z", "the end")
            if plain.takes_parts or re.search(r"\.__\w+__", text):
                raise Unreadable
        except Unreadable:
            plain.calls = compile_program(text, self.toolbox, self.known)
            self.written.append(text.strip())
        self.calls += plain.calls
        cursor.at += len(text)
        return True

    def data(self, value: Any) -> None:
        self.calls += calls_from(value, self.toolbox, self.cursor.deepest, self.known)
        if envelope_key(value):
            self.thoughts += [str(value["thoughts"])] if value.get("thoughts") else []
            self.prose += [str(value[key]) for key in ("answer", "content") if value.get(key)]

    def arguments(self, name: str) -> None:
        """The marker held the name. The arguments follow as an object or as tagged pairs."""
        cursor, name = self.cursor, function_name(name, self.toolbox)
        is_json = cursor.take(rf"\s*{_FENCE}(?=\{{)")
        params = decode_arguments(cursor.value(), name) if is_json else self._tagged_pairs()
        self.calls.append(Call(name, params))

    def _tagged_pairs(self) -> dict[str, Any]:
        cursor, params = self.cursor, dict[str, Any]()
        while pair := cursor.take(_XML_PAIR):
            if not (end := _XML_VALUE_END.search(cursor.text, cursor.at)):
                raise CutOff
            value = re.sub(r"\A\r?\n|\r?\n\Z", "", cursor.text[cursor.at : end.start()])
            cursor.put(params, (pair[1] or pair[2] or pair[3] or "").strip(), value)
            cursor.at = end.end()
        cursor.expect(r"\s*</(?:function|invoke|tool_call)>", "the arguments or a closing tag")
        return params

    def python(self) -> None:
        """A list of calls, or one call to a line. Only literals, variables and calls are read; nothing is run."""
        cursor = self.cursor
        cursor.name_reader = self._python_name
        try:
            if cursor.take(r"\s*\["):
                for _ in cursor.members("]", 1):
                    self._statement()
                return
            self._statement()
            while cursor.take(rf"(?:[\s,;]|#[^\n]*\n)*(?={PYTHON_CALL})"):
                self._statement()
        finally:
            cursor.name_reader = None

    def _statement(self) -> None:
        cursor = self.cursor
        cursor.skip()
        target = cursor.take(rf"({IDENTIFIER})[ \t]*=[ \t]*")
        printed = "print" not in self.toolbox and cursor.take(r"print\(\s*")
        if not (printed and (shown := cursor.take(rf"{IDENTIFIER}(?=\s*\))"))):
            self._python_call(cursor.expect(rf"({NAME})\(", "a call")[1], target[1] if target else None, 1)
        elif shown[0] not in self.variables:
            raise cursor.error(f"nothing defines {shown[0]!r}")
        if printed:
            cursor.expect(r"\s*\)", "a closing bracket")

    def _python_call(self, written: str, output: str | None, depth: int) -> None:
        cursor, params, name = self.cursor, dict[str, Any](), function_name(written, self.toolbox)
        unnamed = iter(tool.properties if (tool := self.toolbox.get(name)) else ())
        for _ in cursor.members(")", depth):
            keyword = cursor.take(r"([^\W\d][\w-]*)\s*=")
            value = cursor.value(depth)
            if (key := keyword[1] if keyword else next(unnamed, None)) is None:
                raise Unreadable(f"An argument of {name} has no name. Write each as name=value.")
            cursor.put(params, key, value)
        self.calls.append(Call(name, params, output))
        self.variables.add(output or "")

    def _python_name(self, depth: int) -> str:
        """A variable or a nested call, as a reference."""
        cursor = self.cursor
        if nested := cursor.take(rf"({NAME})\("):
            name = f"nested_{cursor.at}"
            self._python_call(nested[1], name, depth + 1)
        else:
            name = cursor.expect(IDENTIFIER, "a value")[0]
            if name not in self.variables:
                raise cursor.error(f"nothing defines {name!r}, and text needs quotes,")
        path: list[str | int] = []
        while part := cursor.take(r"""\.(\w+)|\[(-?[0-9]{1,18})\]|\[["']([^"'$\n]*)["']\]"""):
            path.append(int(part[2]) if part[2] else part[1] or part[3])
        self.takes_parts |= bool(path and (isinstance(path[-1], int) or path[-1] in DATE_PARTS))
        return str(Reference(name, tuple(path)))
