"""Matching what was said against what the results hold. Nothing here knows any one language."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import mode
from typing import Any

from easy_fnc.json_data.values import jsonable, leaves, to_text
from easy_fnc.plan.suspects import words

_SAME_START = 5  # letters; enough to pass over the endings of words
_MOST_SEARCHES = 6


def stem_of(word: str) -> str:
    return word[:_SAME_START]


def _keys(text: str) -> set[str]:
    return {stem_of(word) for word in words(text)}


def is_among(value: str, text: str) -> bool:
    """Whether every word of the value is in the text, in any order."""
    return bool(_keys(value)) and _keys(value) <= _keys(text)


def options_meant(options: list[str], refused: str, request: str) -> list[str]:
    """Those that the refused value names, or else those that the request does."""
    named = [option for option in options if is_among(option, refused)]
    return named or [option for option in options if is_among(option, request)]


def is_singled_out(row: Any, rows: list[Any], request: str) -> bool:
    """Whether the request shares more words with this row than with any other."""
    said = _keys(request)

    def shared(candidate: Any) -> int:
        return len(said & _keys(" ".join(str(cell) for cell in leaves(jsonable(candidate)) if isinstance(cell, str))))

    return all(shared(row) > shared(other) for other in rows if other is not row)


@dataclass
class Mention:
    """A word of the request that some rows hold, and others do not."""

    word: str
    field: str  # that holds it most often
    cell: str  # that field's text, if it is the same in all those rows
    is_plain: bool  # a short word, or one in a single row's title, may be there by chance
    is_month: bool = False  # the field holds dates

    def is_tested_by(self, code: str) -> bool:
        in_field = is_among(self.field, code)
        return in_field if self.is_month else is_among(self.word, code) and (in_field or not self.is_plain)


def mentions(request: str, used: str, rows: list[dict[str, Any]]) -> list[Mention]:
    """Without the words that `used` holds already."""
    cells = [{field: (cell, _keys(cell)) for field, cell in row.items() if isinstance(cell, str)} for row in rows]
    found, taken = [], _keys(used)
    for word in dict.fromkeys(words(request)):
        if not word.isalpha() or (key := stem_of(word)) in taken:
            continue
        holding = [held for row in cells if (held := {field: cell for field, cell in row.items() if key in cell[1]})]
        is_whole = any(keys == {key} for row in holding for _, keys in row.values())
        if 0 < len(holding) < len(rows) and (is_whole or len(word) > 2):
            field = mode(field for row in holding for field in row)
            texts = {row[field][0] for row in holding if field in row}
            is_plain = len(word) >= _SAME_START - 1 and (is_whole or len(holding) > 1)
            found.append(Mention(word, field, "" if len(texts) > 1 else texts.pop(), is_plain))
    return found


def rows_of(chosen: list[Any], results: Any) -> list[dict[str, Any]]:
    """The rows that hold these values, in the latest table that has any."""
    tables = (rows for rows in reversed(jsonable(results)) if isinstance(rows, list))
    wanted = {to_text(value) for value in chosen}
    picked = (
        [row for row in rows if isinstance(row, dict) and wanted & {*map(to_text, row.values())}] for rows in tables
    )
    return next(filter(None, picked), [])


def shares_a_word(text: str, other: str) -> bool:
    return bool(_keys(text) & _keys(other))


def calls_as_gaps(text: str, functions: list[str]) -> str:
    """A call inside a text stands for its result, so it becomes one <gap>."""
    call = rf"[<{{]?\b((?:{'|'.join(map(re.escape, functions))})\([^()]*\))[>}}]?"
    return re.sub(call, lambda found: f"<{re.sub(r'[<>]', '', found[1])}>", text) if functions else text


def shorter_searches(text: str) -> list[str]:
    """Runs of a search's words, longest first."""
    parts = text.split()[:8]
    spans = (
        " ".join(parts[at : at + size]) for size in range(len(parts) - 1, 1, -1) for at in range(len(parts) - size + 1)
    )
    single = sorted((part for part in parts if len(part) > 2), key=len, reverse=True) if parts[1:] else []
    spans_kept = list(spans)[-(_MOST_SEARCHES // 2) :]
    return [*spans_kept, *single][:_MOST_SEARCHES]


def listed_in(error: str) -> list[str]:
    """The values that an error offers, as in "Choose from: a, b, c"."""
    tail = re.split(r"[:\[(] ?", error.rstrip(".])"))[-1]
    values = [re.sub(r"\A(?:or|and) ", "", part.strip()).strip("'\"") for part in tail.split(",")]
    return values if values[1:] and all(0 < len(value.split()) < 4 for value in values) else []


def as_shaped_in(values: dict[str, Any], tree: ast.expr) -> ast.expr:
    """The expression, mended where it mistakes a plain value, a record and a list of one for each other."""

    class Mender(ast.NodeTransformer):
        def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
            self.generic_visit(node)
            if not isinstance(node.value, ast.Name) or node.value.id not in values:
                return node
            held = jsonable(values[node.value.id])
            if _is_text(node.slice) and isinstance(held, list):  # a table, taken for a mapping by name
                key = ast.literal_eval(node.slice)
                named = [at for at, row in enumerate(held) if isinstance(row, dict) and key in row.values()]
                if len(named) == 1 and key not in held[named[0]]:
                    return ast.Subscript(node.value, ast.Constant(named[0]), ast.Load())
            if _is_text(node.slice) and isinstance(held, list) and len(held) == 1:
                node.value = ast.Subscript(node.value, ast.Constant(0), ast.Load())
            is_first, is_plain = ast.unparse(node.slice) == "0", isinstance(held, str | int | float)
            is_needless = (is_plain and _is_text(node.slice)) or (is_first and (is_plain or isinstance(held, dict)))
            return node.value if is_needless else node

    mended: ast.expr = Mender().visit(tree)
    return mended


def as_spelt_in(results: Any, tree: ast.expr) -> ast.expr:
    """The expression, with its texts compared as a person would: "oak lane" is "The Oak Lane" if only that has it."""
    cells = list(dict.fromkeys(cell for cell in leaves(jsonable(results)) if isinstance(cell, str)))
    for node in ast.walk(tree):
        if not isinstance(node, ast.Compare) or node.ops[1:]:
            continue
        left, right = node.left, node.comparators[0]
        if (
            isinstance(node.ops[0], ast.In | ast.NotIn)
            and _is_text(left)
            and isinstance(right, ast.Subscript | ast.Attribute)
        ):
            part = ast.literal_eval(left)
            if not any(part in cell for cell in cells) or any(_differs_in_case(part, cell) for cell in cells):
                node.left = ast.Constant(part.lower())
                node.comparators = [ast.parse(f"str({ast.unparse(right)}).lower()", mode="eval").body]
        elif isinstance(node.ops[0], ast.Eq | ast.NotEq | ast.In | ast.NotIn):
            for constant in _texts(right):
                constant.value = _nearest(str(constant.value), cells, ".lower()" in ast.unparse(left))
    return tree


def _is_text(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def _differs_in_case(part: str, cell: str) -> bool:
    return part.lower() in cell.lower() and part not in cell


def _texts(node: ast.expr) -> Iterator[ast.Constant]:
    for part in node.elts if isinstance(node, ast.List | ast.Tuple | ast.Set) else [node]:
        if isinstance(part, ast.Constant) and isinstance(part.value, str):
            yield part


def _nearest(text: str, cells: list[str], is_lowered: bool) -> str:
    cells = [cell.lower() for cell in cells] if is_lowered else cells
    if text in cells or not words(text):
        return text
    same = [cell for cell in cells if words(cell) == words(text)]
    near = same or [cell for cell in cells if words(text)[1:] and set(words(text)) <= set(words(cell))]
    return near[0] if len(near) == 1 else text
