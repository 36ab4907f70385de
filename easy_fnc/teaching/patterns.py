"""An example with holes where its program took values from its request."""

import ast
import copy
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import Any, NamedTuple

from easy_fnc.json_data.schemas import choices, members_of
from easy_fnc.parsing.idioms import function_names
from easy_fnc.plan.expressions.walker import parse
from easy_fnc.readings.days import as_date, days_in
from easy_fnc.readings.figures import figures_in, same
from easy_fnc.readings.notes import units_in
from easy_fnc.readings.text import fold, language_of, stopwords
from easy_fnc.readings.units import converted
from easy_fnc.teaching.files import Example
from easy_fnc.toolbox import Toolbox

# Signs and symbols are no mere punctuation: -5 is not 5, and < is not >.
_TOKEN = re.compile(r"(?:(?<![\w)])[-+.](?=\d))?\w+(?:(?:[.@/'’+-]|(?<=\d)[,:](?=\d))\w+)*|[^\w\s.,;:!?¿¡\"'“”‘’()…-]")
_DIGITS = re.compile(r"\d+(?:[.,]\d+)*|\.\d+")

Read = Callable[[str, date], Any]  # the value that these words give, or None if they cannot stand here


class Token(NamedTuple):
    key: str
    start: int
    end: int


def tokens(text: str) -> list[Token]:
    return [Token(re.sub("['’]", "", found[0].casefold()), *found.span()) for found in _TOKEN.finditer(text)]


@dataclass
class Match:
    example: Example
    functions: list[str]
    program: str
    values: list[Any]  # those that differ from the example's


class _Hole(NamedTuple):
    first: int  # of the example's tokens
    size: int
    read: Read


class Pattern:
    def __init__(self, example: Example, toolbox: Toolbox) -> None:
        self.example, self._toolbox, self._tokens = example, toolbox, tokens(example.request)
        self._tree, tools = parse(example.program, "exec"), function_names(toolbox)
        called = (ast.unparse(node.func) for node in ast.walk(self._tree) if isinstance(node, ast.Call))
        self.functions = list(dict.fromkeys(tools[name].name for name in called if name in tools))
        schemas = [schema for name in self.functions for _, schema in members_of(toolbox[name].parameters)]
        self._choices = [options for schema in schemas if (options := choices(schema))]
        self._offered = [*(each for options in self._choices for each in options), *(s.get("default") for s in schemas)]
        self._values = list(dict.fromkeys(node.value for node in _values_in(self._tree)))
        self._holes = {value: hole for value in self._values if (hole := self._typed(value))}
        open_places = {at for hole in self._holes.values() for at in range(hole.first, hole.first + hole.size)}
        is_plain = all(value in self._holes or self._is_fixed(value) for value in self._values)
        # A day or a quantity may stand anywhere, and is found only when a request comes near.
        kept = [token.key for at, token in enumerate(self._tokens) if at not in open_places]
        self.fixed = set(kept if is_plain else ())

    def _is_fixed(self, value: Any) -> bool:
        is_glue = isinstance(value, str) and not tokens(value)
        return is_glue or value == 0 or value in self._offered or len(self._places(value)) > 1

    def _places(self, value: Any) -> list[tuple[int, int]]:
        if not isinstance(value, str):
            return [(at, 1) for at, token in enumerate(self._tokens) if _number(token.key) == abs(value)]
        keys, wanted = [token.key for token in self._tokens], [token.key for token in tokens(value)]
        return [(at, len(wanted)) for at in range(len(keys)) if wanted and keys[at : at + len(wanted)] == wanted]

    def _words(self, first: int, count: int) -> str:
        return self.example.request[self._tokens[first].start : self._tokens[first + count - 1].end]

    def _typed(self, value: Any) -> _Hole | None:
        if len(places := self._places(value)) != 1:
            return None
        typed = self._words(*places[0])
        if not isinstance(value, str):
            return _Hole(*places[0], partial(_like_number, typed, value))
        options = next((options for options in self._choices if value in options), None)
        return _Hole(*places[0], partial(_one_of, options) if options else partial(_like_text, typed, value))

    def _read(self, value: Any, today: date) -> _Hole | None:
        """For a value that code reads out of the request. A date that the words no longer mean is stale."""
        for day in days_in(self.example.request, today) if as_date(value) else ():
            inside = [at for at, token in enumerate(self._tokens) if day.start <= token.start < day.end]
            if inside and _day(day.words, today) == value:
                return _Hole(inside[0], len(inside), _day)
        for at, token in enumerate(self._tokens) if not isinstance(value, str) else ():
            for unit in ("", *units_in(self._toolbox)) if _DIGITS.match(token.key) else ():
                for count in range(1, min(3, len(self._tokens) - at + 1)):
                    read = partial(_quantity, _DIGITS.sub("", self._words(at, count)), unit)
                    if (found := read(self._words(at, count), today)) is not None and same(found, value):
                        return _Hole(at, count, read)
        return None

    def match(self, request: str, typed: list[Token], today: date) -> Match | None:
        others = sum(mine.key != theirs.key for mine, theirs in zip(self._tokens, typed, strict=False))
        room = sum(self._holes[value].size if value in self._holes else 1 for value in self._values)
        if len(typed) != len(self._tokens) or others > room or _picks_by_place(self._tree, self.functions):
            return None
        unknown = (value for value in self._values if value not in self._holes and not self._is_fixed(value))
        holes: dict[Any, Any] = self._holes | {value: self._read(value, today) for value in unknown}
        if None in holes.values():
            return None
        places = [at for hole in holes.values() for at in range(hole.first, hole.first + hole.size)]
        free = {at for at in places if places.count(at) == 1}  # words that two values share cannot change
        if any(
            at not in free and mine.key != theirs.key
            for at, (mine, theirs) in enumerate(zip(self._tokens, typed, strict=True))
        ):
            return None
        new = {}
        for value, (first, count, read) in holes.items():
            if [t.key for t in typed[first : first + count]] != [t.key for t in self._tokens[first : first + count]]:
                new[value] = read(request[typed[first].start : typed[first + count - 1].end], today)
        if None in new.values():
            return None
        tree = copy.deepcopy(self._tree)
        for node in list(_values_in(tree)):
            node.value = new.get(node.value, node.value)
        return Match(
            self.example, self.functions, ast.unparse(tree) if new else self.example.program, list(new.values())
        )


