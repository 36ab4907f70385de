"""The cells of a printed table whose first line names its columns: padded, between bars, or as CSV."""

import csv
import re
from itertools import pairwise, takewhile

from easy_fnc.json_data.lines import Columns

_RULE = re.compile(r"[-=+| \u2500-\u257f]*[-=\u2500\u2550]{3}[-=+| \u2500-\u257f]*")
_HEADING = re.compile(r"#|[^\W\d_][\w.()%/£$€-]*(?: [\w.()%/£$€-]+){0,2}")
_BAR = re.compile(r"[|\u2502\t]")
_FEWEST_COLUMNS = 3
_LONGEST_LINE = 400  # characters
_LATEST_HEAD = 4  # lines, after a title


def has_a_head(text: str) -> bool:
    return "\n" in text and _head_at(text.splitlines()) is not None


def columns_under_a_head(text: str) -> tuple[list[str], Columns]:
    """The lines around the table, and its cells by column. Raises a ValueError unless it is plainly one."""
    lines = text.splitlines()
    if (at := _head_at(lines)) is None:
        raise ValueError
    is_ruled, block = _is_rule(lines[at + 1]), list(takewhile(str.strip, lines[at:]))
    rules = [place for place, line in enumerate(block) if _is_rule(line)]
    end = rules[1] if is_ruled and len(rules) == 2 else len(block)  # a total may follow
    head, *body = _rows([line for line in block[:end] if not _is_rule(line)])
    names = ["id" if cell == "#" else "_".join(re.findall(r"\w+", cell.lower())) for cell in head]
    if len(set(names)) < len(names) or not (is_ruled or body[1:]) or not all(row[0] for row in body):
        raise ValueError  # a line without a first cell goes on from the one before
    around = [line.strip() for line in (*lines[:at], *lines[at + end :]) if line.strip() and not _is_rule(line)]
    if any(len(_rows([line])[0]) >= _FEWEST_COLUMNS for line in around):
        raise ValueError  # more rows, after a gap
    return around, {name: cells for name, *cells in zip(names, *body, strict=True)}


def _is_rule(line: str) -> bool:
    return len(line) <= _LONGEST_LINE and bool(_RULE.fullmatch(line))


def _head_at(lines: list[str]) -> int | None:
    for at, line in enumerate(lines[:-1][:_LATEST_HEAD]):
        cells = _rows([line])[0] if line.strip() and len(line) <= _LONGEST_LINE else []
        if len(cells) >= _FEWEST_COLUMNS and all(map(_HEADING.fullmatch, cells)):
            return at if _is_rule(lines[at + 1]) or _has_a_column_of_figures(lines[at:]) else None
    return None


def _has_a_column_of_figures(lines: list[str]) -> bool:
    """Without a rule, nothing else tells a head from a first row."""
    return all(re.search(r"\d", line) for line in lines[1:3]) and not re.search(r"\d", lines[0])


def _rows(lines: list[str]) -> list[list[str]]:
    """As the first line divides them."""
    if _BAR.search(lines[0]):
        is_framed = bool(_BAR.match(lines[0].strip()))
        rows = [_BAR.split(line.strip())[1:-1] if is_framed else _BAR.split(line) for line in lines]
    elif re.search(r",\S", lines[0]):
        try:
            rows = list(csv.reader(lines, strict=True))
        except csv.Error:
            rows = [[line] for line in lines]
    else:
        cuts = [0, *(_cut(lines, gap.span()) for gap in re.finditer(r"(?<=\S) {2,}(?=\S)", lines[0])), None]
        rows = [[line[start:end] for start, end in pairwise(cuts)] for line in lines]
        if any("  " in cell.strip() for row in rows[1:] for cell in row):
            raise ValueError  # a long cell has pushed the others along
    return [[cell.strip() for cell in row] for row in rows]


def _cut(lines: list[str], gap: tuple[int, int]) -> int:
    """The place within a gap of the head at which every line has a space."""
    places = [place for place in range(*gap) if all(not line[place : place + 1].strip() for line in lines)]
    if not places:
        raise ValueError
    return places[-1]
