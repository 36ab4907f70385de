"""What a plan tested, in plain words. No check can tell a wrong condition from a right one, but its user can."""

import ast
from collections.abc import Iterator
from contextlib import suppress

from easy_fnc.json_data.values import to_text
from easy_fnc.plan import Run
from easy_fnc.plan.entries import Computed, If, walk
from easy_fnc.plan.expressions import expression
from easy_fnc.toolbox.names import in_words

_SIGNS = {
    ast.Eq: "=", ast.Is: "=", ast.NotEq: "≠", ast.IsNot: "≠", ast.Lt: "<", ast.LtE: "≤", ast.Gt: ">", ast.GtE: "≥",
    ast.In: "in", ast.NotIn: "not in",
}  # fmt: skip


class _NotPlain(Exception):
    """It could only be told as code."""


def tested(run: Run) -> list[str]:
    """Its conditions and filters, if all of them can be put plainly: a part would misstate it."""
    with suppress(_NotPlain):
        return list(dict.fromkeys(map(_spoken, _tests(run))))
    return []


def names_tested(run: Run) -> list[str]:
    """The names that its tests compare with. A lower-case state is none: it may be the data's word for the user's."""
    comparisons = (node for test in _tests(run) for node in ast.walk(test) if isinstance(node, ast.Compare))
    sides = (side for each in comparisons for side in (each.left, *each.comparators))
    texts = (side.value for side in sides if isinstance(side, ast.Constant) and isinstance(side.value, str))
    return list(dict.fromkeys(text for text in texts if text[:2].isalpha() and text[1:] and text.istitle()))


def _tests(run: Run) -> Iterator[ast.expr]:
    for entry in (entry for entry in walk(run.calls) if isinstance(entry, Computed)):
        tree = expression(entry.source).tree
        yield from [tree] if isinstance(entry, If) else []
        yield from (test for node in ast.walk(tree) if isinstance(node, ast.comprehension) for test in node.ifs)


def _spoken(node: ast.expr) -> str:
    match node:
        case ast.BoolOp(op, parts):
            return (" and " if isinstance(op, ast.And) else " or ").join(map(_grouped, parts))
        case ast.UnaryOp(ast.Not(), inner):
            return f"not {_grouped(inner)}"
        case ast.Compare(left, [op], [right]) if _spoken(left) != _spoken(right):  # "id = id" tells nothing
            return f"{_spoken(left)} {_SIGNS[type(op)]} {_spoken(right)}"
        case ast.Subscript(_, ast.Constant(str(field))):
            return in_words(field)
        case ast.Constant(value):
            return {"None": "nothing", "True": "yes", "False": "no"}.get(repr(value), to_text(value))
    raise _NotPlain


def _grouped(node: ast.expr) -> str:
    return f"({_spoken(node)})" if isinstance(node, ast.BoolOp) else _spoken(node)
