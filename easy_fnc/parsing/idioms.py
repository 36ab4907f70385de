"""Python's other ways of saying what the subset can say, rewritten before a program is compiled."""

import ast
import copy
from collections.abc import Container, Iterator, Mapping
from typing import Any, TypeVar

from easy_fnc.plan.spelling import identifier
from easy_fnc.toolbox import Tool, Toolbox

N = TypeVar("N", bound=ast.AST)

_JSON_CONSTANTS = {"true": True, "false": False, "null": None}


def function_names(toolbox: Toolbox) -> dict[str, Tool]:
    """Every spelling under which a program may call each function."""
    spellings = {f"{space}{identifier(t.name)}": t for t in toolbox for space in ("", "functions.", "default_api.")}
    return spellings | {tool.name: tool for tool in toolbox}


def renamed(tree: N, names: Mapping[str, ast.expr]) -> N:
    """A copy in which these variables are replaced."""

    class Rename(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            return names.get(node.id, node)

        def visit_arg(self, node: ast.arg) -> ast.arg:
            return ast.arg(getattr(names.get(node.arg), "id", node.arg))

        def visit_Call(self, node: ast.Call) -> Any:
            callee = node.func
            self.generic_visit(node)
            node.func = callee if isinstance(callee, ast.Name) else node.func  # a function is no variable
            return node

    result: N = Rename().visit(copy.deepcopy(tree))
    return result


class Idioms(ast.NodeTransformer):
    def __init__(self, tools: Container[str], variables: Container[str], fresh: Iterator[str]) -> None:
        self.tools, self.variables, self.fresh = tools, variables, fresh

    def visit_Name(self, node: ast.Name) -> ast.expr:
        is_constant = node.id in _JSON_CONSTANTS and node.id not in self.variables
        return ast.Constant(_JSON_CONSTANTS[node.id]) if is_constant else node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        if (callee := ast.unparse(node.func)) in self.tools:
            return node
        if callee in ("math.floor", "math.ceil", "math.sqrt"):
            node.func = ast.Name(callee.removeprefix("math."), ast.Load())
        elif callee in ("map", "filter") and len(node.args) == 2:
            item = ast.Name(next(self.fresh), ast.Load())
            applied = _applied(node.args[0], item)
            element, tests = (applied, []) if callee == "map" else (item, [applied])
            return ast.GeneratorExp(element, [ast.comprehension(item, node.args[1], tests, 0)])
        for keyword in node.keywords:
            if keyword.arg == "key" and not isinstance(keyword.value, ast.Lambda):
                name = next(self.fresh)
                parameters = ast.arguments([], [ast.arg(name)], None, [], [], None, [])
                keyword.value = ast.Lambda(parameters, _applied(keyword.value, ast.Name(name, ast.Load())))
        return node


def _applied(function: ast.expr, item: ast.Name) -> ast.expr:
    if isinstance(function, ast.Lambda) and len(function.args.args) == 1:
        return renamed(function.body, {function.args.args[0].arg: item})
    if isinstance(function, ast.Constant) and function.value is None:
        return item
    if isinstance(function, ast.Attribute) and ast.unparse(function.value) == "str":
        return ast.Call(ast.Attribute(item, function.attr, ast.Load()), [], [])
    return ast.Call(function, [item], [])
