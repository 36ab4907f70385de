"""The data that a function gives as a text: JSON, a printed table, or a list with a line for each thing."""

import json
import re
from contextlib import suppress
from typing import Any

from easy_fnc.json_data.headed import columns_under_a_head, has_a_head
from easy_fnc.json_data.lines import Columns, columns_of, has_alike_lines

_OPENS_JSON = re.compile(r"\s*[\[{]")
_RULE = re.compile(r"(?m)^\|(?: *:?-+:? *\|){2,} *\r?$")
_BAR = re.compile(r"(?<!\\)\|")
_FIGURE = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]{1,6})?")  # not a code such as 007
_LONGEST_CAPTION = 200  # characters; with more, it is a document that has a table in it
_LONGEST_HEAD = 2000  # characters up to the end of the rule


def may_hold_data(value: Any) -> bool:
    """Quick to tell, however long the text."""
    if not isinstance(value, str):
        return False
    head = value[:_LONGEST_HEAD]
    return bool(_OPENS_JSON.match(value) or _RULE.search(head) or has_a_head(head) or has_alike_lines(head))


def decoded(value: Any) -> Any:
    """The list or record that a text spells; any other value as it is."""
    if may_hold_data(value):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
        for read in [_table] if _RULE.search(value, 0, _LONGEST_HEAD) else [columns_under_a_head, columns_of]:
            with suppress(ValueError):
                return _records(*read(value))
    return value


def _table(text: str) -> tuple[list[str], Columns]:
    """The lines around it, and its cells. Raises a ValueError where records would lose any of it."""
    lines = [line.strip() for line in text.splitlines()]
    head, rule, *body = (line for line in lines if line.startswith("|"))
    names = ["_".join(cell.lower().split()) for cell in _cells(head)]  # as parameters are named
    if not _RULE.match(rule) or any(map(_RULE.match, body)) or len(set(names)) < len(names):
        raise ValueError
    columns = {name: cells for name, *cells in zip(names, *map(_cells, body), strict=True)}
    return [line for line in lines if line and not line.startswith("|")], columns


def _records(around: list[str], columns: Columns) -> Any:
    if len(caption := " ".join(around)) > _LONGEST_CAPTION:
        raise ValueError
    records = [dict(zip(columns, row, strict=True)) for row in zip(*map(_typed, columns.values()), strict=True)]
    return {"caption": caption, "rows": records} if caption else records


def _cells(line: str) -> list[str]:
    return [cell.strip().replace("\\|", "|") for cell in _BAR.split(line.removeprefix("|").removesuffix("|"))]


def _typed(column: list[str]) -> list[Any]:
    """Numbers, if all are written as such."""
    are_numbers = any(column) and all(_FIGURE.fullmatch(cell) for cell in column if cell)
    return [json.loads(cell or "null") for cell in column] if are_numbers else list(column)
