"""The statements of a helper that one call can reach. Reads and changes often share one, as `_request("GET", path)`."""

import ast
import inspect
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from typing import Any

_UNKNOWN: Any = object()
_ON_TEXTS = frozenset({"upper", "lower", "casefold", "strip", "lstrip", "startswith", "endswith"})


@dataclass(frozen=True)
class Argument:
    """What the source tells of one."""

    value: Any = _UNKNOWN  # where it is written out
    text: str = ""  # with "?" for each part that is not known
    is_fixed: bool = True  # nothing that the model passes goes into it


Given = dict[str, Argument]


def arguments_of(helper: Any, call: ast.Call, told: Callable[[ast.expr], Argument]) -> Given:
    """By parameter, with the defaults. None, if the call unpacks some."""
    named = {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}
    if len(named) < len(call.keywords) or ast.Starred in map(type, call.args):
        return {}
    with suppress(TypeError, ValueError):
        bound = inspect.signature(helper).bind(*call.args, **named)
        passed = {name: told(node) for name, node in bound.arguments.items() if isinstance(node, ast.expr)}
        left_out = (each for each in bound.signature.parameters.values() if each.name not in bound.arguments)
        return passed | {p.name: Argument(p.default if _is_plain(p.default) else _UNKNOWN) for p in left_out}
    return {}


def unchanged(body: list[ast.stmt], given: Given) -> Given:
    nodes = [node for statement in body for node in ast.walk(statement)]
    rebound = {node.id for node in nodes if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load)}
    return {name: argument for name, argument in given.items() if name not in rebound}


def reached(block: list[ast.stmt], given: Given) -> list[ast.stmt]:
    kept: list[ast.stmt] = []
    for statement in block:
        kept += _reached_in(statement, given)
        if isinstance(kept[-1], ast.Return | ast.Raise):
            break
    return kept


def _reached_in(statement: ast.stmt, given: Given) -> list[ast.stmt]:
    match statement:
        case ast.If(test, body, orelse) if (holds := _holds(test, given)) is not None:
            return [ast.Expr(test), *reached(body if holds else orelse, given)]
        case ast.Match(subject, cases):
            for case in cases:
                if (fits := _fits(case.pattern, value_of(subject, given))) is None or (fits and case.guard):
                    break
                if fits:
                    return [ast.Expr(subject), *reached(case.body, given)]
        case ast.If() | ast.With() | ast.AsyncWith() | ast.Try():
            statement = copy(statement)
            for part in {"body", "orelse"}.intersection(statement._fields):
                setattr(statement, part, reached(getattr(statement, part), given))
    return [statement]


def _fits(pattern: ast.pattern, value: Any) -> bool | None:
    match pattern:
        case ast.MatchValue(ast.Constant(own)) if value is not _UNKNOWN:
            return bool(own == value)
        case ast.MatchOr(patterns) if None not in (each := [_fits(one, value) for one in patterns]):
            return any(each)
        case ast.MatchAs(None):
            return True
    return None


def value_of(node: ast.expr, given: Given) -> Any:
    """Unknown, unless it depends only on what is written out."""
    match node:
        case ast.Name(name) if name in given:
            return given[name].value
        case ast.Constant(value):
            return value
        case ast.Call(ast.Attribute(owner, method), args, []) if method in _ON_TEXTS:
            with suppress(ValueError, TypeError, AttributeError):
                return getattr(value_of(owner, given), method)(*map(ast.literal_eval, args))
    return _UNKNOWN


def _holds(test: ast.expr, given: Given) -> bool | None:
    match test:
        case ast.UnaryOp(ast.Not(), operand):
            return None if (holds := _holds(operand, given)) is None else not holds
        case ast.BoolOp(op, parts):
            deciding, each = isinstance(op, ast.Or), [_holds(part, given) for part in parts]
            return deciding if deciding in each else None if None in each else not deciding
        case ast.Compare(left, [op], [right]) if (value := value_of(left, given)) is not _UNKNOWN:
            with suppress(ValueError, TypeError):
                if isinstance(op, ast.In | ast.NotIn):
                    return (value in ast.literal_eval(right)) is isinstance(op, ast.In)
                if isinstance(op, ast.Eq | ast.NotEq | ast.Is | ast.IsNot):
                    return (value == ast.literal_eval(right)) is isinstance(op, ast.Eq | ast.Is)
    return None if (value := value_of(test, given)) is _UNKNOWN else bool(value)


def _is_plain(value: Any) -> bool:
    return value is None or type(value) in (str, bool)
