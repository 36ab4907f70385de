"""A short Python program as a plan, a statement at a time."""

import ast
import textwrap
from collections.abc import Container, Iterable

from easy_fnc.errors import ParseError
from easy_fnc.parsing.emitting import filled, variable
from easy_fnc.parsing.idioms import Idioms, is_needless_import, without_else
from easy_fnc.parsing.lowering import Lowering
from easy_fnc.parsing.sharing import shared_names
from easy_fnc.plan import Call
from easy_fnc.plan.entries import Append, If, Leave, Value
from easy_fnc.plan.expressions import Unsupported
from easy_fnc.plan.expressions.walker import parse, target_names
from easy_fnc.toolbox import Toolbox

_INSTEAD = {
    ast.While: "while is not allowed. Write a for loop over a list",
    ast.Import: "import is not allowed. Use the listed functions, and built-ins such as sum, max and sorted",
    ast.FunctionDef: "def is not allowed. Write the steps in place",
    ast.ClassDef: "class is not allowed. Use a dict",
    ast.Try: "try is not allowed. Test with if; a call that fails is reported to you",
    ast.Return: "return is not allowed. Show the value with print",
    ast.With: "with is not allowed. Call the listed functions",
}
_INSTEAD |= {ast.ImportFrom: _INSTEAD[ast.Import], ast.AsyncFunctionDef: _INSTEAD[ast.FunctionDef]}


def compile_program(text: str, toolbox: Toolbox, known: Container[str] = ()) -> list[Call]:
    """`known` holds the outputs of earlier plans. A ParseError names the line, and what to write instead."""
    source = textwrap.dedent(text).strip("\n")
    compiler = _Compiler(toolbox, source, known)
    try:
        tree = parse(source, "exec")
        compiler.shared = shared_names(tree, compiler.tools)
        return compiler.block(tree.body)
    except SyntaxError as error:
        line, problem = error.lineno or 1, f"it is not valid Python ({error.msg}). Correct it"
    except Unsupported as error:
        line, problem = compiler.line, str(error)
    except ValueError:  # from writing an f-string back, before Python 3.12
        line, problem = compiler.line, "the f-string is too intricate. Compute its parts on lines of their own"
    except RecursionError:
        line, problem = compiler.line, "it is nested too deeply. Split it over several lines"
    written = "".join(source.splitlines()[line - 1 : line]).strip()[:80]
    raise ParseError(f"Nothing ran. The program's line {line} ({written}): {problem.rstrip('.')}.".replace("?.", "?"))


class _Compiler(Lowering):
    def block(self, statements: Iterable[ast.stmt]) -> list[Call]:
        with self._inner() as entries:
            for statement in statements:
                self.line = statement.lineno
                self._statement(statement)
        return entries

    def _statement(self, node: ast.stmt) -> None:
        if isinstance(node, ast.If):
            test = self._source(self._lower(self._plain(node.test)))
            self._out.append(
                If(source=test, then=tuple(self.block(node.body)), otherwise=tuple(self.block(node.orelse)))
            )
        elif isinstance(node, ast.For) and node.orelse:
            self._out += self.block(without_else(node, next(self._fresh)))
        elif isinstance(node, ast.For):
            self._loops += 1
            self._loop(node.target, self._plain(node.iter), lambda: self._out.extend(self.block(node.body)))
            self._loops -= 1
        elif isinstance(node, ast.Break | ast.Continue) and self._loops:
            self._out.append(Leave(whole=isinstance(node, ast.Break)))
        elif isinstance(node, ast.Assign) or (isinstance(node, ast.AnnAssign) and node.value):
            first, *others = node.targets if isinstance(node, ast.Assign) else [node.target]
            assert node.value
            value = self._held(self._lower(self._plain(node.value))) if others else self._plain(node.value)
            for target in (first, *others):
                self._assign(target, value)
        elif isinstance(node, ast.AugAssign):
            name = target_names(node.target)[0]
            is_for_lists = isinstance(node.op, ast.Mult) or not isinstance(node.value, ast.Constant)
            is_shared = is_for_lists and (name in self.shared or name not in self._defined)
            old = filled("unshared(old)", old=variable(name)) if is_shared else variable(name)
            self._assign(node.target, ast.BinOp(old, node.op, self._plain(node.value)))
        elif isinstance(node, ast.Expr):
            self._bare(self._plain(node.value))
        elif not (isinstance(node, ast.Pass) or is_needless_import(node, self.tools)):
            raise Unsupported(_INSTEAD.get(type(node), "that is not allowed. Use assignments, calls, if and for"))

    def _plain(self, node: ast.expr) -> ast.expr:
        plain: ast.expr = Idioms(self.tools, self._defined, self._fresh).visit(node)
        return plain

    def _bare(self, node: ast.expr) -> None:
        callee = ast.unparse(node.func) if isinstance(node, ast.Call) else ""
        if isinstance(node, ast.Call) and callee in self.tools:
            self._call(node, None)
        elif isinstance(node, ast.Call) and callee == "print":
            values = self._operands(node.args)
            if values[1:]:  # each is named first, as an f-string cannot hold every expression before Python 3.12
                spaced = [part for value in values for part in (ast.Constant(" "), _shown(self._held(value)))]
                values = [ast.JoinedStr(spaced[1:])]
            self._out += [Value(source=self._source(value)) for value in values]
        elif isinstance(node, ast.Call) and callee.endswith(".append") and len(node.args) == 1 and not node.keywords:
            assert isinstance(node.func, ast.Attribute)
            if not isinstance(node.func.value, ast.Name) or node.func.value.id not in self._defined:
                raise Unsupported("only a list that the program began with name = [] can be appended to")
            self._out.append(Append(source=self._source(self._lower(node.args[0])), output=node.func.value.id))
        elif isinstance(node, ast.ListComp) and self._is_call(node.elt):
            self._each(node, lambda element: self._bare(element[0]))
        elif not isinstance(node, ast.Constant):
            self._out.append(Value(source=self._source(self._lower(node))))


def _shown(value: ast.expr) -> ast.expr:
    is_text = isinstance(value, ast.Constant) and isinstance(value.value, str)
    return value if is_text else ast.FormattedValue(value, -1, None)
