"""Writing the entries of a plan, while a program is compiled."""

import ast
import re
from collections.abc import Container, Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

from easy_fnc.errors import suggest
from easy_fnc.parsing.idioms import function_names, renamed
from easy_fnc.plan import Call
from easy_fnc.plan.entries import Value
from easy_fnc.plan.expressions import FUNCTIONS, Unsupported, expression
from easy_fnc.plan.expressions.operations import DATE_PARTS
from easy_fnc.plan.expressions.walker import parse
from easy_fnc.plan.references import Reference, split
from easy_fnc.toolbox import Toolbox


def variable(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def filled(pattern: str, **parts: ast.expr) -> ast.expr:
    filled: ast.expr = renamed(parse(pattern, "eval").body, parts)
    return filled


class Emitter:
    def __init__(self, toolbox: Toolbox, source: str, known: Container[str]) -> None:
        self.tools, self.known, self.line = function_names(toolbox), known, 1
        prefix = next(p for p in ("_" * n for n in count(1)) if not any(f"{p}{d}" in source for d in range(10)))
        self._fresh = (f"{prefix}{number}" for number in count(1))
        self._out: list[Call] = []
        self._defined: set[str] = set()
        self._loops = 0
        self.shared: set[str] = set()

    @contextmanager
    def _inner(self) -> Iterator[list[Call]]:
        outer, self._out = self._out, []
        yield self._out
        self._out = outer

    def _set(self, name: str, value: ast.expr) -> ast.Name:
        self._out.append(Value(source=self._source(value), output=name))
        self._defined.add(name)
        return variable(name)

    def _held(self, value: ast.expr) -> ast.expr:
        """The value, computed here and now."""
        return value if isinstance(value, ast.Constant | ast.Name) else self._set(next(self._fresh), value)

    def _source(self, node: ast.expr) -> str:
        for call in (part for part in ast.walk(node) if isinstance(part, ast.Call)):
            if isinstance(call.func, ast.Name) and (name := call.func.id) not in FUNCTIONS:
                hint = "Put it on a line of its own." if name == "print" else suggest(name, [*self.tools, *FUNCTIONS])
                raise Unsupported(f"there is no function {name!r} here. {hint}")
        try:
            source = ast.unparse(node)
        except ValueError:
            raise Unsupported("the f-string is too intricate. Compute its parts on lines of their own") from None
        for name in sorted(expression(source).names - self._defined):
            if name not in self.known:
                raise Unsupported(f"nothing defines {name!r}. Assign it first or, if it is text, put it in quotes")
        return source

    def _argument(self, node: ast.expr) -> Any:
        """A written value, or else a reference."""
        if isinstance(node, ast.List):
            return list(map(self._argument, node.elts))
        if isinstance(node, ast.Dict) and all(isinstance(getattr(key, "value", None), str) for key in node.keys):
            return {ast.literal_eval(k): self._argument(v) for k, v in zip(node.keys, node.values, strict=True) if k}
        source = self._source(node)
        if isinstance(node, ast.Constant) and not _reads_as_reference(node.value):
            return node.value
        if re.fullmatch(r"-[0-9.]+", source):
            return ast.literal_eval(source)
        return str(_reference(node) or Reference(self._set(next(self._fresh), node).id))


def _reads_as_reference(value: Any) -> bool:
    return isinstance(value, str) and split(value, [value]) not in ([], [value])


def _reference(node: ast.expr) -> Reference | None:
    """The expression as a reference, if it only takes fields."""
    path: list[Any] = []
    while isinstance(node, ast.Attribute | ast.Subscript):
        path.insert(0, node.attr if isinstance(node, ast.Attribute) else getattr(node.slice, "value", None))
        is_key = isinstance(node, ast.Attribute) or isinstance(node.slice, ast.Constant)
        if not (is_key and isinstance(path[0], str) and path[0].isidentifier()) or path[0] in DATE_PARTS:
            return None
        node = node.value
    return Reference(node.id, tuple(path)) if isinstance(node, ast.Name) else None
