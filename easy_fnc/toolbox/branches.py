"""The statements of a helper that one call can reach. Reads and changes often share one, as `_request("GET", path)`."""

import ast
import inspect
from contextlib import suppress
from copy import copy
from typing import Any

Given = dict[str, Any]  # the arguments that are written out, by parameter


def written_arguments(helper: Any, call: ast.Call) -> Given:
    """With the defaults. None, if the call unpacks some."""
    named = {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}
    if len(named) < len(call.keywords) or ast.Starred in map(type, call.args):
        return {}
    with suppress(TypeError, ValueError):
        bound = inspect.signature(helper).bind(*call.args, **named)
        bound.apply_defaults()
        values = {name: v.value if isinstance(v, ast.Constant) else v for name, v in bound.arguments.items()}
        return {name: value for name, value in values.items() if type(value) in (str, bool)}
    return {}


def reached(body: list[ast.stmt], given: Given) -> list[ast.stmt]:
    nodes = [node for statement in body for node in ast.walk(statement)]
    rebound = {node.id for node in nodes if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load)}
    return _reached(body, {name: value for name, value in given.items() if name not in rebound})


def _reached(block: list[ast.stmt], given: Given) -> list[ast.stmt]:
    kept: list[ast.stmt] = []
    for statement in block:
        if not isinstance(statement, ast.If):
            kept.append(statement)
        elif (holds := _holds(statement.test, given)) is None:
            kept.append(either := copy(statement))
            either.body, either.orelse = _reached(statement.body, given), _reached(statement.orelse, given)
        else:
            kept += [ast.Expr(statement.test), *_reached(statement.body if holds else statement.orelse, given)]
            if isinstance(kept[-1], ast.Return | ast.Raise):
                break
    return kept


def _holds(test: ast.expr, given: Given) -> bool | None:
    """None where it depends on anything else."""
    match test:
        case ast.Name(name) if name in given:
            return bool(given[name])
        case ast.Compare(ast.Name(name), [ast.Eq() | ast.NotEq() as op], [ast.Constant(value)]) if name in given:
            return (given[name] == value) is isinstance(op, ast.Eq)
        case ast.Compare(ast.Name(name), [ast.In() | ast.NotIn() as op], [values]) if name in given:
            with suppress(ValueError, TypeError):
                return (given[name] in ast.literal_eval(values)) is isinstance(op, ast.In)
        case ast.BoolOp(ast.And(), parts) if False in (_holds(part, given) for part in parts):
            return False
    return None
