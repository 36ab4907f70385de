"""Choose, with no result in view: mere talk, a question or a change, and the functions for it."""

from easy_fnc.planners.guided.correcting import undoing
from easy_fnc.planners.guided.oracle import EVEN, LIKELY, POSSIBLE, PROBABLE, SURE, TELLING, THINKABLE, NoLogprobs
from easy_fnc.planners.guided.prompt import CANNOT, CHANGE, CONDITIONAL, CORRECTION, QUESTION, TALK
from easy_fnc.planners.guided.relevance import is_irrelevant, is_named
from easy_fnc.planners.guided.second_opinion import reconsidered
from easy_fnc.planners.guided.sheet import Sheet
from easy_fnc.planners.guided.steps import LONGEST_AIM, Choice, about, next_step, steps_for
from easy_fnc.readings.text import stems, telling_stems, words
from easy_fnc.records.conversation import Intent
from easy_fnc.toolbox.effects import creates, reads
from easy_fnc.toolbox.formats import tool_text


def kinds_of(sheet: Sheet) -> dict[str, float]:
    found = sheet.blind.chances("Kind:", [f" {kind}" for kind in (CHANGE, QUESTION, TALK)])
    if not any(found.values()):
        raise NoLogprobs("The model does not continue a started reply, which guided planning needs. Use one-reply.")
    return {kind.strip(): chance / sum(found.values()) for kind, chance in found.items()}


def choose(sheet: Sheet) -> Intent:
    kinds = kinds_of(sheet)
    acting, asking = kinds[CHANGE], kinds[QUESTION]
    intent = Intent(is_whole=True, kind=TALK, chances={kind: round(chance, 2) for kind, chance in kinds.items()})
    if kinds[TALK] > max(asking, acting) and not sheet.situation.must_call:
        return intent
    kind = QUESTION if asking >= acting else CHANGE
    steps = steps_for(sheet, kind, acting)
    changes = [step for step in steps if step.tool and step.tool.effects]
    if changes and acting < SURE and _is_no_order(sheet, kinds):
        kind, steps, changes = QUESTION, steps_for(sheet, QUESTION, 0), []  # it would set what it was asked to tell
    # What no function does shows as a guess, or as a mere look at the things concerned.
    undone = [step for step in steps if not reads(step.aim) and not step.is_apt and step not in changes]
    asked = telling_stems(sheet.request)
    if kind != QUESTION and steps[0] in undone and not any(s.tool and about(s.tool) & asked for s in changes):
        changes = []  # at a loss, it works through the other functions
    if kind != QUESTION and undone and not changes and acting < SURE:
        steps = steps_for(sheet, QUESTION, 0)  # it takes many a question for an order
    elif kind != QUESTION and undone and not changes and not sheet.situation.must_call:
        return _refusal(undone[0], intent)
    if kind == QUESTION and not steps[0].tool and steps[0].chance < LIKELY and len(sheet.lists) == 1:
        steps[0].tool, steps[0].chance = sheet.lists[0], 0  # it had a function of its own in mind, and not none
    # A list is soon read, and from memory a question about the user's data gets a false answer.
    is_listed = kind == QUESTION and steps[0].tool in sheet.lists and steps[0].chance > LIKELY
    is_asked_for = any(s.tool and s.tool.required and s.chance > SURE and is_named(sheet, s.tool) for s in steps)
    may_be_talk = (
        not (changes or is_listed or is_asked_for) and kinds[TALK] > POSSIBLE and not sheet.situation.must_call
    )
    if may_be_talk and sheet.probed("knowledge", TELLING) > (PROBABLE if steps[0].chance >= LIKELY else POSSIBLE):
        return intent
    if not (changes or sheet.lists or sheet.situation.must_call) and _are_irrelevant(sheet, steps):
        is_talk = kinds[TALK] > THINKABLE and sheet.probed("knowledge") > PROBABLE
        return intent if is_talk else _refusal(steps[0], intent)
    if changes and kind == CHANGE:
        steps = reconsidered(sheet, steps)
    for step in (step for step in steps if step is steps[0] or step.chance > LIKELY):
        _note(sheet, intent, step, changes)
    if not (intent.changes or intent.reads) and acting > SURE and not sheet.situation.must_call:
        return _refusal(steps[0], intent)
    intent.possible = list(intent.changes)
    intent.kind = CHANGE if intent.changes else QUESTION if intent.reads else TALK
    return _refined(sheet, intent, acting) if intent.changes else intent


