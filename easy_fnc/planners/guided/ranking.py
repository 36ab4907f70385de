"""Rows that are meant by their rank, such as the oldest or the two largest.

The model can say by which column, but picks such rows by eye, or sorts them the wrong way.
"""

import ast
from collections import Counter
from collections.abc import Callable
from typing import Any

from easy_fnc.json_data.values import to_json
from easy_fnc.plan import Run
from easy_fnc.plan.expressions.comparing import as_figure
from easy_fnc.planners.guided.close_calls import Branch, against, weighed
from easy_fnc.planners.guided.ending import parsed
from easy_fnc.planners.guided.oracle import Oracle
from easy_fnc.planners.guided.prompt import head
from easy_fnc.planners.guided.rehearsing import changes_of, is_doubted, is_sound
from easy_fnc.planners.guided.sheet import Sheet
from easy_fnc.planners.markup import defuse
from easy_fnc.readings.days import as_date
from easy_fnc.review.changes import counts_in

_UNSURE, _BY_RANK, _EVEN = 0.1, 0.2, 0.5
_START = "top = sorted"
_LONGEST_ROWS = 40  # tokens


def by_rank(
    sheet: Sheet, oracle: Oracle, program: str, go_on: Callable[[str], str]
) -> tuple[str, dict[str, Any]] | None:
    """In place of a program that would fail or be doubted: one that sorts the rows, with any close call about it."""
    if not (columns := _ordered_columns(sheet)):
        return None
    first = sheet.rehearsed(program)
    is_amiss = not first or (is_sound(sheet, first) and is_doubted(sheet, first))  # a rank gives no missing value
    if not (is_amiss and (order := _order(sheet, oracle, columns))):
        return None
    column, descending = order
    rows = oracle.write(sheet.opening + _START, (", key", "\n"), _LONGEST_ROWS).text  # it may filter them
    key = f", key=lambda x: x[{to_json(column)}], reverse="
    taken, other = (f"{key}{each}" for each in (descending > _EVEN, descending <= _EVEN))
    ranked = go_on(f"{_START}{rows}{taken}")
    start, is_kept, rest = ranked.partition(taken)  # a slip in the rows has it write the rest anew
    run = sheet.rehearsed(ranked) if is_kept else None
    if not (run and is_sound(sheet, run) and _takes_as_many(sheet, run)) or (first and is_doubted(sheet, run)):
        return None
    odds = min(descending, 1 - descending)
    is_unsure = odds > _UNSURE or columns[column]  # it takes the longest wait for the latest day, and is sure of that
    return weighed(sheet, ranked, [Branch(odds, start + taken, start + other)] * is_unsure, lambda rival: rival + rest)


def by_either_end(sheet: Sheet, program: str) -> tuple[str, dict[str, Any]] | None:
    """Where the model itself has ranked rows by a day: the close call with the other end."""
    days = [repr(column) for column, holds_days in _ordered_columns(sheet).items() if holds_days]
    for node in ast.walk(tree := parsed(program) or ast.Module([], [])):
        match node:
            case ast.Call(ast.Name("max" | "min" | "sorted") as ranks, _, keywords):
                if not any(day in ast.unparse(each) for each in keywords for day in days):
                    continue
                if ranks.id != "sorted":
                    ranks.id = "min" if ranks.id == "max" else "max"
                elif "reverse=True" in map(ast.unparse, keywords):
                    node.keywords = [each for each in keywords if each.arg == "key"]
                else:
                    node.keywords = [*keywords[:1], ast.keyword("reverse", ast.Constant(True))]
                return against(sheet, program, ast.unparse(tree))
    return None


def is_by_rank(sheet: Sheet, oracle: Oracle) -> bool:
    return sheet.probed("rank", oracle=oracle, before=f"{head(sheet.intent)}\n") > _BY_RANK


def _ordered_columns(sheet: Sheet) -> dict[str, bool]:
    """Those of figures or days, each with whether it holds days."""
    columns = {key: [row.get(key) for row in rows] for rows in sheet.tables.values() if rows[1:] for key in rows[0]}
    figures = {key: False for key, values in columns.items() if None not in map(as_figure, values)}
    return figures | {key: True for key, values in columns.items() if all(map(as_date, values))}


def _order(sheet: Sheet, oracle: Oracle, columns: dict[str, bool]) -> tuple[str, float] | None:
    """If rows are meant by rank: the column, and the chance that its highest values are meant."""
    if not is_by_rank(sheet, oracle):
        return None
    before = f"{head(sheet.intent)}\n{sheet.say('sort_by')}"
    column, chance = next(iter(oracle.chances(before, columns).items()))
    if chance <= _EVEN:
        return None
    probe = "latest" if columns[column] else "highest"
    return column, sheet.probed(probe, oracle=oracle, before=f'{before}{defuse(column)}"')


def _takes_as_many(sheet: Sheet, run: Run) -> bool:
    """One row, or as many as the request says. Without a slice it would take them all."""
    taken = Counter(step.name for step in changes_of(run))
    return bool(taken) and {*taken.values()} <= counts_in(sheet.request)
