"""Rows that are meant together, such as all those in one place. Picking by eye, the model stops at the first."""

from collections.abc import Callable
from typing import Any

from easy_fnc.planners.guided.close_calls import against
from easy_fnc.planners.guided.oracle import Oracle
from easy_fnc.planners.guided.ranking import is_by_rank
from easy_fnc.planners.guided.rehearsing import changes_of, is_doubted, is_sound
from easy_fnc.planners.guided.sheet import Sheet
from easy_fnc.review.picks import Picks


def as_a_group(
    sheet: Sheet, oracle: Oracle, program: str, go_on: Callable[[str], str]
) -> tuple[str, dict[str, Any]] | None:
    """In place of a pick that another row fits as well: a loop that takes it and more, which the user confirms."""
    first = sheet.rehearsed(program) if sheet.tables and not sheet.has_named_rows else None
    if not (first and is_sound(sheet, first) and len(picked := changes_of(first)) == 1) or "for " in program:
        return None
    values = sheet.origins.trace(sheet.toolbox[picked[0].name], picked[0].params)
    if not any(map(Picks(sheet.origins, picked).is_one_of_a_group, values)):
        return None
    if not is_doubted(sheet, first) or is_by_rank(sheet, oracle):
        return None
    if not (run := sheet.rehearsed(loop := go_on("for x in"))) or not run.unmet or is_doubted(sheet, run):
        return None
    is_wider = {picked[0].identity} < {step.identity for step in changes_of(run)}
    return against(sheet, loop, program) if is_wider else None
