"""Telling a program from prose that only looks like one."""

import ast
import builtins
import keyword
import re
import textwrap
from collections.abc import Container

from easy_fnc.parsing.idioms import function_names
from easy_fnc.plan.expressions.walker import parse
from easy_fnc.toolbox import Toolbox

_FIRST_LINE = re.compile(
    r"(?:\s*#[^\n]*\n)*\s*(?:[^\W\d][\w, ]{0,200}[-+]?=(?!=)|\[?\s*[\w.]{1,200}\(|import \w|from [\w.]+ import |"
    r"(?:for|if|while|def|with|try)\b[^\n]*(?::[ \t\r]*(?:\n|\Z)|\())"
)
_LONGEST = 200_000  # characters; Python's own parser is not linear on every text


def calls_a_function(text: str, toolbox: Toolbox) -> bool:
    """Code that defines a function of the same name is an example, and calls nothing of ours."""
    called = set(re.findall(r"(?<![\w.])([\w.]+)\(", text)) - set(re.findall(r"\bdef (\w+)", text))
    return bool(called & function_names(toolbox).keys())


def is_program(text: str, toolbox: Toolbox, known: Container[str], fenced: bool = False) -> bool:
    """Whether the whole text is meant to be run, be it valid or not."""
    if not toolbox or text.lstrip().startswith(("{", "<")) or re.match(r"\s*\[\s*\{", text):
        return False
    calls = calls_a_function(text, toolbox)
    try:
        statements = parse(textwrap.dedent(text), "exec").body if len(text) < _LONGEST else None
    except SyntaxError:
        statements = None
    if statements is None:
        return calls and (fenced or (bool(_FIRST_LINE.match(text)) and not _ends_in_prose(text)))
    nodes = [node for statement in statements for node in ast.walk(statement)]
    if any(isinstance(node, ast.AnnAssign) and not node.value for node in nodes):  # "Note: done"
        return False
    if calls:
        return True
    if fenced:  # the code that the user asked for, unless it works on a result
        made = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
        return any(isinstance(node, ast.Name) and node.id in known and node.id not in made for node in nodes)
    return any(_does_something(node, text, known) for node in nodes)


def _ends_in_prose(text: str) -> bool:
    """As in "add(a=1, b=2) gives 3." or a call that is then explained."""
    last = text.strip().rpartition("\n")[2]
    is_sentence = re.search(r"""\w \w+[.!?]\Z|\) [\w ,']*\w[.!?]?\Z""", last) and not last[0].isspace()
    return bool(is_sentence) and not keyword.iskeyword(last.rstrip(".").split()[-1]) and last.count('"') % 2 == 0


def _does_something(node: ast.AST, text: str, known: Container[str]) -> bool:
    if isinstance(node, ast.Call):
        name = ast.unparse(node.func)
        return f"{name.rpartition('.')[2]}(" in text and ("." in name or "_" in name or name in vars(builtins))
    if isinstance(node, ast.Assign):
        return not isinstance(node.value, ast.Constant | ast.Name | ast.UnaryOp)
    if isinstance(node, ast.Attribute | ast.Subscript):
        return ast.unparse(node.value) in known or getattr(node, "attr", "").startswith("__")
    if isinstance(node, ast.BinOp):
        return isinstance(node.op, ast.Pow) or any(isinstance(side, ast.List) for side in (node.left, node.right))
    is_block = isinstance(node, ast.For | ast.While | ast.If | ast.With | ast.Import | ast.ImportFrom | ast.AugAssign)
    return is_block or isinstance(node, ast.comprehension)
