"""An expression's syntax tree as nested functions. Syntax that has no method here is refused."""

import ast
import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from easy_fnc.errors import suggest
from easy_fnc.plan.expressions.budget import Budget
from easy_fnc.plan.expressions.functions import FUNCTIONS, METHODS, call_method
from easy_fnc.plan.expressions.operations import (
    ARITHMETIC,
    LAZY,
    calculate,
    compare,
    items_of,
    member,
    plain,
    written,
)
from easy_fnc.plan.expressions.spelt import is_true

Scope = dict[str, Any]
Compute = Callable[[Budget, Scope], Any]
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp

_DEEPEST = 100
_STEPS_PER_NODE = 2
_INSTEAD = {
    ast.Lambda: "a lambda is allowed only as key=. Write the expression in place",
    ast.NamedExpr: ":= is not allowed. Assign on a line of its own",
    ast.Starred: "* cannot unpack here. Name each item",
    ast.Await: "await is not allowed. Call the function plainly",
}


class Unsupported(ValueError):
    """Syntax outside the subset. The message says what to write instead."""


@dataclass(frozen=True)
class Expression:
    tree: ast.expr
    names: frozenset[str]  # the outputs that it reads
    steps: int
    _compute: Compute

    def evaluate(self, values: Mapping[str, Any], budget: Budget) -> Any:
        """Raises a ValueError or a LimitError."""
        budget.spend(self.steps)
        try:
            value = self._compute(budget, {name: values[name] for name in self.names if name in values})
            return list(items_of(budget, value)) if isinstance(value, (*LAZY, range)) else value
        except (TypeError, ArithmeticError, LookupError, AttributeError, RuntimeError) as error:
            raise ValueError(f"{type(error).__name__}: {error}") from None


def parse(source: str, mode: str) -> Any:
    """Raises a SyntaxError for any text that Python cannot read."""
    try:
        with warnings.catch_warnings(record=True):  # about escapes such as \d
            tree = ast.parse(source, mode=mode)
        if "{" in source and not source.replace("\n", "").isprintable():
            ast.unparse(tree)  # before Python 3.12, an f-string with such a character cannot always be written back
        return tree
    except (ValueError, RecursionError, MemoryError) as error:
        raise SyntaxError(str(error) or "it is nested too deeply") from None


@lru_cache(maxsize=4096)
def expression(source: str) -> Expression:
    """Raises Unsupported."""
    try:
        tree = parse(source.strip(), "eval").body
    except SyntaxError as error:
        raise Unsupported(f"it is not a Python expression ({error.msg})") from None
    walker = _Walker()
    compute = walker.visit(tree)
    return Expression(tree, frozenset(walker.names), _steps(tree), compute)


def _steps(*nodes: ast.AST) -> int:
    return _STEPS_PER_NODE * sum(isinstance(part, ast.expr) for node in nodes for part in ast.walk(node))


def _bind(budget: Budget, target: ast.expr, value: Any, scope: Scope) -> None:
    if isinstance(target, ast.Name):
        scope[target.id] = value
        return
    assert isinstance(target, ast.Tuple | ast.List)
    if len(items := list(items_of(budget, value))) != len(target.elts):
        raise ValueError(f"{len(items)} values cannot be unpacked into {len(target.elts)} names")
    for part, item in zip(target.elts, items, strict=True):
        _bind(budget, part, item, scope)


def target_names(target: ast.expr) -> list[str]:
    if isinstance(target, ast.Tuple | ast.List):
        return [name for part in target.elts for name in target_names(part)]
    if not isinstance(target, ast.Name):
        raise Unsupported("only a plain name can be assigned to. Build a new value with a comprehension")
    return [target.id]


