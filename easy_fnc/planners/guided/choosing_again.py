"""Another change for the one that was chosen blind, once the data or the review speaks against that."""

from easy_fnc.json_data.values import shorten
from easy_fnc.plan import Step
from easy_fnc.plan.rows import Row
from easy_fnc.plan.spelling import identifier
from easy_fnc.planners.guided.oracle import EVEN, POSSIBLE
from easy_fnc.planners.guided.prompt import CHANGE, goal_without
from easy_fnc.planners.guided.sheet import Sheet
from easy_fnc.planners.guided.steps import Choice, next_step
from easy_fnc.planners.markup import defuse
from easy_fnc.review.existing import Existing
from easy_fnc.toolbox.effects import creates


def choose_again(sheet: Sheet) -> bool:
    """Whether the change gives way to another, now that the data is in view. Blind, it may have been a mere guess; or
    news of an old row ("it is fixed") was taken for a new one, which the review has sent back."""
    intent = sheet.intent
    if not sheet.tables:
        return False
    if len(intent.changes) != 1:
        return _one_of_them_again(sheet)
    (first,), step = intent.changes, None
    sent_back = [run.failure for run in sheet.attempts[-1:] if run.is_doubted and run.failure]
    sent_back = [each for each in sent_back if each.name == first]  # else it has given way already
    if first in ([each.name for each in sent_back if creates(each.name)] if sheet.attempts else intent.guesses):
        step = next_step(sheet, f"Kind: {CHANGE}", sheet.effects, oracle=sheet.seeing)
    if not (step and step.tool and step.tool.name != first and step.chance > EVEN):
        twin = _twin(sheet, sent_back[0]) if sent_back else None
        step = _update(sheet, twin) if twin else None
    if not (step and step.tool):
        return False
    # The first choice stays as a rival, so the user is asked: a result may have swayed the second.
    name = step.tool.name
    kept = [line for line in intent.goal.split("\n") if line.rpartition(" ")[2] in map(identifier, intent.reads)]
    intent.changes, intent.possible, intent.rivals, intent.guesses = [name], [name], {name: first}, {}
    intent.goal = ("\n".join(kept) + step.line).lstrip()
    return True


def _one_of_them_again(sheet: Sheet) -> bool:
    """The same for one of several changes, which would add a row again. The others may already do all that is meant."""
    intent, rows = sheet.intent, sheet.origins.found.rows
    steps = [step for run in sheet.attempts[-1:] if run.is_doubted for step in run.steps if step.name in intent.changes]
    single = (step for step in steps if [each.name for each in steps].count(step.name) == 1)  # another may be new
    for made, twin in ((step, twin) for step in single if (twin := _twin(sheet, step))):
        is_seen_to = any(twin in rows.touched_by(step.params) for step in steps if step.name != made.name)
        choice = None if is_seen_to else _update(sheet, twin)
        if not (choice or (is_seen_to and not _has_news(sheet, made, twin))):
            continue
        added = [choice.tool.name] if choice and choice.tool else []
        intent.goal = (goal_without(intent, made.name) + (choice.line if choice else "")).lstrip()
        intent.changes = [*(name for name in intent.changes if name != made.name), *added]
        intent.possible, intent.rivals = list(intent.changes), intent.rivals | {intent.changes[-1]: made.name}
        return True
    return False


def _twin(sheet: Sheet, made: Step) -> Row | None:
    traced = sheet.origins.trace(sheet.toolbox[made.name], made.params)
    return Existing(sheet.origins, sheet.toolbox, (), sheet.say).twin(made, traced)


def _has_news(sheet: Sheet, made: Step, twin: Row) -> bool:
    traced = sheet.origins.trace(sheet.toolbox[made.name], made.params)
    return any(each.origin == "said" and each.value not in twin.fields.values() for each in traced)


def _update(sheet: Sheet, row: Row) -> Choice | None:
    """For a change that would add a row again: another, if the model knows of one for the row that is there."""
    aim = sheet.say("update_row", shorten(" ".join(row.name.split()), 60))
    others = {f" {identifier(tool.name)}": tool for tool in sheet.effects if tool.name not in sheet.intent.changes}
    chances = sheet.seeing.chances(f"Kind: {CHANGE}\nTo {defuse(aim)}, call", others)
    return next((Choice(aim, others[name], chance) for name, chance in chances.items() if chance > POSSIBLE), None)
