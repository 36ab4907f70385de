"""A figure that the request gives as a difference ("2 more", "paid off 20"), and the model writes as the new total."""

import math
import re
from typing import Any

from easy_fnc.plan import Step
from easy_fnc.plan.expressions.comparing import as_figure
from easy_fnc.planners.guided.close_calls import against
from easy_fnc.planners.guided.oracle import POSSIBLE
from easy_fnc.planners.guided.rehearsing import changes_of
from easy_fnc.planners.guided.sheet import Sheet
from easy_fnc.planners.markup import defuse
from easy_fnc.readings.figures import numbers_in, spelt
from easy_fnc.readings.text import stems
from easy_fnc.toolbox.effects import creates
from easy_fnc.toolbox.names import in_words

_WRITTEN = re.compile(r'\b(\w+)=("?)(\d+(?:\.\d+)?)\2(?=[,)])')
_LONGEST_SUM = 7  # tokens
_NEAR = 0.25


def as_a_difference(sheet: Sheet, program: str) -> tuple[str, dict[str, Any]] | None:
    """The close call between this program and one that reckons from the row's own figure."""
    said = [each for each in _WRITTEN.finditer(program) if float(each[3]) in numbers_in(sheet.turn.request)]
    made = changes_of(run) if said and (run := sheet.rehearsed(program)) else []
    for given in said:
        steps = [step for step in made if given[1] in step.params]
        if not (steps and (found := _set_by(sheet, steps[0], given[1]))):
            continue
        column, old = found
        if sign := _sign(sheet, defuse(in_words(column)), float(given[3])):
            rows = re.findall(r"(?m)^ *for (\w+) in", program[: given.start()])
            start = f"{rows[-1]}[{column!r}]" if rows else spelt(float(old))
            reckoned = f"{program[: given.start()]}{given[1]}={start} {sign} {given[3]}{program[given.end() :]}"
            is_near = math.isclose(float(given[3]), old, rel_tol=_NEAR)  # as the next reading of a meter is
            better, close_call = against(sheet, *((program, reckoned) if is_near else (reckoned, program)))
            return (better, close_call) if close_call else None
    return None


def _set_by(sheet: Sheet, step: Step, parameter: str) -> tuple[str, Any] | None:
    """The column whose figure it replaces: that of the parameter's name, or else one that the function's spells."""
    rows = sheet.origins.found.rows
    for row in [] if creates(step.name) or rows.is_key(parameter) else rows.touched_by(step.params)[:1]:
        figures = {key: figure for key, value in row.fields.items() if (figure := as_figure(value))}
        is_a_setter = stems(step.name)[:1] == ["set"]
        alike = [key for key in figures if is_a_setter and stems(in_words(key)) == stems(in_words(step.name))[1:]]
        return next(((key, figures[key]) for key in (parameter, *alike) if key in figures), None)
    return None


def _sign(sheet: Sheet, field: str, figure: float) -> str:
    """Each of the two questions alone takes many a total for a difference."""
    reply = sheet.blind.write(sheet.say("new_figure", field), ("\n", ","), _LONGEST_SUM).text
    reckoning = re.match(r" x ([-+]) (\d+(?:\.\d+)?)", reply)
    if not reckoning or float(reckoning[2]) != figure:
        return ""
    return reckoning[1] if sheet.probed("difference", subject=field) > POSSIBLE else ""
