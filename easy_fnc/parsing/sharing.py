"""Which names of a program may hold a value that something else holds too."""

import ast
from collections.abc import Container, Iterator

_PASSING_ON = frozenset({"min", "max", "next", "get", "dict", "zip", "enumerate", "append"})


def shared_names(program: ast.AST, tools: Container[str]) -> set[str]:
    """It errs towards too many. A function's result counts as the program's own."""
    names = set[str]()
    for node in ast.walk(program):
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            names.update(_held_by(node.value, tools))
            if targets[1:] or not isinstance(targets[0], ast.Name) or not _is_new(node.value, tools):
                names.update(name for target in targets for name in _names(target))
        elif isinstance(node, ast.For):
            names.update(_names(node.target), _held_by(node.iter, tools))
        elif (isinstance(node, ast.AugAssign) and not isinstance(node.value, ast.Name)) or isinstance(node, ast.Expr):
            names.update(_held_by(node.value, tools))
    return names


def _names(node: ast.AST) -> Iterator[str]:
    return (part.id for part in ast.walk(node) if isinstance(part, ast.Name))


def _callee(call: ast.Call) -> str:
    return ast.unparse(call.func).rpartition(".")[2]


def _is_new(value: ast.expr, tools: Container[str]) -> bool:
    if isinstance(value, ast.Call):
        return ast.unparse(value.func) in tools or _callee(value) not in _PASSING_ON
    if isinstance(value, ast.Subscript):
        return isinstance(value.slice, ast.Slice)
    return not isinstance(value, ast.Name | ast.Attribute | ast.IfExp | ast.BoolOp)


def _held_by(value: ast.AST, tools: Container[str]) -> Iterator[str]:
    """The names whose very values may end up in this one."""
    if isinstance(value, ast.Name):
        yield value.id
    elif isinstance(value, ast.Call):
        if ast.unparse(value.func) not in tools and _callee(value) != "print":
            given = [*value.args, *(keyword.value for keyword in value.keywords)]
            kept = (part for part in given if _callee(value) in _PASSING_ON or not isinstance(part, ast.Name))
            yield from (name for part in kept for name in _held_by(part, tools))
    elif not isinstance(value, ast.JoinedStr | ast.Compare):
        is_copying = isinstance(value, ast.BinOp | ast.Subscript | ast.Attribute | ast.comprehension)
        parts = (part for part in ast.iter_child_nodes(value) if not (is_copying and isinstance(part, ast.Name)))
        yield from (name for part in parts for name in _held_by(part, tools))
