"""A request of two parts. Dealing with both at once, the model passes one over, or mixes them up."""

import re
from dataclasses import replace

from easy_fnc.plan.spelling import identifier
from easy_fnc.planners.guided.choosing import choose, kinds_of
from easy_fnc.planners.guided.exceptions import singled_out
from easy_fnc.planners.guided.oracle import EVEN, SURE
from easy_fnc.planners.guided.prompt import CHANGE, CONDITIONAL, QUESTION
from easy_fnc.planners.guided.rehearsing import changes_of
from easy_fnc.planners.guided.sheet import Sheet
from easy_fnc.readings.text import questions_in, without_questions
from easy_fnc.records.conversation import Intent

_LONGEST_REQUEST = 300  # characters; its parts are read once more
_OPENING = 8  # characters by which a condition is found, as the model may quote the rest loosely


def in_parts(sheet: Sheet, whole: Intent) -> Intent:
    """With the changes that it names for each part alone, where those are others."""
    if sheet.situation.is_blind or sheet.situation.examples or len(sheet.turn.request) > _LONGEST_REQUEST:
        return whole
    parted = _beside_a_question(sheet, whole) or _beside_a_condition(sheet, whole)
    return parted if parted and {*parted.changes} != {*whole.changes} else whole


def without_the_question(sheet: Sheet, program: str) -> Sheet | None:
    """The order alone, where it names a row, and the program would change another of that table in its place."""
    order, question = without_questions(sheet.turn.request).strip(), questions_in(sheet.turn.request)
    if not (order and question and (run := sheet.rehearsed(program))):
        return None
    rows = sheet.origins.found.rows
    changed = {(row.source, row.name) for step in changes_of(run) for row in rows.touched_by(step.params)}
    asked, own = ({(row.source, row.name) for row in singled_out(sheet.about(part))} for part in (question, order))
    is_mixed_up = any(source in dict(changed - own) for source, _ in own - asked - changed)
    return sheet.about(order) if is_mixed_up else None


def _beside_a_question(sheet: Sheet, whole: Intent) -> Intent | None:
    order, question = without_questions(sheet.turn.request).strip(), questions_in(sheet.turn.request).strip()
    if not (order and question and (whole.changes or whole.chances.get(CHANGE, 0) > SURE)):
        return None
    if kinds_of(sheet.about(question))[QUESTION] < EVEN:  # it may be an order put politely
        return None
    looks = [line for line in whole.goal.split("\n") if line.rpartition(" ")[2] in map(identifier, whole.reads)]
    asked = Intent(reads=whole.reads, goal="\n".join(looks), chances=whole.chances)
    ordered = choose(sheet.about(order))
    ordered.guesses = dict.fromkeys([] if whole.changes else ordered.changes, "") | ordered.guesses
    return _joined(asked, ordered) if len(ordered.changes) == 1 else None  # more show that it is at a loss


def _beside_a_condition(sheet: Sheet, whole: Intent) -> Intent | None:
    request = sheet.turn.request
    before = request[: max(request.lower().find(whole.condition.lower()[:_OPENING]), 0)]
    if not (whole.kind == CONDITIONAL and (head := re.match(r"(?s).+[,.;](?=\s)", before))):
        return None
    if (first := choose(sheet.about(head[0][:-1]))).kind != CHANGE:
        return None
    second = choose(sheet.about(request[head.end() :].strip()))
    second.regardless = first.changes  # "..., but only if" looks the same to code
    return _joined(first, second) if second.kind == CONDITIONAL and second.changes != first.changes else None


def _joined(first: Intent, second: Intent) -> Intent:
    changes = list(dict.fromkeys([*first.changes, *second.changes]))
    return replace(
        second,
        changes=changes,
        possible=list(changes),
        reads=list(dict.fromkeys([*first.reads, *second.reads])),
        goal="\n".join(dict.fromkeys(f"{first.goal}\n{second.goal}".strip().split("\n"))),
        rivals=first.rivals | second.rivals,
        guesses=first.guesses | second.guesses,
        chances=first.chances | second.chances,
    )