def _values_in(node: ast.AST) -> Iterator[ast.Constant]:
    """The literals that are data, and not the name of a field, a place in a list or a format."""
    if isinstance(node, ast.Constant) and type(node.value) in (str, int, float):
        yield node
    passed_over: list[Any] = []
    if isinstance(node, ast.Subscript) and not isinstance(node.slice, ast.Slice | ast.Name | ast.BinOp | ast.Subscript):
        passed_over = [node.slice]
    elif isinstance(node, ast.Dict):
        passed_over = node.keys
    elif isinstance(node, ast.FormattedValue):
        passed_over = [node.format_spec]
    elif isinstance(node, ast.Call):
        name = ast.unparse(node.func).rpartition(".")[2]
        passed_over = node.args[:1] if name == "get" else node.args[1:] if name == "round" else []
    for part in ast.iter_child_nodes(node):
        yield from () if part in passed_over else _values_in(part)


def _picks_by_place(tree: ast.AST, functions: list[str]) -> bool:
    """As list_staff()[3] does. Which row stands there changes, just as an id goes stale."""

    def is_listing(node: ast.AST) -> bool:
        return isinstance(node, ast.Call) and ast.unparse(node.func) in functions and not (node.args or node.keywords)

    nodes = list(ast.walk(tree))
    lists = [ast.unparse(node.targets[0]) for node in nodes if isinstance(node, ast.Assign) and is_listing(node.value)]
    picks = (n for n in nodes if isinstance(n, ast.Subscript) and type(getattr(n.slice, "value", None)) is int)
    return any(is_listing(pick.value) or ast.unparse(pick.value) in lists for pick in picks)


def _number(word: str) -> float | None:
    """Not for "1,500", which is one number here and another there."""
    digits = _DIGITS.findall(word)
    is_bare = len(digits) == 1 and not word.startswith(tuple(filter(str.isalpha, word))) and digits[0].count(".") < 2
    return float(digits[0]) if is_bare and "," not in digits[0] else None


def _like_number(typed: str, old: float, words: str, today: date) -> float | None:
    """With the same sign and unit."""
    if (number := _number(words)) is None or _DIGITS.sub("", words).lower() != _DIGITS.sub("", typed).lower():
        return None
    return int(number) if number.is_integer() and "." not in words else number


def _like_text(typed: str, old: str, words: str, today: date) -> str | None:
    """Of the same shape, and spelt as the example's program spells its own."""
    shapes = {(any(map(str.isdecimal, text)), "@" in text, bool(as_date(text))) for text in (typed, words)}
    small = [fold(word) in stopwords(language_of(typed)) or word.lower() in _NOBODY for word in words.split()]
    if len(shapes) > 1 or all(small) or (any(small) and old.istitle()):
        return None
    if old.isupper() or (old.islower() and " " not in old):
        return words.upper() if old.isupper() else words.lower()
    return words.title() if old.istitle() and (words.islower() or words.isupper()) else words


_NOBODY = frozenset({"everyone", "everybody", "everything", "nobody", "nothing", "none", "someone", "anyone", "never"})


def _one_of(options: list[Any], words: str, today: date) -> Any:
    return next((option for option in options if fold(str(option)) == fold(words)), None)


def _day(words: str, today: date) -> str | None:
    days = [day for day in days_in(words, today) if day.words == words and not day.is_period]
    return str(days[0].dates[0]) if days else None


def _quantity(written_unit: str, unit: str, words: str, today: date) -> float | None:
    figures = figures_in(words) if _DIGITS.sub("", words).lower() == written_unit.lower() else []
    return converted(figures[0], unit) if len(figures) == 1 and len(figures[0].values) == 1 else None