def _is_no_order(sheet: Sheet, kinds: dict[str, float]) -> bool:
    """A terse question ("what's jo on") may strike it as a greeting, which it would answer from memory."""
    is_no_talk = kinds[TALK] < THINKABLE and kinds[QUESTION] > POSSIBLE
    return sheet.probed("question") > TELLING or (is_no_talk and sheet.probed("greeting", TELLING) > SURE)


def _note(sheet: Sheet, intent: Intent, step: Choice, changes: list[Choice]) -> None:
    if not (tool := step.tool) or tool.name in intent.chances:
        return
    (intent.changes if tool.effects else intent.reads).append(tool.name)
    intent.chances[tool.name], intent.goal = round(step.chance, 2), f"{intent.goal}{step.line}".lstrip()
    if not tool.effects:
        return
    if rival := step.rival or _named_instead(sheet, changes):
        intent.rivals[tool.name] = rival
    if not step.is_apt and step.chance < SURE:
        intent.guesses[tool.name] = step.aim
    elif step.is_unasked:
        intent.guesses[tool.name] = ""


def _named_instead(sheet: Sheet, changes: list[Choice]) -> str:
    """Where the request has no word of any chosen change: another, whose name it holds but for the verb."""
    asked = telling_stems(sheet.request)
    if any(asked & set(stems(tool_text(step.tool))) for step in changes if step.tool):
        return ""
    asked -= {word for tool in sheet.readers for word in stems(tool.name)}  # delete_wine fits all talk of wine
    others = (tool for tool in sheet.effects if not creates(tool.name))
    return next((tool.name for tool in others if set() < set(stems(tool.name)[1:] or stems(tool.name)) <= asked), "")


def _refusal(step: Choice, intent: Intent) -> Intent:
    return Intent(is_whole=True, kind=CANNOT, goal=f"To {step.aim}, call {CANNOT}", chances=intent.chances)


def _are_irrelevant(sheet: Sheet, steps: list[Choice]) -> bool:
    is_alone = all(step.tool is steps[0].tool for step in steps)
    firsts = steps[:1] if is_alone else steps
    return all(step.tool and is_irrelevant(sheet, step.tool, step.aim, is_alone) for step in firsts)


def _refined(sheet: Sheet, intent: Intent, acting: float) -> Intent:
    """What the kind alone misses, and would end in a wrong change."""
    if acting < SURE and not sheet.situation.must_call and sheet.probed("greeting", TELLING) > SURE:
        return Intent(is_whole=True, kind=TALK, chances=intent.chances)
    if condition := _condition(sheet):
        intent.kind, intent.condition = CONDITIONAL, condition
        is_open = sheet.readers and not intent.reads
        check = next_step(sheet, f"Kind: {CHANGE}", sheet.readers, f"check {condition}") if is_open else None
        if check and check.tool:
            intent.reads, intent.goal = [check.tool.name], f"{check.line}\n{intent.goal}".lstrip()
            intent.chances[check.tool.name] = round(check.chance, 2)
    elif (undo := undoing(sheet, intent.changes)) and (chance := sheet.probed("correction")) > EVEN:
        intent.kind, intent.changes = CORRECTION, list(dict.fromkeys([undo[0].name, *intent.changes]))
        intent.guesses |= {} if chance > PROBABLE else {undo[0].name: ""}
    return intent


def _condition(sheet: Sheet) -> str:
    """The model quotes it. One that the request does not hold is its own invention."""
    if sheet.probed("condition") <= EVEN:
        return ""
    start = sheet.model.template.data("probes")["condition"]["start"]
    quoted = sheet.blind.write(start, ('"', ",", "\n"), LONGEST_AIM).text.strip(" .")
    return quoted if words(quoted)[1:] and words(quoted)[0] in words(sheet.request) else ""
