"""Where the model nearly wrote something else, it writes that too. What the two would change is then compared."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from easy_fnc.json_data.values import jsonable, to_json
from easy_fnc.plan import Run, Step
from easy_fnc.planners.guided.sheet import Sheet
from easy_fnc.records.conversation import Conversation
from easy_fnc.review.changes import ChangeReview
from easy_fnc.review.origins import Origins
from easy_fnc.toolbox import Tool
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
    if not near or not (run := sheet.rehearsed(program)) or not _is_sound(sheet, run):
        return program, {}  # where it lacks a value, a rival is only another guess
    made = dict(_gist(sheet, step) for step in _changes(run))
    for branch in near[:_MOST_TRIED]:
        if not (other := sheet.rehearsed(rival := go_on(branch.other))) or not _is_sound(sheet, other):
            continue
        instead = dict(_gist(sheet, step) for step in _changes(other))
        if dropped := [change for gist, change in made.items() if gist not in instead]:
            if instead and _is_doubted(sheet, run) and not _is_doubted(sheet, other):
                return rival, {}
            added = (change for gist, change in instead.items() if gist not in made)
            return program, {"change": dropped[0], "instead": next(added, None)}
    return program, {}


def _decides(branch: Branch) -> bool:
    """The wording of a comment, a print or a message does not."""
    line = branch.other.rpartition("\n")[2]
    text = re.search(r'(\w+)=f?"[^"]*$', line)
    return not (re.search(r"^\s*print|(?:^|\s)#", line) or (text and is_prose(text[1])))


def _changes(run: Run) -> list[Step]:
    return [step for step in run.steps if step.effects]


def _is_sound(sheet: Sheet, run: Run) -> bool:
    """Whether its changes are of the chosen kinds, with no value made up."""
    traced = (t for step in _changes(run) for t in sheet.origins.trace(sheet.toolbox[step.name], step.params))
    is_chosen = all(step.name in sheet.intent.possible for step in _changes(run))
    return is_chosen and all(value.origin != "nowhere" for value in traced)


def _gist(sheet: Sheet, step: Step) -> tuple[str, list[Any]]:
    """The call without its prose and defaults, after a text that is the same in any order, case or padding."""
    schemas, params = sheet.toolbox[step.name].properties, jsonable(step.params)
    kept = {k: v for k, v in params.items() if not is_prose(k) and v != schemas.get(k, {}).get("default")}
    ordered = [(k, sorted(v, key=repr) if isinstance(v, list) else v) for k, v in sorted(kept.items())]
    return re.sub(r"(?<![\w.])0+(?=\d)", "", to_json([step.name, ordered]).casefold()), [step.name, kept]


class _NoWitness:
    """A rehearsal is not worth a side question."""

    def wanted(self) -> list[str]:
        return []

    def words_for(self, tool: Tool, parameter: str, value: str) -> str:
        return ""


def _is_doubted(sheet: Sheet, run: Run) -> bool:
    turn = replace(sheet.turn, runs=[*sheet.turn.runs, run], intent=replace(sheet.intent, close_call={}), why={})
    origins = Origins(Conversation(sheet.situation.history), turn, sheet.situation.instructions)
    return bool(ChangeReview(turn, sheet.toolbox, origins, _NoWitness(), sheet.say).doubts(run.steps, is_whole=True))
