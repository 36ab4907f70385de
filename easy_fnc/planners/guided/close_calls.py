"""Where the model nearly wrote something else, it writes that too. What the two would change is then compared."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from easy_fnc.json_data.values import jsonable, to_json
from easy_fnc.plan import Step
from easy_fnc.planners.guided.rehearsing import changes_of, is_doubted, is_sound
from easy_fnc.planners.guided.sheet import Sheet
from easy_fnc.readings.text import telling_stems
from easy_fnc.toolbox.names import is_prose

_MOST_TRIED = 2


class Branch(NamedTuple):
    odds: float
    taken: str  # the program up to the end of a token
    other: str  # the same with that token's rival


def weighed(
    sheet: Sheet, program: str, branches: list[Branch], go_on: Callable[[str], str]
) -> tuple[str, dict[str, Any]]:
    """The program, with any change of it that a rival does not make; or the rival, if that alone is beyond doubt."""
    near = sorted((each for each in branches if program.startswith(each.taken) and _decides(each)), reverse=True)
    if not near or not (run := sheet.rehearsed(program)) or not is_sound(sheet, run):
        return program, {}  # where it lacks a value, a rival is only another guess
    made = dict(_gist(sheet, step) for step in changes_of(run))
    for branch in near[:_MOST_TRIED]:
        if not (other := sheet.rehearsed(rival := go_on(branch.other))) or not is_sound(sheet, other):
            continue
        instead = dict(_gist(sheet, step) for step in changes_of(other))
        if dropped := [change for gist, change in made.items() if gist not in instead]:
            if instead and is_doubted(sheet, run) and not is_doubted(sheet, other):
                return rival, {}
            if instead and instead.keys() < made.keys() and _has_a_filter_more(sheet, rival, program):
                return rival, {}
            added = (change for gist, change in instead.items() if gist not in made)
            return program, {"change": dropped[0], "instead": next(added, None)}
    return program, {}


def against(sheet: Sheet, program: str, rival: str) -> tuple[str, dict[str, Any]]:
    """The same, for a rival that is written already."""
    return weighed(sheet, program, [Branch(0, "", "")], lambda _: rival)


def _has_a_filter_more(sheet: Sheet, rival: str, program: str) -> bool:
    """Whether it tests for a word of the request, in a loop in which the program tests nothing."""
    tests = " ".join(re.findall(r"\bif (.*)", rival))
    is_unfiltered = program.startswith("for ") and not re.search(r"\bif ", program)
    return is_unfiltered and bool(telling_stems(tests) & telling_stems(sheet.request))


def _decides(branch: Branch) -> bool:
    """The wording of a comment, a print or a message does not."""
    line = branch.other.rpartition("\n")[2]
    text = re.search(r'(\w+)=f?"[^"]*$', line)
    return not (re.search(r"^\s*print|(?:^|\s)#", line) or (text and is_prose(text[1])))


def _gist(sheet: Sheet, step: Step) -> tuple[str, list[Any]]:
    """The call without its prose and defaults, after a text that is the same in any order, case or padding."""
    schemas, params = sheet.toolbox[step.name].properties, jsonable(step.params)
    kept = {k: v for k, v in params.items() if not is_prose(k) and v != schemas.get(k, {}).get("default")}
    ordered = [(k, sorted(v, key=repr) if isinstance(v, list) else v) for k, v in sorted(kept.items())]
    return re.sub(r"(?<![\w.])0+(?=\d)", "", to_json([step.name, ordered]).casefold()), [step.name, kept]
