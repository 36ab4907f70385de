"""Choose, with no result in view: mere talk, a question or a change, and the functions for it."""

from dataclasses import dataclass

from easy_fnc.json_data.schemas import choices
from easy_fnc.json_data.values import shorten
from easy_fnc.plan import Step
from easy_fnc.plan.spelling import identifier
from easy_fnc.planners.guided.correcting import undoing
from easy_fnc.planners.guided.oracle import NoLogprobs, Oracle
from easy_fnc.planners.guided.prompt import CANNOT, CHANGE, CONDITIONAL, CORRECTION, QUESTION, TALK, example_names
from easy_fnc.planners.guided.relevance import is_irrelevant, is_named
from easy_fnc.planners.guided.sheet import Sheet
from easy_fnc.planners.markup import defuse
from easy_fnc.readings.text import stems, telling_stems, words
from easy_fnc.records.conversation import Intent
from easy_fnc.review.existing import Existing
from easy_fnc.toolbox import Tool
from easy_fnc.toolbox.effects import creates, reads
from easy_fnc.toolbox.formats import tool_text
from easy_fnc.toolbox.names import in_words

_MOST_STEPS = 4
_LONGEST_AIM = 16  # tokens
_TELLING = 0.3  # less of the whole chance than this, and the model was about to say something else
_THINKABLE, _POSSIBLE, _LIKELY, _EVEN, _PROBABLE, _SURE = 0.03, 0.1, 0.45, 0.55, 0.65, 0.85
# Among the model's own verbs, those that may stand for a new value in any field.
_LOOSE = "move pass give hand transfer put keep switch remove take"


@dataclass
class _Step:
    aim: str  # a few words of its own come first: without them, its choice of a name is little better than a guess
    tool: Tool | None
    chance: float
    rival: str = ""
    is_unasked: bool = False  # pressed for a change, the model names one whatever was asked

    @property
    def line(self) -> str:
        return f"\nTo {self.aim}, call {identifier(self.tool.name) if self.tool else CANNOT}"

    @property
    def verb(self) -> str:
        return "".join(stems(self.aim)[:1])

    @property
    def is_apt(self) -> bool:
        """Whether the function does what the aim's verb says. For what none does, the model names a near one."""
        if not (tool := self.tool):
            return False
        is_a_filter = not tool.effects and self.verb in _choices_of(tool)  # listing the archive archives nothing
        return self.verb in stems(tool_text(tool)) and not is_a_filter

    @property
    def is_spelt_out(self) -> bool:
        """Whether the aim is what the function says of itself, or a state that it sets. The model may have a name of
        its own in mind for it."""
        if not (self.tool and self.is_apt):
            return False
        aimed = telling_stems(self.aim)
        return self.verb in _choices_of(self.tool) or (len(aimed) > 1 and aimed <= _about(self.tool))


