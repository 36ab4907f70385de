"""A plan that was written blind, held against what was said."""

import ast
from collections.abc import Iterator

from easy_fnc.json_data.schemas import choices
from easy_fnc.parsing.idioms import function_names
from easy_fnc.plan.suspects import Sources
from easy_fnc.planners.guided.matching import is_among
from easy_fnc.toolbox import Tool, Toolbox
from easy_fnc.toolbox.names import is_locator


class Grounding:
    def __init__(self, tree: ast.Module, toolbox: Toolbox, sources: Sources) -> None:
        self.tree, self.tools, self.sources = tree, function_names(toolbox), sources

    def calls(self) -> Iterator[tuple[ast.Call, Tool]]:
        for node in ast.walk(self.tree):
            if isinstance(node, ast.Call) and (tool := self.tools.get(ast.unparse(node.func))):
                yield node, tool

    def tidy(self) -> None:
        """Takes out optional addresses from nowhere, and a line that only announces a call nested in a later one."""
        for node, tool in self.calls():
            node.keywords = [
                keyword
                for keyword in node.keywords
                if keyword.arg in tool.required or not is_locator(keyword.arg or "") or self._is_given(keyword.value)
            ]
        self.tree.body = [each for line in self.tree.body for each in _split(line)]
        whole = [line.value for line in self.tree.body if isinstance(line, ast.Expr)]
        nested = {ast.dump(node) for node, _ in self.calls() if node not in whole}
        self.tree.body = [
            line for line in self.tree.body if not (isinstance(line, ast.Expr) and ast.dump(line.value) in nested)
        ]

    def made_up(self) -> list[tuple[Tool, str]]:
        """The required parameters whose values were neither said nor found."""
        return [
            (tool, name)
            for node, tool in self.calls()
            for name, value in [
                *zip(tool.properties, node.args, strict=False),
                *((keyword.arg or "", keyword.value) for keyword in node.keywords),
            ]
            if name in tool.required and not choices(tool.properties.get(name, {})) and not self._is_given(value)
        ]

    def _is_given(self, node: ast.expr) -> bool:
        if not isinstance(node, ast.Constant) or isinstance(value := node.value, bool):
            return True
        is_respelt = isinstance(value, str) and is_among(value, self.sources.said)
        return is_respelt or self.sources.is_said(value) or self.sources.is_result(value)


def _split(line: ast.stmt) -> list[ast.stmt]:
    """Calls that are listed on one line, as lines of their own."""
    if isinstance(line, ast.Expr) and isinstance(line.value, ast.Tuple | ast.List):
        return [ast.Expr(part) for part in line.value.elts]
    return [line]
