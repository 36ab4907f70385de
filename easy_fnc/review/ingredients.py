"""The written values that flow into an argument, through any variables, loops and earlier plans."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from easy_fnc.errors import LimitError
from easy_fnc.limits import Limits
from easy_fnc.plan import Call
from easy_fnc.plan.entries import Computed, For, walk
from easy_fnc.plan.expressions import Budget, expression
from easy_fnc.plan.references import Reference, split

_WORKS_OUT = frozenset({"sum", "len", "round", "floor", "ceil", "sqrt", "abs", "count", "add_days", "days_between"})
_SELECTS = frozenset({"max", "min", "sorted"})
_PASSES_ARGUMENTS = frozenset({"join", "format", "replace"})  # of the methods; the others only select


@dataclass(frozen=True)
class Constant:
    value: Any
    parts: tuple[Any, ...] = ()  # for arithmetic on constants alone, such as 500 / 1000


@dataclass
class Ingredients:
    constants: list[Constant] = field(default_factory=list)  # without those that only select, as in a filter
    is_worked_out: bool = False  # its value need not stand anywhere as it is
    is_by_rule: bool = False  # a loop, a filter or an ordering chose it
    firsts: list[ast.expr] = field(default_factory=list)  # where the first match of a filter is taken


def passes_over_a_match(node: ast.AST, values: Mapping[str, Any]) -> bool:
    """Whether it is the first of a filter that several rows pass. Unless they are in order, that is a mere pick."""
    if not (matches := _filter_of_first(node)) or "sorted(" in (source := ast.unparse(matches)):
        return False
    with suppress(ValueError, LimitError):
        return bool(expression(f"len(list({source}))").evaluate(values, Budget(Limits())) > 1)
    return False


def _filter_of_first(node: ast.AST) -> ast.expr | None:
    match node:
        case ast.Call(ast.Name("next"), [matches, *_]) | ast.Subscript(matches, ast.Constant(0)):
            return matches if isinstance(matches, ast.GeneratorExp | ast.ListComp) else None
    return None


class Recipes:
    def __init__(self, plans: Iterable[list[Call]]) -> None:
        """The plans of a conversation, in order. A name means all that the latest plan to set it may set it to."""
        self._setters: dict[str, list[Call]] = {}
        self._known: dict[str, Ingredients] = {}
        for plan in plans:
            setters = defaultdict[str, list[Call]](list)
            for entry in walk(plan):
                setters[entry.output or ""].append(entry)
            self._setters |= setters

    def of(self, written: str) -> Ingredients | None:
        """None for a text without references."""
        pieces = split(written, self._setters)
        if not any(isinstance(piece, Reference) for piece in pieces):
            return None
        if written not in self._known:
            tracer = _Tracer(self._setters)
            for piece in pieces:
                tracer.visit(ast.Name(piece.name) if isinstance(piece, Reference) else ast.Constant(piece))
            self._known[written] = tracer.found
        return self._known[written]


class _Tracer(ast.NodeVisitor):
    def __init__(self, setters: dict[str, list[Call]]) -> None:
        self.setters, self.found, self._seen = setters, Ingredients(), set[str]()
        self._waiting: list[Computed] = []

    def visit_Name(self, node: ast.Name) -> None:
        if node.id in self._seen:
            return
        self._seen.add(node.id)
        is_outermost = not self._waiting
        self._waiting += [entry for entry in self.setters.get(node.id, []) if isinstance(entry, Computed)]
        while is_outermost and self._waiting:  # not by recursion, as a chain of names may be long
            entry = self._waiting[0]
            self.found.is_by_rule |= isinstance(entry, For)
            if entry.source == f"{entry.output} + 1":  # a counter
                self.found.is_worked_out = True
            else:
                self.visit(expression(entry.source).tree)
            del self._waiting[0]

    def visit_Constant(self, node: ast.Constant) -> None:
        self.found.constants.append(Constant(node.value))

    def visit_BinOp(self, node: ast.BinOp) -> None:
        parts = [part for part in ast.walk(node) if isinstance(part, ast.Constant | ast.Name | ast.Call)]
        numbers = tuple(part.value for part in parts if type(getattr(part, "value", None)) in (int, float))  # type: ignore[union-attr]
        self.found.is_worked_out |= not any(
            isinstance(getattr(side, "value", 0), str) for side in (node.left, node.right)
        )
        if len(numbers) == len(parts):
            with suppress(ValueError, LimitError):
                value = expression(ast.unparse(node)).evaluate({}, Budget(Limits()))
                self.found.constants.append(Constant(value, numbers))
                return
        self.generic_visit(node)

    def visit_Subscript(self, node: ast.Subscript) -> None:
        self.found.firsts += [node] if _filter_of_first(node) else []
        self.visit(node.value)

    def visit_Compare(self, node: ast.Compare) -> None:
        pass

    def visit_IfExp(self, node: ast.IfExp) -> None:
        self.visit(node.body)
        self.visit(node.orelse)

    def visit_Dict(self, node: ast.Dict) -> None:
        for value in node.values:
            self.visit(value)

    def visit_FormattedValue(self, node: ast.FormattedValue) -> None:
        self.visit(node.value)

    def visit_ListComp(self, node: ast.ListComp) -> None:
        match node:
            case ast.ListComp(ast.BinOp(ast.Dict(), ast.BitOr()), [ast.comprehension(_, rows, [])]):
                self.visit(rows)  # the same rows with one more column: nothing is chosen or worked out
            case _:
                self.generic_visit(node)

    def visit_comprehension(self, node: ast.comprehension) -> None:
        self.found.is_by_rule = True
        self.visit(node.iter)

    def visit_Call(self, node: ast.Call) -> None:
        name = ast.unparse(node.func).rpartition(".")[2]
        if name in ("date", "datetime") and node.args and all(isinstance(part, ast.Constant) for part in node.args):
            with suppress(ValueError):
                day = expression(ast.unparse(node)).evaluate({}, Budget(Limits()))
                return self.found.constants.append(Constant(day.isoformat()))
        self.found.is_worked_out |= name in _WORKS_OUT
        self.found.is_by_rule |= name in _SELECTS
        self.found.firsts += [node] if _filter_of_first(node) else []
        counts = name in ("len", "count") or (name == "sum" and ast.unparse(node).startswith(("sum((1 ", "sum([1 ")))
        if isinstance(node.func, ast.Attribute):
            given = [node.func.value, *(node.args if name in _PASSES_ARGUMENTS else node.args[1:] * (name == "get"))]
        else:
            given = node.args[:1] if name in ("round", "format") else node.args
        for argument in (
            [] if counts else [*given, *(k.value for k in node.keywords if k.arg not in ("key", "reverse"))]
        ):
            self.visit(argument)
        return None
