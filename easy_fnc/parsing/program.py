"""A short Python program as a plan. Calls are lifted out of expressions in the order in which Python makes them."""

import ast
import copy
import re
import textwrap
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

from easy_fnc.errors import ParseError, suggest
from easy_fnc.parsing.idioms import Idioms, function_names, is_needless_import, renamed, without_else
from easy_fnc.parsing.sharing import shared_names
from easy_fnc.plan import Call
from easy_fnc.plan.entries import Append, For, If, Leave, Value
from easy_fnc.plan.expressions import FUNCTIONS, Unsupported, expression
from easy_fnc.plan.expressions.operations import DATE_PARTS
from easy_fnc.plan.expressions.walker import Comprehension, parse, target_names
from easy_fnc.plan.references import Reference, split
from easy_fnc.plan.spelling import identifier
from easy_fnc.toolbox import Tool, Toolbox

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
_READ_TO_THE_END = ("sum", "min", "max", "sorted", "list", "tuple", "set", "dict", "join")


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
    except RecursionError:
        line, problem = compiler.line, "it is nested too deeply. Split it over several lines"
    written = "".join(source.splitlines()[line - 1 : line]).strip()[:80]
    raise ParseError(f"Nothing ran. The program's line {line} ({written}): {problem.rstrip('.')}.".replace("?.", "?"))


