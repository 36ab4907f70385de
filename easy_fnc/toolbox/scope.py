"""What the names in a function's source stand for, as far as that shows without running it."""

import ast
import builtins
import inspect
from contextlib import suppress
from typing import Any

from easy_fnc.toolbox.branches import Argument, Given, value_of
from easy_fnc.toolbox.ownership import Ownership

_DEEPEST = 4


class Scope:
    def __init__(self, function: Any, node: ast.FunctionDef | ast.AsyncFunctionDef, given: Given) -> None:
        self.function, self.given = function, given
        self.nodes = [part for statement in node.body for part in ast.walk(statement)]
        self.parameters = [argument.arg for argument in ast.walk(node.args) if isinstance(argument, ast.arg)]
        self.objects = Ownership(self.nodes, self.parameters, self.resolve)

    def resolve(self, node: ast.expr) -> Any:
        """What a dotted name stands for. No property or other code of the user's runs to find out."""
        if isinstance(node, ast.Attribute):
            owner = self.resolve(node.value)
            found = inspect.getattr_static(owner, node.attr, None) if owner is not None else None
            if inspect.isfunction(found) and not (inspect.ismodule(owner) or inspect.isclass(owner)):
                return found.__get__(owner)
            return getattr(found, "__func__", found)
        if not isinstance(node, ast.Name) or node.id in self.objects.assigned:
            return None
        if node.id in self.parameters:
            return getattr(self.function, "__self__", None) if node.id == self.parameters[0] else None
        code, cells = self.function.__code__, self.function.__closure__ or ()
        if node.id in code.co_freevars:
            with suppress(ValueError):  # not assigned yet
                return cells[code.co_freevars.index(node.id)].cell_contents
        return self.function.__globals__.get(node.id, getattr(builtins, node.id, None))

    def text(self, node: Any, depth: int = _DEEPEST) -> str:
        """The text that this stands for, with "?" for each part that is not known."""
        if isinstance(node, ast.JoinedStr | ast.BinOp) and depth:
            parts = node.values if isinstance(node, ast.JoinedStr) else [node.left, node.right]
            return "".join(self.text(part, depth - 1) or "?" for part in parts)
        if isinstance(node, ast.Name) and node.id in self.given:
            return self.given[node.id].text
        if isinstance(node, ast.Name) and len(self.objects.assigned.get(node.id, ())) == 1 and depth:
            return self.text(self.objects.assigned[node.id][0], depth - 1)
        if isinstance(node, ast.Subscript) and type(table := self.resolve(node.value)) is dict:
            value = table.get(getattr(node.slice, "value", None)) if isinstance(node.slice, ast.Constant) else None
        else:
            value = node.value if isinstance(node, ast.Constant) else self.resolve(node)
        return value if type(value) is str else ""

    @property
    def arguments(self) -> set[str]:
        return set(self.parameters[inspect.ismethod(self.function) :])

    def drawn_on(self, node: ast.AST, seen: frozenset[str] = frozenset()) -> set[str]:
        """The arguments on which a value depends. Any may be what a loop searches by."""
        names = {part.id for part in ast.walk(node) if isinstance(part, ast.Name)} - seen
        if any(isinstance(each, ast.For) and ast.unparse(each.target) in names for each in self.nodes):
            return self.arguments
        earlier = (value for name in names for value in self.objects.assigned.get(name, ()))
        return (names & self.arguments).union(*(self.drawn_on(value, seen | names) for value in earlier))

    def is_fixed(self, node: ast.AST) -> bool:
        """Whether nothing that the model passes goes into it."""
        return all(name in self.given and self.given[name].is_fixed for name in self.drawn_on(node))

    def argument(self, node: ast.expr) -> Argument:
        return Argument(value_of(node, self.given), self.text(node), self.is_fixed(node))

    def is_a_buffer(self, node: ast.expr, depth: int = _DEEPEST) -> bool:
        match node:
            case ast.Name(name) if depth and len(values := self.objects.assigned.get(name, [])) == 1:
                return self.is_a_buffer(values[0], depth - 1)
            case ast.Call(maker, files) if files and ast.unparse(maker).lower().endswith("writer"):
                return self.is_a_buffer(files[0], depth)
        return isinstance(node, ast.Call) and ast.unparse(node.func).endswith(("StringIO", "BytesIO"))
