"""The records among results, and which of them an argument stands for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import Any

from easy_fnc.json_data.values import jsonable, leaves, shorten, to_text, with_figures
from easy_fnc.plan.calls import Step
from easy_fnc.plan.expressions.comparing import as_figure
from easy_fnc.toolbox.names import is_identifier, is_locator, may_be_a_key, split_name

_NAMING = ("name", "names", "title", "summary", "subject", "label", "description")
_NOT_NAMING = frozenset({"status", "state", "type", "kind", "category", "priority", "stage", "role"})
_QUANTITIES = frozenset({
    "year", "month", "week", "day", "hour", "minute", "time", "timestamp", "age", "size", "count", "quantity", "qty",
    "amount", "total", "price", "cost", "score", "rank", "position", "priority",
})  # fmt: skip


@dataclass(frozen=True, eq=False)
class Row:
    fields: dict[str, Any]
    source: str = ""  # the function that gave it
    distinct: frozenset[str] = frozenset()  # the fields whose text no two rows of its table share
    is_numbered: bool = False  # its table's first column is a number for each row, such as a ticket

    @cached_property
    def key(self) -> str | None:
        """The field that tells it from other rows."""
        first = (
            name
            for name, value in islice(self.fields.items(), 1)
            if self.is_numbered or may_be_a_key(name, value) or self._is_a_handle(name)
        )
        return "id" if "id" in self.fields else next(chain(filter(is_identifier, self.fields), first), None)

    def _is_a_handle(self, field: str) -> bool:
        """One word that is this row's alone, where another field is its name."""
        if field not in self.distinct or not re.fullmatch(r"[a-z][\w.-]*", self.fields[field]):
            return False
        named = [key for key in self.fields if split_name(key)[-1:] in (["name"], ["title"])]
        return bool(named) and field not in (*named, *_NOT_NAMING)

    @property
    def id(self) -> str | None:
        return None if self.key is None else to_text(self.fields[self.key])

    @property
    def name(self) -> str:
        """What a person would call it."""
        inner = {f"{k} name": v.get("name") for k, v in self.fields.items() if isinstance(v, dict)}
        texts = {
            k: v for k, v in (self.fields | inner).items() if isinstance(v, str) and v.strip() and not is_locator(k)
        }
        named = (key for word in _NAMING for key in sorted(texts, key=len) if split_name(key)[-1:] == [word])
        others = [key for key, text in texts.items() if text[0].isalpha() and key not in (*_NOT_NAMING, self.key)]
        others.sort(key=lambda key: may_be_a_key(key, texts[key]) + (key not in self.distinct))
        return texts.get(next(named, "") or "".join(others[:1]), "")

    def set_by(self, parameter: str) -> Any:
        """What it has in the field of that name; or in the one whose name ends so, as rollout_percent for percent."""
        if parameter in self.fields:
            return self.fields[parameter]
        alike = [value for key, value in self.fields.items() if split_name(key)[-1:] == split_name(parameter)]
        return alike[0] if len(alike) == 1 else None

    @property
    def figures(self) -> list[float]:
        values = (value for key, value in self.fields.items() if not is_locator(key) and key != self.key)
        return [figure for figure in map(as_figure, values) if figure is not None]


