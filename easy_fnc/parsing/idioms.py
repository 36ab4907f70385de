"""Python's other ways of saying what the subset can say, rewritten before a program is compiled."""

import ast
import builtins
import copy
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping
from typing import Any, TypeVar

from easy_fnc.json_data.schemas import Schema, choices, fields, members_of
from easy_fnc.plan.expressions import FUNCTIONS
from easy_fnc.plan.spelling import identifier
from easy_fnc.toolbox import Tool, Toolbox
from easy_fnc.toolbox.names import split_name

N = TypeVar("N", bound=ast.AST)

_JSON_CONSTANTS = {"true": True, "false": False, "null": None}
_LONG_NAMES = {f"math.{name}": name for name in ("floor", "ceil", "sqrt")}
for _kind in ("date", "datetime"):
    _LONG_NAMES |= {f"{module}{_kind}.fromisoformat": _kind for module in ("", "datetime.")}
_LONG_NAMES |= {f"datetime.{name}": name for name in ("date", "datetime", "timedelta")}


def is_needless_import(node: ast.stmt, functions: Iterable[str]) -> bool:
    """Of what a program has without one."""
    if not isinstance(node, ast.Import | ast.ImportFrom) or any(alias.asname for alias in node.names):
        return False
    modules = [node.module] if isinstance(node, ast.ImportFrom) else [alias.name for alias in node.names]
    parts = {part for name in functions for part in name.split(".")}
    return set(modules) <= {"datetime", "math"} or all(alias.name in parts for alias in node.names)


def without_else(loop: ast.For, flag: str) -> list[ast.stmt]:
    """A loop with an `else`, as a plain one and a variable that says whether it ran to its end."""

    def setting(value: bool) -> ast.stmt:
        return ast.Assign([ast.Name(flag, ast.Store())], ast.Constant(value), lineno=loop.lineno)

    def noted(block: list[ast.stmt]) -> list[ast.stmt]:
        for statement in block:
            if isinstance(statement, ast.If):
                statement.body = noted(statement.body)
            if isinstance(statement, ast.If | ast.For):  # the break in an inner loop's else is the outer loop's
                statement.orelse = noted(statement.orelse)
        return [new for old in block for new in ([setting(False), old] if isinstance(old, ast.Break) else [old])]

    plain = ast.For(loop.target, loop.iter, noted(loop.body), [], lineno=loop.lineno)
    return [setting(True), plain, ast.If(ast.Name(flag, ast.Load()), loop.orelse, [], lineno=loop.lineno)]


def function_names(toolbox: Toolbox) -> dict[str, Tool]:
    """Every spelling under which a program may call each function. The end of a dotted name must fit nothing else."""
    spellings = {f"{space}{identifier(t.name)}": t for t in toolbox for space in ("", "functions.", "default_api.")}
    ends = Counter(tool.name.rpartition(".")[2] for tool in toolbox)
    ends.update([*FUNCTIONS, *dir(builtins)])
    bare = {end: tool for tool in toolbox if ends[end := tool.name.rpartition(".")[2]] == 1}
    return bare | spellings | {tool.name: tool for tool in toolbox}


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


def with_constants_in_place(tree: ast.Module) -> ast.Module:
    """Without each line such as `years = 10` whose variable is set once and only ever passed to a call."""
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    passed = {value for call in calls for value in (*call.args, *(keyword.value for keyword in call.keywords))}
    others = Counter(node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and node not in passed)
    others.update(node.arg for node in ast.walk(tree) if isinstance(node, ast.arg))
    constants, kept = dict[str, ast.expr](), list[ast.stmt]()
    for statement in tree.body:
        match statement:
            case ast.Assign([ast.Name(name)], value) if others[name] == 1 and _is_literal(value):
                constants[name] = value
            case _:
                kept.append(renamed(statement, constants))
    return ast.Module(kept, []) if constants else tree


def _is_literal(value: ast.expr) -> bool:
    return not any(isinstance(node, ast.Name) for node in ast.walk(value))


class Idioms(ast.NodeTransformer):
    def __init__(self, tools: Mapping[str, Tool], variables: Container[str], fresh: Iterator[str]) -> None:
        self.tools, self.variables, self.fresh = tools, variables, fresh

    def visit_Name(self, node: ast.Name) -> ast.expr:
        is_constant = node.id in _JSON_CONSTANTS and node.id not in self.variables
        return ast.Constant(_JSON_CONSTANTS[node.id]) if is_constant else node

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        """A member of an enum, such as Priority.URGENT, is its value."""
        if self._is_a_class(node.value):
            offered = (value for tool in self.tools.values() for value in _offered(tool.parameters))
            values = {value for value in offered if split_name(str(value)) == split_name(node.attr)}
            if len(values) == 1:
                return ast.Constant(values.pop())
        return self.generic_visit(node)

    def _is_a_class(self, node: ast.expr) -> bool:
        return isinstance(node, ast.Name) and node.id[0].isupper() and node.id not in self.variables

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        if (callee := ast.unparse(node.func)) in self.tools:
            return node
        if callee in _LONG_NAMES:
            node.func = ast.Name(_LONG_NAMES[callee], ast.Load())
        elif callee.endswith("datetime.strptime") and [getattr(n, "value", "") for n in node.args[1:]] == ["%Y-%m-%d"]:
            return ast.Call(ast.Name("datetime", ast.Load()), node.args[:1], [])
        elif self._is_a_record(node):
            return ast.Dict([ast.Constant(k.arg) for k in node.keywords], [k.value for k in node.keywords])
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

    def _is_a_record(self, node: ast.Call) -> bool:
        """As Reading(gravity=1.02) is, where a parameter has that field. It is validated as any dict would be."""
        keys = {keyword.arg for keyword in node.keywords}
        if node.args or not keys or not self._is_a_class(node.func):
            return False
        inner = (schema for tool in self.tools.values() for _, schema in members_of(tool.parameters))
        return any(keys <= fields(schema).keys() for schema in inner)


def _offered(parameters: Schema) -> Iterator[Any]:
    return (value for _, member in members_of(parameters) for value in choices(member) if isinstance(value, str))


def _applied(function: ast.expr, item: ast.Name) -> ast.expr:
    if isinstance(function, ast.Lambda) and len(function.args.args) == 1:
        return renamed(function.body, {function.args.args[0].arg: item})
    if isinstance(function, ast.Constant) and function.value is None:
        return item
    if isinstance(function, ast.Attribute) and ast.unparse(function.value) == "str":
        return ast.Call(ast.Attribute(item, function.attr, ast.Load()), [], [])
    return ast.Call(function, [item], [])
