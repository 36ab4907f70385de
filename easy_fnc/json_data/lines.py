"""The cells of a list that is printed as lines of one layout, such as `- C-7: Ada Lind (room 4, paid)`."""

import re
from collections import Counter
from itertools import groupby, pairwise

_BULLET = re.compile(r"^[-*•] +")
_LEADING_ID = re.compile(r"^(?:#(\d+)|([A-Z]{1,4}-?\d[\w-]*))(?= \w)")
_NUMBERED = re.compile(r"^(\d+)[.)](?= )")
_BETWEEN = re.compile(r"((?: ?[()\[\]|\t=]|[,;:](?= |$)| [-–—·](?= )|  )+ ?)")
_CODE = re.compile(r"#?[^\W\d_]{0,4}[-_]?\d[^\W_]*")
_LABEL = re.compile(r"[^\W\d_]\w*(?: \w+){0,2}")
_LONGEST_LINE = 400  # characters; a longer one is prose

Columns = dict[str, list[str]]


def has_alike_lines(head: str) -> bool:
    layouts = [_layout(line) for line in _lines(head)] if "\n" in head else []
    return any(one and one == two for one, two in pairwise(layouts))


def columns_of(text: str) -> tuple[list[str], Columns]:
    """The lines around the list, and its cells by column. Raises a ValueError unless it is plainly one."""
    lines = _lines(text)
    layouts = [_layout(line) for line in lines]
    layout, count = max(Counter(layouts).items(), key=lambda each: (each[1] > 1, len(each[0])))
    first = layouts.index(layout)
    body, around = lines[first : first + count], lines[:first] + lines[first + count :]
    if any(_layout(line)[1:] or _BULLET.match(line) for line in around) or {*layouts[first:][:count]} != {layout}:
        raise ValueError  # one of them may be a row with a comma more or less
    cells = [[cell.strip() for cell in column] for column in zip(*(_split(line)[::2] for line in body), strict=True)]
    columns, is_labelled = _named(cells, [*layout, ""])
    if not (body[1:] and len(columns) > 2 and (is_labelled or "id" in columns)):
        raise ValueError  # prose, or the fields of one thing
    return around, columns


def _lines(text: str) -> list[str]:
    """Where each thing has a block of lines, they are one line."""
    runs = groupby((line.strip() for line in text.splitlines()), key=lambda line: bool(line.strip("-")))
    blocks = [list(lines) for is_block, lines in runs if is_block]
    are_things = len(blocks) > 1 and all(block[1:] and not _BULLET.match(block[0]) for block in blocks)
    return ["\t".join(block) for block in blocks] if are_things else [line for block in blocks for line in block]


def _split(line: str) -> list[str]:
    """Cells, and what stands between them, in turn."""
    line = _NUMBERED.sub(r"number=\1,", _LEADING_ID.sub(r"\1\2:", _BULLET.sub("", line)))
    return _BETWEEN.split(line) if len(line) <= _LONGEST_LINE else [line]


def _layout(line: str) -> tuple[str, ...]:
    return tuple(between.strip(" ") or " " for between in _split(line)[1::2])


def _named(cells: list[list[str]], after: list[str]) -> tuple[Columns, bool]:
    """And whether the lines themselves gave any name."""
    columns, label, is_labelled = Columns(), "", False
    for column, mark in zip(cells, after, strict=True):
        if not label and len({*column}) == 1 and mark in (":", "=") and _LABEL.fullmatch(column[0]):
            label = column[0]
        elif label or any(column):
            label, column = (label, column) if label else _own_label(column, is_first=not columns)
            is_labelled |= label not in ("", "number")  # the steps of a recipe have numbers too
            name = "_".join(label.lower().split()) or _name_for(column, columns)
            columns[f"{name}_{len(columns) + 1}" if name in columns or name == "column" else name] = column
            label = ""
    return columns, is_labelled


def _own_label(column: list[str], is_first: bool) -> tuple[str, list[str]]:
    """A word that each cell has before its value ("fee 65"), or after its number ("4 stems")."""
    firsts, _, rests = zip(*(cell.partition(" ") for cell in column), strict=True)
    is_shared = len({*firsts}) == 1 and firsts[0].isalpha() and len({*rests}) > 1 and all(rests)
    are_numbers = all(rest.isdecimal() for rest in rests)
    if is_shared and (are_numbers or firsts[0].islower()):  # not "Mr"
        is_key = is_first and are_numbers and len({*rests}) == len(rests) and firsts[0].lower() != "id"
        return firsts[0] + " id" * is_key, list(rests)
    if len({*rests}) == 1 and rests[0].isalpha() and all(first.replace(".", "", 1).isdecimal() for first in firsts):
        return rests[0], list(firsts)
    return "", column


def _name_for(column: list[str], before: Columns) -> str:
    if not before and len({*column}) == len(column) and all(map(_CODE.fullmatch, column)):
        column[:] = [cell.removeprefix("#") for cell in column]
        return "id"
    return "name" if "name" not in before and all(cell[:1].isalpha() for cell in column) else "column"