class Rows:
    def __init__(self, results: Iterable[Any]) -> None:
        """A result may come as its step, whose name tells apart two tables that share ids."""
        sourced = ((each.found, each.name) if isinstance(each, Step) else (each, "") for each in results)
        self.all = [row for result, source in sourced for row in _rows(with_figures(result), source)]
        self._by_id, self._by_name = defaultdict[str, list[Row]](list), defaultdict[str, list[Row]](list)
        for row in self.all:
            self._by_id[(row.id or "").casefold()].append(row)
            self._by_name[row.name.casefold()].append(row)
        self._keys = {row.key for row in self.all}

    def is_key(self, parameter: str) -> bool:
        """By its name, or because rows are told apart by a field of that name."""
        return is_identifier(parameter) or parameter in self._keys

    def meant_by(self, parameter: str, value: Any) -> list[Row]:
        key = to_text(value).casefold()
        if not key or not (self.is_key(parameter) or isinstance(value, str)):
            return []
        rows = self._by_id.get(key) or self._by_name.get(key) or []
        noun = "".join(split_name(parameter)[-2:-1]).rstrip("sy")
        return [row for row in rows if noun in f"{row.source} {next(iter(row.fields))}".lower()] or rows

    def touched_by(self, params: Mapping[str, Any]) -> list[Row]:
        given = ((name, value) for name, whole in jsonable(params).items() for value in leaves(whole))
        return [row for name, value in given for row in self.meant_by(name, value)]

    def name_of(self, parameter: str, value: Any) -> str:
        rows = self.meant_by(parameter, value) if self.is_key(parameter) else []
        return shorten(next(filter(None, (row.name for row in rows)), ""), 60)


def labels_for(items: Iterable[dict[str, Any]], results: Iterable[Any], with_figure: bool = True) -> dict[str, str]:
    """For each id among the arguments, the name and the first figure of the record that it belongs to."""
    rows, labels = Rows(results), dict[str, str]()
    given = [(name, value) for params in items for name, value in params.items() if rows.is_key(name)]
    for name, value in ((name, value) for name, whole in given for value in leaves(jsonable(whole))):
        for row in rows.meant_by(name, value):
            if label := ", ".join(filter(None, [shorten(row.name, 60), *map(str, row.figures[: int(with_figure)])])):
                labels.setdefault(to_text(value), label)
    return labels


def key_column(value: Any) -> str:
    """For a mapping whose values are records of one kind: the name for a column of its keys."""
    records = list(value.values()) if isinstance(value, dict) else []
    if not records[1:] or not all(
        isinstance(each, dict) and each and each.keys() == records[0].keys() for each in records
    ):
        return ""
    column = "id" if all(key.isdecimal() or may_be_a_key("", key) for key in value) else "name"
    return "key" if column in records[0] else column


def _with_fields(rows: list[Any]) -> list[Any]:
    """A database gives its rows as tuples, with the id first if there is one."""
    if not (rows and all(isinstance(row, list) and row[1:] and len(row) == len(rows[0]) for row in rows)):
        return rows
    firsts = [row[0] for row in rows if type(row[0]) is int or may_be_a_key("", row[0])]
    if len(set(firsts)) < len(rows) or not any(isinstance(value, str) for value in rows[0][1:]):
        return rows
    return [{f"column_{at}" if at else "id": value for at, value in enumerate(row)} for row in rows]


def _rows(value: Any, source: str, distinct: frozenset[str] = frozenset(), is_numbered: bool = False) -> Iterator[Row]:
    if column := key_column(value):
        yield from _rows([{column: key} | record for key, record in value.items()], source)
    elif isinstance(value, dict) and value:
        yield Row(value, source, distinct, is_numbered)
        yield from (row for item in value.values() for row in _rows(item, source))
    elif isinstance(value, list):
        value = _with_fields(value)
        distinct = _distinct_fields(table := [item for item in value if isinstance(item, dict)])
        is_numbered = bool(distinct) and _is_numbered(table, distinct)
        yield from (row for item in value for row in _rows(item, source, distinct, is_numbered))


def _is_numbered(table: list[dict[str, Any]], distinct: frozenset[str]) -> bool:
    first = next(iter(table[0]))
    numbers = {str(row.get(first)) for row in table}
    is_a_quantity = not _QUANTITIES.isdisjoint(word.removesuffix("s") for word in split_name(first))
    return len(numbers) == len(table) and all(map(str.isdecimal, numbers)) and not is_a_quantity and distinct != {first}


def _distinct_fields(table: list[dict[str, Any]]) -> frozenset[str]:
    def texts(key: str) -> set[str]:
        return {text for row in table if isinstance(text := row.get(key), str)}

    return frozenset(key for key in table[0] if len(texts(key)) == len(table)) if table[1:] else frozenset()