def _name(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def _filled(pattern: str, **parts: ast.expr) -> ast.expr:
    filled: ast.expr = renamed(parse(pattern, "eval").body, parts)
    return filled


class _Compiler:
    def __init__(self, toolbox: Toolbox, source: str, known: Container[str]) -> None:
        self.tools, self.known, self.line = function_names(toolbox), known, 1
        prefix = next(p for p in ("_" * n for n in count(1)) if not any(f"{p}{d}" in source for d in range(10)))
        self._fresh = (f"{prefix}{number}" for number in count(1))
        self._out: list[Call] = []
        self._defined: set[str] = set()
        self._loops = 0
        self.shared: set[str] = set()

    def block(self, statements: Iterable[ast.stmt]) -> list[Call]:
        with self._inner() as entries:
            for statement in statements:
                self.line = statement.lineno
                self._statement(statement)
        return entries

    @contextmanager
    def _inner(self) -> Iterator[list[Call]]:
        outer, self._out = self._out, []
        yield self._out
        self._out = outer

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
            old = _filled("unshared(old)", old=_name(name)) if is_shared else _name(name)
            self._assign(node.target, ast.BinOp(old, node.op, self._plain(node.value)))
        elif isinstance(node, ast.Expr):
            self._bare(self._plain(node.value))
        elif not (isinstance(node, ast.Pass) or is_needless_import(node)):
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

    def _is_call(self, node: ast.AST) -> bool:
        return isinstance(node, ast.Call) and ast.unparse(node.func) in self.tools

    def _has_calls(self, node: ast.AST) -> bool:
        return any(map(self._is_call, ast.walk(node)))

    def _assign(self, target: ast.expr, value: ast.expr) -> None:
        names = target_names(target)
        if isinstance(target, ast.Name) and isinstance(value, ast.Call) and self._is_call(value):
            self._call(value, target.id)
        elif isinstance(target, ast.Name):
            self._set(target.id, self._lower(value))
        else:
            flat = ast.Tuple(list(map(_name, names)), ast.Load())
            unpacked = ast.ListComp(
                flat, [ast.comprehension(target, ast.List([self._lower(value)], ast.Load()), [], 0)]
            )
            whole = self._held(unpacked)
            for at, name in enumerate(names):
                self._set(name, _filled(f"whole[0][{at}]", whole=whole))

    def _set(self, name: str, value: ast.expr) -> ast.Name:
        self._out.append(Value(source=self._source(value), output=name))
        self._defined.add(name)
        return _name(name)

    def _held(self, value: ast.expr) -> ast.expr:
        """The value, computed here and now."""
        return value if isinstance(value, ast.Constant | ast.Name) else self._set(next(self._fresh), value)

    def _source(self, node: ast.expr) -> str:
        for call in (part for part in ast.walk(node) if isinstance(part, ast.Call)):
            if isinstance(call.func, ast.Name) and (name := call.func.id) not in FUNCTIONS:
                hint = "Put it on a line of its own." if name == "print" else suggest(name, [*self.tools, *FUNCTIONS])
                raise Unsupported(f"there is no function {name!r} here. {hint}")
        try:
            source = ast.unparse(node)
        except ValueError:
            raise Unsupported("the f-string is too intricate. Compute its parts on lines of their own") from None
        for name in sorted(expression(source).names - self._defined):
            if name not in self.known:
                raise Unsupported(f"nothing defines {name!r}. Assign it first or, if it is text, put it in quotes")
        return source

    def _loop(self, target: ast.expr, items: ast.expr, body: Callable[[], None]) -> None:
        source = self._source(self._lower(items))
        name = target.id if isinstance(target, ast.Name) else next(self._fresh)
        self._defined.add(name)
        with self._inner() as entries:
            if not isinstance(target, ast.Name):
                self._assign(target, _name(name))
            body()
        self._out.append(For(source=source, output=name, body=tuple(entries)))

    def _when(self, test: ast.expr, body: Callable[[], Any], otherwise: Callable[[], Any] = lambda: None) -> None:
        source = self._source(self._lower(test))
        with self._inner() as first:
            body()
        with self._inner() as second:
            otherwise()
        self._out.append(If(source=source, then=tuple(first), otherwise=tuple(second)))

    def _call(self, node: ast.Call, output: str | None) -> None:
        tool = self.tools[ast.unparse(node.func)]
        names = _argument_names(node, tool)
        values = self._operands([*node.args, *(keyword.value for keyword in node.keywords)])
        self._out.append(Call(tool.name, dict(zip(names, map(self._argument, values), strict=True)), output))
        self._defined.add(output or "")

    def _argument(self, node: ast.expr) -> Any:
        """A written value, or else a reference."""
        if isinstance(node, ast.List):
            return list(map(self._argument, node.elts))
        if isinstance(node, ast.Dict) and all(isinstance(getattr(key, "value", None), str) for key in node.keys):
            return {ast.literal_eval(k): self._argument(v) for k, v in zip(node.keys, node.values, strict=True) if k}
        source = self._source(node)
        if isinstance(node, ast.Constant) and not _reads_as_reference(node.value):
            return node.value
        if re.fullmatch(r"-[0-9.]+", source):
            return ast.literal_eval(source)
        return str(_reference(node) or Reference(self._set(next(self._fresh), node).id))

    def _operands(self, nodes: list[ast.expr]) -> list[ast.expr]:
        """An operand before a later call is computed before that call, which might change what it reads."""
        last = max((at for at, node in enumerate(nodes) if self._has_calls(node)), default=0)
        return [self._held(self._lower(node)) if at < last else self._lower(node) for at, node in enumerate(nodes)]

    def _lower(self, node: ast.expr) -> ast.expr:
        """An expression without calls, after entries that make them."""
        if not self._has_calls(node):
            return node
        if isinstance(node, ast.Call):
            return self._lower_call(node)
        result = next(self._fresh)
        if isinstance(node, ast.BoolOp):
            self._set(result, self._lower(node.values[0]))
            for operand in node.values[1:]:
                test = _filled("x" if isinstance(node.op, ast.And) else "not x", x=_name(result))
                self._when(test, lambda operand=operand: self._set(result, self._lower(operand)))  # type: ignore[misc]
        elif isinstance(node, ast.IfExp):
            then, otherwise = node.body, node.orelse
            self._when(
                node.test, lambda: self._assign(_name(result), then), lambda: self._assign(_name(result), otherwise)
            )
        elif isinstance(node, ast.Compare) and node.ops[1:]:
            left, middle = map(self._held, self._operands([node.left, node.comparators[0]]))
            rest = ast.Compare(middle, node.ops[1:], node.comparators[1:])
            return self._lower(ast.BoolOp(ast.And(), [ast.Compare(left, node.ops[:1], [middle]), rest]))
        elif isinstance(node, ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp):
            return self._lower_comprehension(node, result)
        elif isinstance(node, ast.Lambda | ast.NamedExpr | ast.Await | ast.Starred | ast.Yield | ast.YieldFrom):
            expression(f"[{ast.unparse(node)}]")  # raises, with what to write instead
        else:
            return self._lower_parts(node)
        return _name(result)

    def _lower_parts(self, node: ast.expr) -> ast.expr:
        node = copy.deepcopy(node)
        parts = list(_operands_of(node))
        lowered = dict(zip(map(id, parts), self._operands(parts), strict=True))

        class Replace(ast.NodeTransformer):
            def visit(self, part: ast.AST) -> Any:
                return lowered.get(id(part)) or self.generic_visit(part)

        replaced: ast.expr = Replace().visit(node)
        return replaced

    def _lower_comprehension(self, node: Comprehension, result: str) -> ast.expr:
        if self._only_first_list_calls(node):
            node = copy.deepcopy(node)
            node.generators[0].iter = self._lower(node.generators[0].iter)
            return node
        if isinstance(node, ast.GeneratorExp):
            raise Unsupported("a generator that calls a function cannot be used here. Write it in [square brackets]")
        self._set(result, ast.List([], ast.Load()))

        def collect(parts: list[ast.expr]) -> None:
            element = self._lower(ast.Tuple(parts, ast.Load()) if parts[1:] else parts[0])
            self._out.append(Append(source=self._source(element), output=result))

        self._each(node, collect)
        return _filled({ast.SetComp: "set(x)", ast.DictComp: "dict(x)"}.get(type(node), "x"), x=_name(result))

    def _only_first_list_calls(self, node: Comprehension) -> bool:
        return sum(map(self._is_call, ast.walk(node))) == sum(map(self._is_call, ast.walk(node.generators[0].iter)))

    def _each(self, node: Comprehension, use: Callable[[list[ast.expr]], None], stop: str = "") -> None:
        """The comprehension as loops, which all end once the output `stop` is true. Its variables get new names."""
        fresh = {name: _name(next(self._fresh)) for clause in node.generators for name in target_names(clause.target)}
        first, node = node.generators[0].iter, renamed(node, fresh)
        node.generators[0].iter = first
        clauses = [part for clause in node.generators for part in (clause, *clause.ifs)]

        def nest(at: int) -> None:
            if at == len(clauses):
                use([node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt])
            elif isinstance(clause := clauses[at], ast.comprehension):
                self._loop(clause.target, clause.iter, lambda: body(at + 1))
            else:
                assert isinstance(clause, ast.expr)
                self._when(clause, lambda: nest(at + 1))

        def body(at: int) -> None:
            nest(at)
            self._out += [If(source=stop, then=(Leave(),))] if stop else []

        nest(0)

    def _lower_call(self, node: ast.Call) -> ast.expr:
        if self._is_call(node):
            self._call(node, output := next(self._fresh))
            return _name(output)
        function, first = ast.unparse(node.func).rpartition(".")[2], next(iter(node.args), None)
        if isinstance(first, ast.GeneratorExp) and self._has_calls(first) and not self._only_first_list_calls(first):
            if function in ("next", "any", "all"):
                return self._lower_search(function, first, node.args[1:])
            if function in _READ_TO_THE_END:
                node = ast.Call(node.func, [ast.ListComp(first.elt, first.generators), *node.args[1:]], node.keywords)
        key = next((keyword.value for keyword in node.keywords if keyword.arg == "key"), None)
        if isinstance(key, ast.Lambda) and self._has_calls(key) and function in ("min", "max", "sorted"):
            return self._lower_ordering(function, node, key)
        return self._lower_parts(node)

    def _lower_search(self, function: str, items: ast.GeneratorExp, default: list[ast.expr]) -> ast.expr:
        """These stop at the first item that settles them, so later calls are never made."""
        source, *default = map(self._held, self._operands([items.generators[0].iter, *default]))
        items = copy.deepcopy(items)
        items.generators[0].iter = source
        found = self._set(next(self._fresh), ast.List([], ast.Load()))

        def note(element: ast.expr) -> None:
            self._out.append(Append(source=self._source(self._lower(element)), output=found.id))

        def use(parts: list[ast.expr]) -> None:
            if function == "next":
                note(parts[0])
            else:
                self._when(_filled("x" if function == "any" else "not x", x=parts[0]), lambda: note(ast.Constant(1)))

        self._each(items, use, stop=found.id)
        if function == "next":
            return ast.Call(_name("next"), [_filled("iter(x)", x=found), *default], [])
        return _filled("bool(x)" if function == "any" else "not x", x=found)

    def _lower_ordering(self, function: str, node: ast.Call, key: ast.Lambda) -> ast.expr:
        if len(key.args.args) != 1:
            raise Unsupported("a key takes one argument, as in key=lambda row: row['size']")
        others = [keyword for keyword in node.keywords if keyword.arg != "key"]
        listed = node.args[0] if len(node.args) == 1 else ast.List(node.args, ast.Load())
        items, *values = map(self._held, self._operands([listed, *(keyword.value for keyword in others)]))
        item = _name(key.args.args[0].arg)
        keyed = self._lower(
            ast.ListComp(_filled("(a, b)", a=key.body, b=item), [ast.comprehension(item, items, [], 0)])
        )
        options = [
            ast.keyword(keyword.arg, _filled("(None, x)" if keyword.arg == "default" else "x", x=value))
            for keyword, value in zip(others, values, strict=True)
        ]
        ordered = ast.Call(node.func, [keyed], [ast.keyword("key", _filled("lambda pair: pair[0]")), *options])
        return _filled("[pair[1] for pair in x]" if function == "sorted" else "x[1]", x=ordered)


def _reads_as_reference(value: Any) -> bool:
    return isinstance(value, str) and split(value, [value]) not in ([], [value])


def _shown(value: ast.expr) -> ast.expr:
    is_text = isinstance(value, ast.Constant) and isinstance(value.value, str)
    return value if is_text else ast.FormattedValue(value, -1, None)


def _operands_of(node: ast.AST) -> Iterator[ast.expr]:
    """The expressions that this one is made of, in the order in which Python computes them."""
    children: Iterable[Any] = ast.iter_child_nodes(node)
    if isinstance(node, ast.Dict):
        children = [part for pair in zip(node.keys, node.values, strict=True) for part in pair if part]
    elif isinstance(node, ast.Call):
        children = [*([node.func.value] if isinstance(node.func, ast.Attribute) else []), *node.args, *node.keywords]
    for child in children:
        is_format = isinstance(node, ast.FormattedValue) and child is node.format_spec
        if is_format or isinstance(child, ast.keyword | ast.Slice | ast.FormattedValue):
            yield from (part for part in _operands_of(child) if not isinstance(part, ast.Lambda))
        elif isinstance(child, ast.expr):
            yield child


def _argument_names(node: ast.Call, tool: Tool) -> list[str]:
    if any(isinstance(argument, ast.Starred) for argument in node.args) or not all(k.arg for k in node.keywords):
        raise Unsupported(f"* and ** cannot unpack the arguments of {tool.name}. Name each one")
    if len(node.args) > len(tool.properties):
        raise Unsupported(f"{tool.name} takes {', '.join(tool.properties) or 'no arguments'}. Write each as name=value")
    spelt = {spelling: name for name in tool.properties for spelling in (f"{name}_", identifier(name))}
    spelt |= {name: name for name in tool.properties}
    names = [*list(tool.properties)[: len(node.args)], *(spelt.get(k.arg or "", k.arg or "") for k in node.keywords)]
    if len(set(names)) < len(names):
        raise Unsupported(f"an argument of {tool.name} is given twice. Keep one")
    return names


def _reference(node: ast.expr) -> Reference | None:
    """The expression as a reference, if it only takes fields."""
    path: list[Any] = []
    while isinstance(node, ast.Attribute | ast.Subscript):
        path.insert(0, node.attr if isinstance(node, ast.Attribute) else getattr(node.slice, "value", None))
        is_key = isinstance(node, ast.Attribute) or isinstance(node.slice, ast.Constant)
        if not (is_key and isinstance(path[0], str) and path[0].isidentifier()) or path[0] in DATE_PARTS:
            return None
        node = node.value
    return Reference(node.id, tuple(path)) if isinstance(node, ast.Name) else None