def choose(sheet: Sheet) -> Intent:
    found = sheet.blind.chances("Kind:", [f" {kind}" for kind in (CHANGE, QUESTION, TALK)])
    if not any(found.values()):
        raise NoLogprobs("The model does not continue a started reply, which guided planning needs. Use one-reply.")
    kinds = {kind.strip(): chance / sum(found.values()) for kind, chance in found.items()}
    acting, asking = kinds[CHANGE], kinds[QUESTION]
    intent = Intent(is_whole=True, kind=TALK, chances={kind: round(chance, 2) for kind, chance in kinds.items()})
    if kinds[TALK] > max(asking, acting) and not sheet.situation.must_call:
        return intent
    kind = QUESTION if asking >= acting else CHANGE
    steps = _steps(sheet, kind, acting)
    changes = [step for step in steps if step.tool and step.tool.effects]
    if changes and acting < _SURE and sheet.probed("question") > _TELLING:
        kind, steps, changes = QUESTION, _steps(sheet, QUESTION, 0), []  # it would set what it was asked to tell
    # What no function does shows as a guess, or as a mere look at the things concerned.
    undone = [step for step in steps if not reads(step.aim) and not step.is_apt and step not in changes]
    asked = telling_stems(sheet.request)
    if kind != QUESTION and steps[0] in undone and not any(s.tool and _about(s.tool) & asked for s in changes):
        changes = []  # at a loss, it works through the other functions
    if kind != QUESTION and undone and not changes and acting < _SURE:
        steps = _steps(sheet, QUESTION, 0)  # it takes many a question for an order
    elif kind != QUESTION and undone and not changes and not sheet.situation.must_call:
        return _refusal(undone[0], intent)
    # A list is soon read, and from memory a question about the user's data gets a false answer.
    is_listed = kind == QUESTION and steps[0].tool in sheet.lists and steps[0].chance > _LIKELY
    is_asked_for = any(s.tool and s.tool.required and s.chance > _SURE and is_named(sheet, s.tool) for s in steps)
    may_be_talk = (
        not (changes or is_listed or is_asked_for) and kinds[TALK] > _POSSIBLE and not sheet.situation.must_call
    )
    if may_be_talk and sheet.probed("knowledge", _TELLING) > (_PROBABLE if steps[0].chance >= _LIKELY else _POSSIBLE):
        return intent
    if not (changes or sheet.lists or sheet.situation.must_call) and _are_irrelevant(sheet, steps):
        is_talk = kinds[TALK] > _THINKABLE and sheet.probed("knowledge") > _PROBABLE
        return intent if is_talk else _refusal(steps[0], intent)
    for step in (step for step in steps if step is steps[0] or step.chance > _LIKELY):
        if step.tool and step.tool.name not in intent.chances:
            (intent.changes if step.tool.effects else intent.reads).append(step.tool.name)
            intent.chances[step.tool.name], intent.goal = round(step.chance, 2), f"{intent.goal}{step.line}".lstrip()
            if step.tool.effects and (rival := step.rival or _named_instead(sheet, changes)):
                intent.rivals[step.tool.name] = rival
            if step.tool.effects and not step.is_apt and step.chance < _SURE:
                intent.guesses[step.tool.name] = step.aim
            elif step.tool.effects and step.is_unasked:
                intent.guesses[step.tool.name] = ""
    if not (intent.changes or intent.reads) and acting > _SURE and not sheet.situation.must_call:
        return _refusal(steps[0], intent)
    intent.possible = list(intent.changes)
    intent.kind = CHANGE if intent.changes else QUESTION if intent.reads else TALK
    return _refined(sheet, intent, acting) if intent.changes else intent


def _named_instead(sheet: Sheet, changes: list[_Step]) -> str:
    """Where the request has no word of any chosen change: another, whose name it holds but for the verb."""
    asked = telling_stems(sheet.request)
    if any(asked & set(stems(tool_text(step.tool))) for step in changes if step.tool):
        return ""
    asked -= {word for tool in sheet.readers for word in stems(tool.name)}  # delete_wine fits all talk of wine
    others = (tool for tool in sheet.effects if not creates(tool.name))
    return next((tool.name for tool in others if set() < set(stems(tool.name)[1:]) <= asked), "")


def _refusal(step: _Step, intent: Intent) -> Intent:
    return Intent(is_whole=True, kind=CANNOT, goal=f"To {step.aim}, call {CANNOT}", chances=intent.chances)


def _are_irrelevant(sheet: Sheet, steps: list[_Step]) -> bool:
    is_alone = all(step.tool is steps[0].tool for step in steps)
    firsts = steps[:1] if is_alone else steps
    return all(step.tool and is_irrelevant(sheet, step.tool, step.aim, is_alone) for step in firsts)


