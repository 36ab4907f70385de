"""Which of the objects in a function's source are its own, and which may outlive the call."""

import ast
import inspect
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

_PURE_MODULES = frozenset({
    "math", "statistics", "random", "re", "json", "datetime", "decimal", "fractions", "itertools", "functools",
    "operator", "collections", "string", "textwrap", "copy", "dataclasses", "calendar", "zoneinfo", "hashlib", "base64",
    "uuid", "difflib", "typing", "enum", "unicodedata",
})  # fmt: skip
_ANEW = frozenset({"deepcopy", "asdict", "loads", "load", "model_dump", "str", "range", "Counter"})
_COPYING = frozenset({"copy", "model_copy", "values", "replace"})
_PICKING = frozenset({"next", "max", "min", "choice", "getattr"})
_PAIRING = frozenset({"zip", "zip_longest", "enumerate", "product", "pairwise", "combinations"})
_ANY = ast.Constant(...)  # a key that is not known

Keys = tuple[ast.expr, ...]


def package_of(target: Any) -> str:
    is_code = inspect.isroutine(target) or inspect.isclass(target)
    return str(getattr(target, "__module__", "")).partition(".")[0] if is_code else ""


def is_pure(target: Any) -> bool:
    """Whether it is from a module that only works out values."""
    return package_of(target) in _PURE_MODULES


class Ownership:
    """It follows no order of statements: a name may hold whatever it is given anywhere in the function."""

    def __init__(self, nodes: list[ast.AST], parameters: list[str], resolve: Callable[[ast.expr], Any]) -> None:
        self.outer = {name for node in nodes if isinstance(node, ast.Global | ast.Nonlocal) for name in node.names}
        self.assigned: dict[str, list[ast.expr]] = {}
        self._inner = {name: f"{name.id} in {at}" for at, node in enumerate(nodes) for name in _scoped_by(node)}
        self._values = defaultdict[str, list[ast.expr]](list)  # with a comprehension's variables apart
        self._filled = defaultdict[str, list[ast.expr]](list)  # what is put in each, as if it had been written out
        self._parameters, self._resolve = parameters, resolve
        self._answers: dict[tuple[str, ...], bool] = {}
        for node in nodes:
            for target, value in _bindings(node):
                self._bind(target, value)
            for holder, contents in _fillings(node):
                self._fill(holder, contents)

    def _bind(self, target: ast.expr, value: ast.expr) -> None:
        match target:
            case ast.Name(name):
                self.assigned.setdefault(name, []).append(value)
                self._values[self._inner.get(target, name)].append(value)
            case ast.Tuple(targets) | ast.List(targets):
                apart = value.elts if isinstance(value, ast.Tuple) and len(value.elts) == len(targets) else []
                for at, each in enumerate(targets):
                    self._bind(each, apart[at] if apart else ast.Subscript(value, ast.Constant(at)))
            case ast.Starred(rest) if isinstance(value, ast.Subscript):
                self._bind(rest, ast.Subscript(value.value, ast.Slice()))
            case _ if place := _place(target):
                self._fill(place[0], ast.Dict([place[1]], [value]))

    def _fill(self, holder: ast.expr, contents: ast.expr) -> None:
        if isinstance(holder, ast.Name):
            self._filled[self._inner.get(holder, holder.id)].append(contents)
        elif place := _place(holder):
            self._fill(place[0], ast.Dict([place[1]], [contents]))

    def is_shared(self, node: ast.expr) -> bool:
        self._answers.clear()
        return self._shared(node, ())

    def is_an_instance(self, node: ast.expr) -> bool:
        """Of a class that is no plain container. New as it is, it may stand for a server or a database."""
        made = self.assigned.get(ast.unparse(node), [node])
        return any(isinstance(each, ast.Call) and self._constructs(each) for each in made)

    def _constructs(self, call: ast.Call) -> bool:
        return ast.unparse(call.func).rpartition(".")[2][:1].isupper() and not _is_standard(self._resolve(call.func))

    def _shared(self, node: ast.expr, keys: Keys) -> bool:
        """Whether what these keys lead to in it is shared. A fresh list is its own, but the items may not be."""
        match node:
            case ast.Name(name):
                return self._of_name(self._inner.get(node, name), keys)
            case ast.Subscript(whole, ast.Slice()) | ast.BinOp(whole, ast.Mult()):
                return self._in_a_copy([whole], keys)
            case ast.BinOp(left, _, right):
                return self._in_a_copy([left, right], keys)
            case ast.Await(value) | ast.NamedExpr(_, value):
                return self._shared(value, keys)
            case ast.IfExp(_, first, second):
                return self._any([first, second], keys)
            case ast.BoolOp(_, values):
                return self._any(values, keys)
            case _ if place := _place(node):
                return self._shared(place[0], (place[1], *keys))
            case ast.Call():
                return self._of_call(node, keys)
        return bool(keys) and self._any(_members(node, keys[0]), keys[1:])

    def _any(self, nodes: Iterable[ast.expr], keys: Keys) -> bool:
        return any(self._shared(node, keys) for node in nodes)

    def _in_a_copy(self, originals: Iterable[ast.expr], keys: Keys) -> bool:
        return bool(keys) and self._any(originals, keys)

    def _of_name(self, name: str, keys: Keys) -> bool:
        if name not in self._values or name in self.outer:
            return True
        # After `node = node.next` the keys would grow for ever, so only the first few tell questions apart.
        if (asked := (name, *map(ast.dump, keys[:3]))) not in self._answers:
            self._answers[asked] = name in self._parameters  # for where it is made from itself
            self._answers[asked] = self._any(self._values[name], keys) or self._in_a_copy(self._filled[name], keys)
        return self._answers[asked]

    def _of_call(self, call: ast.Call, keys: Keys) -> bool:
        name, target = ast.unparse(call.func).rpartition(".")[2], self._resolve(call.func)
        given = [argument for argument in call.args if not callable(self._resolve(argument))]
        if name in _ANEW:
            return False
        if name in ("vars", "globals"):
            return not given or self._any(given, keys)
        if name in _PICKING:
            return self._any(given[:1], (_ANY, *keys))
        if name in _PAIRING:
            return self._in_a_copy(given, keys[:1] + keys[2:] if keys[1:] else ())
        if self._constructs(call):  # a new object has its own fields, but who knows what they hold
            return bool(keys[1:]) or self._in_a_copy(given, keys) or self._shared(_by_keyword(call), keys)
        if _is_standard(target):
            if keys and ast.unparse(call).startswith(("dict(zip(", "dict(((")):  # of pairs
                keys = (_ANY, ast.Constant(1), *keys[1:])
            named = [_by_keyword(call)] * (name in ("dict", "replace"))
            return self._in_a_copy([*given, *named], keys)
        if isinstance(call.func, ast.Attribute) and not inspect.isfunction(getattr(target, "__func__", target)):
            return self._of_method(call.func.value, name, keys)
        return True

    def _of_method(self, owner: ast.expr, name: str, keys: Keys) -> bool:
        if name in _COPYING or name == "items":
            return self._in_a_copy([owner], keys if name != "items" else keys[1:])
        return (name == "find" or name not in dir(str)) and self._shared(owner, (_ANY, _ANY, *keys))


