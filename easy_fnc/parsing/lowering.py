"""Lifting calls out of expressions, in the order in which Python makes them."""

import ast
import copy
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from easy_fnc.parsing.emitting import Emitter, filled, variable
from easy_fnc.parsing.idioms import renamed
from easy_fnc.plan import Call
from easy_fnc.plan.entries import Append, For, If, Leave
from easy_fnc.plan.expressions import Unsupported, expression
from easy_fnc.plan.expressions.walker import Comprehension, target_names
from easy_fnc.plan.spelling import identifier
from easy_fnc.toolbox import Tool

_READ_TO_THE_END = ("sum", "min", "max", "sorted", "list", "tuple", "set", "dict", "join")


class Lowering(Emitter):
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
            flat = ast.Tuple(list(map(variable, names)), ast.Load())
            unpacked = ast.ListComp(
                flat, [ast.comprehension(target, ast.List([self._lower(value)], ast.Load()), [], 0)]
            )
            whole = self._held(unpacked)
            for at, name in enumerate(names):
                self._set(name, filled(f"whole[0][{at}]", whole=whole))

    def _loop(self, target: ast.expr, items: ast.expr, body: Callable[[], None]) -> None:
        source = self._source(self._lower(items))
        name = target.id if isinstance(target, ast.Name) else next(self._fresh)
        self._defined.add(name)
        with self._inner() as entries:
            if not isinstance(target, ast.Name):
                self._assign(target, variable(name))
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
                test = filled("x" if isinstance(node.op, ast.And) else "not x", x=variable(result))
                self._when(test, lambda operand=operand: self._set(result, self._lower(operand)))  # type: ignore[misc]
        elif isinstance(node, ast.IfExp):
            then, otherwise = node.body, node.orelse
            self._when(
                node.test,
                lambda: self._assign(variable(result), then),
                lambda: self._assign(variable(result), otherwise),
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
        return variable(result)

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
        return filled({ast.SetComp: "set(x)", ast.DictComp: "dict(x)"}.get(type(node), "x"), x=variable(result))

    def _only_first_list_calls(self, node: Comprehension) -> bool:
        return sum(map(self._is_call, ast.walk(node))) == sum(map(self._is_call, ast.walk(node.generators[0].iter)))

    def _each(self, node: Comprehension, use: Callable[[list[ast.expr]], None], stop: str = "") -> None:
        """The comprehension as loops, which all end once the output `stop` is true. Its variables get new names."""
        fresh = {
            name: variable(next(self._fresh)) for clause in node.generators for name in target_names(clause.target)
        }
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
            return variable(output)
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
                self._when(filled("x" if function == "any" else "not x", x=parts[0]), lambda: note(ast.Constant(1)))

        self._each(items, use, stop=found.id)
        if function == "next":
            return ast.Call(variable("next"), [filled("iter(x)", x=found), *default], [])
        return filled("bool(x)" if function == "any" else "not x", x=found)

    def _lower_ordering(self, function: str, node: ast.Call, key: ast.Lambda) -> ast.expr:
        if len(key.args.args) != 1:
            raise Unsupported("a key takes one argument, as in key=lambda row: row['size']")
        others = [keyword for keyword in node.keywords if keyword.arg != "key"]
        listed = node.args[0] if len(node.args) == 1 else ast.List(node.args, ast.Load())
        items, *values = map(self._held, self._operands([listed, *(keyword.value for keyword in others)]))
        item = variable(key.args.args[0].arg)
        keyed = self._lower(ast.ListComp(filled("(a, b)", a=key.body, b=item), [ast.comprehension(item, items, [], 0)]))
        options = [
            ast.keyword(keyword.arg, filled("(None, x)" if keyword.arg == "default" else "x", x=value))
            for keyword, value in zip(others, values, strict=True)
        ]
        ordered = ast.Call(node.func, [keyed], [ast.keyword("key", filled("lambda pair: pair[0]")), *options])
        return filled("[pair[1] for pair in x]" if function == "sorted" else "x[1]", x=ordered)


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