def choose_again(sheet: Sheet) -> bool:
    """Whether the change gives way to another, now that the data is in view. Blind, it may have been a mere guess; or
    news of an old row ("it is fixed") was taken for a new one, which the review has sent back."""
    intent = sheet.intent
    if len(intent.changes) != 1 or not sheet.tables:
        return False
    (first,), step = intent.changes, None
    sent_back = [run.failure for run in sheet.attempts[-1:] if run.is_doubted and run.failure]
    if first in ([each.name for each in sent_back if creates(each.name)] if sheet.attempts else intent.guesses):
        step = _step(sheet, f"Kind: {CHANGE}", sheet.effects, oracle=sheet.seeing)
    if not (step and step.tool and step.tool.name != first and step.chance > _EVEN):
        step = _update(sheet, sent_back[0]) if sent_back else None
    if not (step and step.tool):
        return False
    # The first choice stays as a rival, so the user is asked: a result may have swayed the second.
    name = step.tool.name
    kept = [line for line in intent.goal.split("\n") if line.rpartition(" ")[2] in map(identifier, intent.reads)]
    intent.changes, intent.possible, intent.rivals, intent.guesses = [name], [name], {name: first}, {}
    intent.goal = ("\n".join(kept) + step.line).lstrip()
    return True


def _update(sheet: Sheet, made: Step) -> _Step | None:
    """For a change that would add a row again: another, if the model knows of one for the row that is there."""
    traced = sheet.origins.trace(sheet.toolbox[made.name], made.params)
    if not (row := Existing(sheet.origins, sheet.toolbox, (), sheet.say).twin(made, traced)):
        return None
    aim = sheet.say("update_row", shorten(" ".join(row.name.split()), 60))
    others = {f" {identifier(tool.name)}": tool for tool in sheet.effects if tool.name != made.name}
    chances = sheet.seeing.chances(f"Kind: {CHANGE}\nTo {defuse(aim)}, call", others)
    return next((_Step(aim, others[name], chance) for name, chance in chances.items() if chance > _POSSIBLE), None)


def _refined(sheet: Sheet, intent: Intent, acting: float) -> Intent:
    """What the kind alone misses, and would end in a wrong change."""
    if acting < _SURE and not sheet.situation.must_call and sheet.probed("greeting", _TELLING) > _SURE:
        return Intent(is_whole=True, kind=TALK, chances=intent.chances)
    if condition := _condition(sheet):
        intent.kind, intent.condition = CONDITIONAL, condition
        is_open = sheet.readers and not intent.reads
        check = _step(sheet, f"Kind: {CHANGE}", sheet.readers, f"check {condition}") if is_open else None
        if check and check.tool:
            intent.reads, intent.goal = [check.tool.name], f"{check.line}\n{intent.goal}".lstrip()
            intent.chances[check.tool.name] = round(check.chance, 2)
    elif (undo := undoing(sheet, intent.changes)) and (chance := sheet.probed("correction")) > _EVEN:
        intent.kind, intent.changes = CORRECTION, list(dict.fromkeys([undo[0].name, *intent.changes]))
        intent.guesses |= {} if chance > _PROBABLE else {undo[0].name: ""}
    return intent


def _condition(sheet: Sheet) -> str:
    """The model quotes it. One that the request does not hold is its own invention."""
    if sheet.probed("condition") <= _EVEN:
        return ""
    start = sheet.model.template.data("probes")["condition"]["start"]
    quoted = sheet.blind.write(start, ('"', ",", "\n"), _LONGEST_AIM).text.strip(" .")
    return quoted if words(quoted)[1:] and words(quoted)[0] in words(sheet.request) else ""


