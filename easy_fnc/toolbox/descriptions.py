"""What a function's docstring and inline comments say."""

import ast
import inspect
import io
import re
import tokenize
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import docstring_parser

from easy_fnc.toolbox.source_effects import read_definition

_FOR_TOOLING = re.compile(r"#\s*(type:|noqa|pragma|pylint:|pyright:|fmt:).*")


@dataclass(frozen=True)
class Descriptions:
    summary: str
    parameters: dict[str, str]
    returns: str


def describe(function: Callable[..., Any]) -> Descriptions:
    """The docstring wins where both it and a comment describe something."""
    docstring = docstring_parser.parse(inspect.getdoc(function) or "")
    comments = inline_comments(function)
    returns = comments.pop("return", "")
    documented = {p.arg_name.lstrip("*"): _one_line(p.description) for p in docstring.params if p.description}
    return Descriptions(
        summary=_one_line(docstring.short_description, docstring.long_description),
        parameters=comments | documented,
        returns=_one_line(docstring.returns.description if docstring.returns else None) or returns,
    )


def _one_line(*parts: str | None) -> str:
    return " ".join(word for part in parts if part for word in part.split())


def inline_comments(function: Callable[..., Any]) -> dict[str, str]:
    """The comment at the end of each parameter's line. The one after the signature is under "return"."""
    if not (found := read_definition(function)):
        return {}
    source, node = found
    comments = {
        token.start[0]: _FOR_TOOLING.sub("", token.string).lstrip("#").strip()
        for token in tokenize.generate_tokens(io.StringIO(source).readline)
        if token.type == tokenize.COMMENT and not token.line.lstrip().startswith("#")
    }
    args = node.args
    defaults = [*args.defaults, *filter(None, args.kw_defaults)]
    owners: dict[int, str] = {}
    for part in sorted([*ast.iter_child_nodes(args)], key=_position):
        if part not in defaults and isinstance(part, ast.arg):
            name = part.arg
        owners |= dict.fromkeys(range(_position(part)[0], (getattr(part, "end_lineno", 0) or 0) + 1), name)
    if node.returns:
        owners.setdefault(node.returns.end_lineno or 0, "return")
    return {owners[line]: text for line, text in comments.items() if text and line in owners}


def _position(node: ast.AST) -> tuple[int, int]:
    return getattr(node, "lineno", 0), getattr(node, "col_offset", 0)
