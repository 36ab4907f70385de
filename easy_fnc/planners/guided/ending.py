"""Where a program ends. A small model goes on: it explains, repeats itself, or works through the other functions."""

import ast
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from easy_fnc.json_data.values import to_json
from easy_fnc.parsing.idioms import function_names
from easy_fnc.plan.expressions.walker import parse
from easy_fnc.planners.guided.sheet import Sheet
from easy_fnc.readings.notes import notes_on
from easy_fnc.readings.text import is_among, stems, telling_stems, telling_words, words
from easy_fnc.toolbox import Tool
from easy_fnc.toolbox.names import in_words, is_message

_STATEMENT = re.compile(r"(?:for|if|import|from)\b|[\w, ]+ [-+]?= |[\w.]+[(\[]|[\[#]")
_GOES_ON = re.compile(r"\s|\Z|else\b|elif\b")
_WORDS_OF_PROSE = 4


class Ending:
    """A further change belongs only if it deals with a word of the request that the ones before it did not."""

    def __init__(self, sheet: Sheet, setters: Sequence[str] = ()) -> None:
        """`setters` are for a value of the request that another change could not take."""
        self.sheet, self.tools, self._setters = sheet, function_names(sheet.toolbox), setters
        self._checked, self._is_past = 0, False
        self.unfounded: set[str] = set()  # the changes that were kept all the same

    def is_past(self, text: str) -> bool:
        """While it is being written: whether its latest line already lies beyond the end."""
        before, _, line = text.rpartition("\n")
        if line.startswith("#") and before.endswith("\n") and '"""' not in text and not parsed(before):
            return True  # it would remark on its broken code, and write it again, until its tokens run out
        is_prose = len(line.split()) > _WORDS_OF_PROSE and not _STATEMENT.match(line)
        if not _GOES_ON.match(line) and line[3:] and (len(before) > self._checked or is_prose) and parsed(before):
            self._checked = len(before)
            kept, is_cut, left = self._kept(before)
            self._is_past = is_cut or is_prose or bool(self._calls(kept) and not left and not self._is_a_series(line))
        return self._is_past

    def trimmed(self, text: str) -> str:
        lines = [line for line in text.split("\n") if not line.startswith("```")]
        for end in range(len(lines), 0, -1):
            rest = lines[end : end + 1]
            if parsed(whole := "\n".join(lines[:end])) and self._calls(whole):
                # A broken line of code is an error to mend. Only prose, or what was stopped short, is left behind.
                is_broken = rest and not self._is_past and (_GOES_ON.match(rest[0] or "x") or _STATEMENT.match(rest[0]))
                return text if is_broken else self._kept(whole)[0]
        return text

    def is_short(self, program: str) -> bool:
        """Whether it is whole, and leaves words of the request unused."""
        return bool(parsed(program) and self._kept(program)[2])

    def _is_a_series(self, line: str) -> bool:
        """The same change for one row after another has no words of its own."""
        name = line.partition("(")[0]
        return any(chosen.startswith(name) for chosen in self._chosen)

    def _is_a_chosen_message(self, tool: Tool) -> bool:
        """It is in the model's own words, so it may deal with words of the request and use none of them."""
        return tool.name in self.sheet.intent.possible and any(map(is_message, tool.required))

    @property
    def _chosen(self) -> list[str]:
        """Those that need no words of their own. A further read must at least have one in its name."""
        intent = self.sheet.turn.intent
        reads = intent.reads if intent and self.sheet.situation.is_blind else []
        asked = telling_stems(self.sheet.request)
        further = [name for name in reads[1:] if asked & set(stems(in_words(name)))]
        return [*intent.changes[:1], *reads[:1], *further, *self._setters] if intent else []

    def _kept(self, program: str) -> tuple[str, bool, set[str]]:
        """The part that belongs, whether something after it does not, and the request's words that are left."""
        lines, tree = program.split("\n"), parsed(program)
        left, seen, end, start = set(telling_words(self.sheet.request)), set[str](), 0, 0
        loops: dict[Tool, str] = {}  # the first in which each is called
        for statement, key in _statements(tree.body if tree else []):
            code = "\n".join(line for line in lines[start : statement.end_lineno] if not line.lstrip().startswith("#"))
            if not (calls := self._calls(code)):
                continue
            used = {word for word in left if is_among(word, self._vocabulary(code, calls))}
            loop = key.partition(":")[0] if key.startswith("for ") else ""
            is_another_loop = all(loop and loops.setdefault(tool, loop) != loop for tool in calls)
            is_idle = bool(seen) and not used and (is_another_loop or any(t.name not in self._chosen for t in calls))
            if is_idle and len(left) > 1 and all(map(self._is_a_chosen_message, calls)):
                self.unfounded |= {tool.name for tool in calls}
                used, is_idle = left, False
            if is_idle or key in seen:
                return _tidy(lines[:end]), True, left
            left, end = left - used, statement.end_lineno or end
            seen, start = seen | {key}, end
        return _tidy(lines[:end]), False, left

    def _calls(self, code: str) -> list[Tool]:
        """Its changes; or its calls of any kind, where nothing is to run."""
        called = (self.tools.get(name) for name in re.findall(r"([\w.]+)\(", re.sub(r"(?m)^\s*#.*", "", code)))
        return [tool for tool in called if tool and (tool.effects or self.sheet.situation.is_blind)]

    def _vocabulary(self, code: str, calls: list[Tool]) -> set[str]:
        sheet = self.sheet
        given = [text or int(number) for text, number in re.findall(r'"([^"\n]+)"|=(\d{1,15})\b', code)]
        rows = [row.fields for value in given for row in sheet.origins.found.rows.meant_by("id", value)]
        rows += [value for name in re.findall(r"\w+", code) if isinstance(value := sheet.values.get(name), dict)]
        notes = [
            note
            for note in notes_on(sheet.request, sheet.turn.at, sheet.toolbox)
            if note.split(" = ")[-1].split()[0] in code
        ]
        about = (f"{in_words(tool.name)} {tool.description}" for tool in calls)
        return set(
            words(" ".join([re.sub(r"\.0\b", "", code), to_json([list(row.values()) for row in rows]), *notes, *about]))
        )


def _statements(block: list[ast.stmt], under: str = "") -> Iterator[tuple[ast.stmt, str]]:
    """Those after which a program may end, inside a loop too. Each has a key that only its repeat shares."""
    for statement in block:
        if isinstance(statement, ast.For | ast.If) and not statement.orelse:
            yield from _statements(statement.body, under + ast.unparse(statement).partition("\n")[0])
        else:
            yield statement, under + ast.dump(statement)


def parsed(program: str) -> ast.Module | None:
    with suppress(SyntaxError):
        tree: ast.Module = parse(program, "exec")
        return tree
    return None


def _tidy(lines: list[str]) -> str:
    return "\n".join(line for line in lines if line.strip() or '"""' in "".join(lines))
