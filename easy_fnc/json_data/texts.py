"""The data that a function gives as a text: JSON, or a table in Markdown."""

import json
import re
from contextlib import suppress
from typing import Any

_OPENS_JSON = re.compile(r"\s*[\[{]")
_RULE = re.compile(r"(?m)^\|(?: *:?-+:? *\|){2,} *\r?$")
_BAR = re.compile(r"(?<!\\)\|")
FIGURE = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]{1,6})?")  # not a code such as 007
_LONGEST_CAPTION = 200  # characters; with more, it is a document that has a table in it
_LONGEST_HEAD = 2000  # characters up to the end of the rule


def may_hold_data(value: Any) -> bool:
    """Quick to tell, however long the text."""
    return isinstance(value, str) and bool(_OPENS_JSON.match(value) or _RULE.search(value, 0, _LONGEST_HEAD))


def decoded(value: Any) -> Any:
    """The list or record that a text spells; any other value as it is."""
    if may_hold_data(value):
        with suppress(ValueError, RecursionError):
            return json.loads(value) if _OPENS_JSON.match(value) else _table(value)
    return value


def _table(text: str) -> Any:
    """Raises a ValueError where records would lose any of it."""
    lines = [line.strip() for line in text.splitlines()]
    caption = " ".join(line for line in lines if line and not line.startswith("|"))
    head, rule, *body = (line for line in lines if line.startswith("|"))
    names = ["_".join(cell.lower().split()) for cell in _cells(head)]  # as parameters are named
    rows = [_cells(line) for line in body]
    is_one_table = _RULE.match(rule) and not any(map(_RULE.match, body))
    if not is_one_table or len(caption) > _LONGEST_CAPTION or len(set(names)) < len(names):
        raise ValueError
    columns = [_typed(column) for column in zip(*rows, strict=True)]
    records = [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]
    return {"caption": caption, "rows": records} if caption else records


def _cells(line: str) -> list[str]:
    return [cell.strip().replace("\\|", "|") for cell in _BAR.split(line.removeprefix("|").removesuffix("|"))]


def _typed(column: tuple[str, ...]) -> list[Any]:
    """Numbers, if all are written as such."""
    are_numbers = any(column) and all(FIGURE.fullmatch(cell) for cell in column if cell)
    return [json.loads(cell or "null") for cell in column] if are_numbers else list(column)