def _steps(sheet: Sheet, kind: str, acting: float) -> list[_Step]:
    text, steps, is_pressed, has_change = f"Kind: {kind}", list[_Step](), False, False
    must_change = sheet.situation.must_call and not sheet.readers
    while len(steps) < _MOST_STEPS:
        may_change = kind != QUESTION or must_change or (acting > _POSSIBLE and bool(steps))
        step = _step(sheet, text, list(sheet.toolbox if may_change else sheet.readers))
        text, is_again = text + defuse(step.line), step.tool in (each.tool for each in steps)
        # A verb of its own shows that it has understood. The user's, which no function has, shows that none fits.
        least = _SURE if is_pressed or kind == QUESTION or step.verb in stems(sheet.request) else _EVEN
        least = _POSSIBLE if _is_loose(step.aim) and acting > _SURE and not steps else least  # the user is asked
        if step.tool and step.tool.effects and not step.is_apt and step.chance < least and not must_change:
            step.tool = None
        if is_pressed and not (step.tool or reads(step.aim)):
            break
        is_astray = is_pressed or (len(steps) > 1 and not has_change)
        step.is_unasked = bool(is_astray and step.tool and not _about(step.tool) & telling_stems(sheet.request))
        steps.append(step)
        has_change = has_change or bool(step.tool and step.tool.effects)
        if (not step.tool and not reads(step.aim)) or (is_again and has_change):
            break
        if sheet.blind.chances(text, ["\nTo"])["\nTo"] < _LIKELY:
            # It is apt to stop at the lookup that a change begins with.
            is_pressed = acting > _SURE and bool(sheet.effects) and not (has_change or is_again or is_pressed)
            if not is_pressed or any(each.is_apt and each.verb in stems(sheet.request) for each in steps):
                break
    return steps


def _is_loose(aim: str) -> bool:
    return "".join(stems(aim)[:1]) in stems(_LOOSE)


def _about(tool: Tool) -> set[str]:
    return set(stems(f"{in_words(tool.name)} {tool.description}"))


def _choices_of(tool: Tool) -> set[str]:
    return set(stems(" ".join(str(each) for schema in tool.properties.values() for each in choices(schema))))


def _step(sheet: Sheet, text: str, tools: list[Tool], aim: str = "", oracle: Oracle | None = None) -> _Step:
    oracle = oracle or sheet.blind
    aim = aim or oracle.write(f"{text}\nTo", (",", "\n", " call"), _LONGEST_AIM).text.strip()
    if reads(aim) and (readers := [tool for tool in tools if not tool.effects]):
        # "To get a quote" is no read where only a function with effects speaks of quotes. "To check" always is.
        unread = telling_stems(aim * aim.startswith("get ")) - set(stems(" ".join(map(tool_text, readers))))
        verb = stems(aim)[:1]  # as in check_in, but not in log_reading
        own = [t for t in tools if verb in (stems(t.name)[:1], stems(t.description)[:1]) or unread & _about(t)]
        tools = readers + [tool for tool in own if tool.effects]
    options: dict[str, Tool | None] = {f" {identifier(tool.name)}": tool for tool in tools}
    options |= {} if sheet.situation.must_call else {f" {CANNOT}": None}
    strays = [f" {name}" for name in example_names(sheet.model.template) if f" {name}" not in options]
    found = oracle.chances(f"{text}\nTo {defuse(aim)}, call", [*options, *strays])
    left = max(1 - sum(found[name] for name in strays), _POSSIBLE)  # it names the examples' functions too
    chances = {name: chance / left for name, chance in found.items() if name in options}
    is_near = any((tool := options[name]) and tool.effects and p > _POSSIBLE for name, p in chances.items())
    if is_near and _is_loose(aim):
        chances.pop(f" {CANNOT}", None)
    (name, chance), *others = chances.items()
    apt = [(each, p) for each, p in chances.items() if p > _THINKABLE and _Step(aim, options[each], 0).is_apt]
    apt = apt or [(each, p) for each, p in chances.items() if _Step(aim, options[each], 0).is_spelt_out]
    if apt and apt[0][0] != name and not (options[name] and reads(aim)):
        (name, chance), others = (apt[0][0], chance + apt[0][1]), []  # its own verb says more than its guess at a name
    rivals = [tool.name for each, p in others[:1] if p > chance / 2 and (tool := options[each]) and tool.effects]
    return _Step(aim, options[name], chance, "".join(rivals))