class _Walker:
    def __init__(self) -> None:
        self.names: set[str] = set()
        self._local: list[str] = []
        self._depth = 0

    def visit(self, node: ast.expr) -> Compute:
        if not (method := getattr(self, f"_{type(node).__name__.lower()}", None)):
            raise Unsupported(
                _INSTEAD.get(type(node), f"{ast.unparse(node)[:60]} is not allowed. Write it more simply")
            )
        self._depth += 1
        if self._depth > _DEEPEST:
            raise Unsupported("it is nested too deeply. Split it over several lines")
        compute: Compute = method(node)
        self._depth -= 1
        return compute

    def _constant(self, node: ast.Constant) -> Compute:
        if not isinstance(value := node.value, str | int | float | None):
            raise Unsupported(f"{ast.unparse(node)[:60]} is no text or number. Write the value itself")
        return lambda budget, scope: value

    def _name(self, node: ast.Name) -> Compute:
        if (name := node.id) not in self._local:
            self.names.add(name)

        def read(budget: Budget, scope: Scope) -> Any:
            if name not in scope:
                raise ValueError(f"{name} has no value, as the line that sets it did not run")
            return scope[name]

        return read

    def _attribute(self, node: ast.Attribute) -> Compute:
        if (name := node.attr).startswith("_"):
            raise Unsupported(f".{name} is private. Read a public field")
        owner = self.visit(node.value)
        return lambda budget, scope: member(budget.opened(owner(budget, scope)), name)

    def _subscript(self, node: ast.Subscript) -> Compute:
        owner, key = self.visit(node.value), self.visit(node.slice)
        if isinstance(node.slice, ast.Constant):
            constant = node.slice.value
            return lambda budget, scope: member(budget.opened(owner(budget, scope)), constant)

        def take(budget: Budget, scope: Scope) -> Any:
            value = member(budget.opened(owner(budget, scope)), place := budget.weigh(key(budget, scope)))
            if isinstance(place, slice):
                (budget.spend_on_text if isinstance(value, str) else budget.spend)(len(value))
            return value

        return take

    def _slice(self, node: ast.Slice) -> Compute:
        bounds = [self.visit(bound or ast.Constant(None)) for bound in (node.lower, node.upper, node.step)]
        return lambda budget, scope: slice(*(bound(budget, scope) for bound in bounds))

    def _list(self, node: ast.List | ast.Tuple | ast.Set) -> Compute:
        items = [self.visit(item) for item in node.elts]
        return lambda budget, scope: [item(budget, scope) for item in items]

    def _tuple(self, node: ast.Tuple) -> Compute:
        items = self._list(node)
        return lambda budget, scope: tuple(items(budget, scope))

    def _set(self, node: ast.Set) -> Compute:
        items = self._list(node)
        return lambda budget, scope: FUNCTIONS["set"](budget, items(budget, scope))

    def _dict(self, node: ast.Dict) -> Compute:
        if None in node.keys:
            raise Unsupported("** cannot unpack here. Join two dicts with |")
        pairs = [(self.visit(key), self.visit(value)) for key, value in zip(node.keys, node.values, strict=True) if key]
        return lambda budget, scope: {budget.weigh(key(budget, scope)): value(budget, scope) for key, value in pairs}

    def _joinedstr(self, node: ast.JoinedStr) -> Compute:
        parts = [self.visit(part) for part in node.values]
        return lambda budget, scope: "".join(budget.weigh(part(budget, scope)) for part in parts)

    def _formattedvalue(self, node: ast.FormattedValue) -> Compute:
        value, form = self.visit(node.value), self.visit(node.format_spec or ast.Constant(""))

        def write(budget: Budget, scope: Scope) -> str:
            found = value(budget, scope)
            if node.conversion != -1:
                quoted = isinstance(found, str) and chr(node.conversion) != "s"
                found = repr(found) if quoted else written(budget, found)
            return written(budget, found, form(budget, scope))

        return write

    def _unaryop(self, node: ast.UnaryOp) -> Compute:
        operand = self.visit(node.operand)
        if isinstance(node.op, ast.Not):
            return lambda budget, scope: not is_true(plain(operand(budget, scope)))
        if isinstance(node.op, ast.Invert):
            raise Unsupported("~ is not allowed. Write not")
        sign = -1 if isinstance(node.op, ast.USub) else 1
        # Adding 0 refuses text and lists, which a product would silently empty.
        return lambda budget, scope: sign * calculate(budget, ast.Add, operand(budget, scope), 0)

    def _binop(self, node: ast.BinOp) -> Compute:
        if (operation := type(node.op)) not in ARITHMETIC:
            raise Unsupported("that operator is not allowed. Use + - * / // % or **")
        left, right = self.visit(node.left), self.visit(node.right)
        return lambda budget, scope: calculate(budget, operation, left(budget, scope), right(budget, scope))

    def _boolop(self, node: ast.BoolOp) -> Compute:
        operands, decisive = [self.visit(value) for value in node.values], isinstance(node.op, ast.Or)

        def decide(budget: Budget, scope: Scope) -> Any:
            for operand in operands:
                if is_true(value := operand(budget, scope)) == decisive:
                    break
            return value

        return decide

    def _compare(self, node: ast.Compare) -> Compute:
        for op, *sides in zip(node.ops, [node.left, *node.comparators], node.comparators, strict=False):
            called = [getattr(side.func, "attr", "") for side in sides if isinstance(side, ast.Call)]
            if not isinstance(op, ast.In | ast.NotIn) and {"keys", "values", "items"} & set(called):
                raise Unsupported("a dict's keys, values or items cannot be compared as they are. Put set() round them")
        first = self.visit(node.left)
        links = [(type(op), self.visit(other)) for op, other in zip(node.ops, node.comparators, strict=True)]

        def holds(budget: Budget, scope: Scope) -> bool:
            left = first(budget, scope)
            for operation, other in links:
                if not compare(budget, operation, left, right := other(budget, scope)):
                    return False
                left = right
            return True

        return holds

    def _ifexp(self, node: ast.IfExp) -> Compute:
        test, then, otherwise = self.visit(node.test), self.visit(node.body), self.visit(node.orelse)
        return lambda budget, scope: (then if is_true(test(budget, scope)) else otherwise)(budget, scope)

    def _generatorexp(self, node: Comprehension) -> Compute:
        outer, clauses = len(self._local), []
        element = ast.Tuple([node.key, node.value]) if isinstance(node, ast.DictComp) else node.elt
        for clause in node.generators:
            source = self.visit(clause.iter)
            self._local += target_names(clause.target)
            clauses.append((source, clause.target, [self.visit(test) for test in clause.ifs]))
        make, steps = self.visit(element), _steps(node)
        del self._local[outer:]

        def produce(budget: Budget, scope: Scope, at: int) -> Iterator[Any]:
            source, target, tests = clauses[at]
            for item in items_of(budget, source(budget, scope)):
                budget.spend(steps)
                _bind(budget, target, item, scope)
                for test in tests:
                    if not is_true(test(budget, scope)):
                        break
                else:
                    if at + 1 == len(clauses):
                        yield make(budget, scope)
                    else:
                        yield from produce(budget, scope, at + 1)

        return lambda budget, scope: produce(budget, dict(scope), 0)

    def _collected(self, node: Comprehension, function: str) -> Compute:
        items = self._generatorexp(node)
        return lambda budget, scope: FUNCTIONS[function](budget, items(budget, scope))

    def _listcomp(self, node: ast.ListComp) -> Compute:
        return self._collected(node, "list")

    def _setcomp(self, node: ast.SetComp) -> Compute:
        return self._collected(node, "set")

    def _dictcomp(self, node: ast.DictComp) -> Compute:
        return self._collected(node, "dict")

    def _call(self, node: ast.Call) -> Compute:
        operands = list(node.args)
        if isinstance(node.func, ast.Attribute):
            if node.func.attr not in METHODS:
                raise Unsupported(
                    f".{node.func.attr}() is not allowed. Only methods that read a string, a list or a dict are; "
                    "build a new value with a comprehension, sorted() or +"
                )
            function, operands = call_method, [node.func.value, ast.Constant(node.func.attr), *operands]
        elif (name := ast.unparse(node.func)) in FUNCTIONS:
            function = FUNCTIONS[name]
            if name == "next" and operands and isinstance(operands[0], ast.Name):
                raise Unsupported("next takes a generator written in place. Take an item of a list with [0]")
        else:
            raise Unsupported(f"there is no function {name[:60]!r}. {suggest(name, FUNCTIONS)}")
        if not all(keyword.arg for keyword in node.keywords):
            raise Unsupported("** cannot unpack here. Name each argument")
        arguments = [self.visit(operand) for operand in operands]
        keywords = {
            str(k.arg): self._key(k.value)
            if k.arg == "key" and isinstance(k.value, ast.Lambda)
            else self.visit(k.value)
            for k in node.keywords
        }
        if "key" in keywords and ast.unparse(node.func) in ("max", "min", "sorted"):
            self._require_lambda(node)
        return lambda budget, scope: function(
            budget,
            *[argument(budget, scope) for argument in arguments],
            **{name: value(budget, scope) for name, value in keywords.items()},
        )

    def _require_lambda(self, node: ast.Call) -> None:
        if not any(isinstance(keyword.value, ast.Lambda) for keyword in node.keywords):
            raise Unsupported("key= takes a lambda, such as key=lambda row: row['size']")

    def _key(self, node: ast.Lambda) -> Compute:
        if len(node.args.args) != 1 or ast.unparse(node.args) != (name := node.args.args[0].arg):
            raise Unsupported("a key takes one argument, as in key=lambda row: row['size']")
        self._local.append(name)
        body, steps = self.visit(node.body), _steps(node)
        self._local.pop()

        def key(budget: Budget, scope: Scope, item: Any) -> Any:
            budget.spend(steps)
            return body(budget, scope | {name: item})

        return lambda budget, scope: lambda item: key(budget, scope, item)
