"""What a rehearsed program would change, and what the review would make of that."""

from dataclasses import replace

from easy_fnc.plan import Run, Step
from easy_fnc.planners.guided.sheet import Sheet
from easy_fnc.records.conversation import Conversation
from easy_fnc.review.changes import ChangeReview
from easy_fnc.review.origins import Origins
from easy_fnc.toolbox import Tool


def changes_of(run: Run) -> list[Step]:
    return [step for step in run.steps if step.effects]


def is_sound(sheet: Sheet, run: Run) -> bool:
    """Whether its changes are of the chosen kinds, with no value made up."""
    traced = (t for step in changes_of(run) for t in sheet.origins.trace(sheet.toolbox[step.name], step.params))
    is_chosen = all(step.name in sheet.intent.possible for step in changes_of(run))
    return is_chosen and all(value.origin != "nowhere" for value in traced)


class _NoWitness:
    """A rehearsal is not worth a side question."""

    def wanted(self) -> list[str]:
        return []

    def words_for(self, tool: Tool, parameter: str, value: str) -> str:
        return ""


def is_doubted(sheet: Sheet, run: Run) -> bool:
    turn = replace(sheet.turn, runs=[*sheet.turn.runs, run], intent=replace(sheet.intent, close_call={}), why={})
    origins = Origins(Conversation(sheet.situation.history), turn, sheet.situation.instructions)
    return bool(ChangeReview(turn, sheet.toolbox, origins, _NoWitness(), sheet.say).doubts(run.steps, is_whole=True))