def _is_standard(target: Any) -> bool:
    return is_pure(target) or package_of(target) == "builtins"


def _scoped_by(node: ast.AST) -> list[ast.Name]:
    """Each use of a comprehension's own variables."""
    loops = getattr(node, "generators", [])
    own = {name.id for loop in loops for name in ast.walk(loop.target) if isinstance(name, ast.Name)}
    return [name for name in (ast.walk(node) if own else ()) if isinstance(name, ast.Name) and name.id in own]


def _bindings(node: ast.AST) -> Iterator[tuple[ast.expr, ast.expr]]:
    match node:
        case ast.Assign(targets, value):
            yield from ((target, value) for target in targets)
        case ast.AnnAssign(target, _, ast.expr() as value) | ast.NamedExpr(target, value):
            yield target, value
        case ast.For(target, items) | ast.AsyncFor(target, items) | ast.comprehension(target, items):
            yield target, ast.Subscript(items, _ANY)
        case ast.withitem(value, ast.expr() as target):
            yield target, value


def _fillings(node: ast.AST) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Each holder into which it puts something, with a holder of just that."""
    match node:
        case ast.AugAssign(holder, _, contents) | ast.Call(ast.Attribute(holder, "extend" | "update"), [contents]):
            yield holder, contents
        case ast.Call(ast.Attribute(holder, "append" | "appendleft" | "add" | "insert" | "setdefault"), [*_, item]):
            yield holder, ast.List([item])


def _place(node: ast.expr) -> tuple[ast.expr, ast.expr] | None:
    """The holder and the key, if it is something that another holds."""
    match node:
        case ast.Subscript(holder, key) | ast.Call(ast.Attribute(holder, "get" | "pop" | "setdefault"), [key, *_]):
            return holder, key
        case ast.Attribute(holder, field):
            return holder, ast.Constant(field)
        case ast.Starred(holder):
            return holder, _ANY
    return None


def _members(node: ast.expr, key: ast.expr) -> list[ast.expr]:
    """What a holder that is written out may have under this key."""
    match node:
        case ast.Dict(own, values):
            pairs = zip(own, values, strict=True)
            return [value if k else ast.Subscript(value, key) for k, value in pairs if not _are_other(k, key)]
        case ast.Tuple(items) if not any(isinstance(item, ast.Starred) for item in items):
            return [item for at, item in enumerate(items) if not _are_other(ast.Constant(at), key)]
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            return items
        case ast.ListComp(item) | ast.SetComp(item) | ast.GeneratorExp(item) | ast.DictComp(_, item):
            return [item]
    return []


def _are_other(*keys: ast.expr | None) -> bool:
    known = [key.value for key in keys if isinstance(key, ast.Constant) and key is not _ANY]
    return len(known) == len(keys) and known[0] != known[1]


def _by_keyword(call: ast.Call) -> ast.Dict:
    return ast.Dict(
        [ast.Constant(each.arg) if each.arg else None for each in call.keywords], [each.value for each in call.keywords]
    )
