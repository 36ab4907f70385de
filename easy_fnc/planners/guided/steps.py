"""The steps of a request, as the model names them: an aim in its own words, and then a function."""

import math
import re
from dataclasses import dataclass

from easy_fnc.backends import Completion
from easy_fnc.json_data.schemas import choices, fields, kinds
from easy_fnc.parsing.idioms import function_names
from easy_fnc.plan.spelling import identifier
from easy_fnc.planners.guided.oracle import EVEN, LIKELY, POSSIBLE, SURE, THINKABLE, Oracle
from easy_fnc.planners.guided.prompt import CANNOT, CHANGE, QUESTION, example_names
from easy_fnc.planners.guided.sheet import Sheet
from easy_fnc.planners.markup import defuse
from easy_fnc.readings.text import stem, stems, telling_stems, telling_words, words
from easy_fnc.toolbox import Tool
from easy_fnc.toolbox.effects import creates, reads
from easy_fnc.toolbox.formats import tool_text
from easy_fnc.toolbox.names import in_words, is_message

_MOST_STEPS = 4
LONGEST_AIM = 16  # tokens
# Among the model's own verbs, those that may stand for a new value in any field.
_LOOSE = "move pass give hand transfer put keep switch remove take update"
_SETTING = "set change update adjust mark assign"
_TELLING = "tell inform notify text message email thank congratulate"  # and those that any message does


@dataclass
class Choice:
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
        return (self.verb in stems(tool_text(tool)) and not is_a_filter) or self.is_a_message or self.is_its_to_set

    @property
    def is_its_to_set(self) -> bool:
        """Whether the aim ends in a state that the change can set ("start baking"), or in one of its many fields."""
        if not (self.tool and self.tool.effects) or creates(self.tool.name):
            return False
        last, options = "".join(words(self.aim)[1:][-1:]), self.tool.properties.keys() - self.tool.required
        is_a_field = self.verb in stems(_SETTING) and stem(last) in stems(" ".join(map(in_words, options)))
        return is_a_field or last in _states_of(self.tool)

    @property
    def is_a_message(self) -> bool:
        takes_one = self.tool and self.tool.effects and sends(self.tool)
        return bool(takes_one) and self.verb in stems(_TELLING)

    @property
    def is_spelt_out(self) -> bool:
        """Whether the aim is what the function says of itself, or a state that it sets. The model may have a name of
        its own in mind for it."""
        if not (self.tool and self.is_apt):
            return False
        aimed = telling_stems(self.aim)
        is_its_own = len(aimed) > 1 and aimed <= about(self.tool)
        return self.verb in _choices_of(self.tool) or is_its_own or self.is_a_message


def steps_for(sheet: Sheet, kind: str, acting: float) -> list[Choice]:
    text, steps, is_pressed, has_change = f"Kind: {kind}", list[Choice](), False, False
    must_change = sheet.situation.must_call and not sheet.readers
    while len(steps) < _MOST_STEPS:
        may_change = kind != QUESTION or must_change or (acting > POSSIBLE and bool(steps))
        step = next_step(sheet, text, list(sheet.toolbox if may_change else sheet.readers))
        text, is_again = text + defuse(step.line), step.tool in (each.tool for each in steps)
        # A verb of its own shows that it has understood. The user's, which no function has, shows that none fits.
        least = SURE if is_pressed or kind == QUESTION or step.verb in stems(sheet.request) else EVEN
        least = POSSIBLE if _is_loose(step.aim) and acting > SURE and not steps else least  # the user is asked
        if step.tool and step.tool.effects and not step.is_apt and step.chance < least and not must_change:
            step.tool = None
        step = _by_its_noun(sheet, step) or (_as_an_update(sheet, step) if acting > SURE else None) or step
        if is_pressed and not (step.tool or reads(step.aim)):
            break
        is_tacked_on = has_change and step.tool and sends(step.tool) and not _is_told_to_tell(sheet, step)
        is_astray = is_pressed or is_tacked_on or (len(steps) > 1 and not has_change)
        step.is_unasked = bool(is_astray and step.tool and not about(step.tool) & telling_stems(sheet.request))
        steps.append(step)
        has_change = has_change or bool(step.tool and step.tool.effects)
        if (not step.tool and not reads(step.aim)) or (is_again and has_change):
            break
        if sheet.blind.chances(text, ["\nTo"])["\nTo"] < LIKELY:
            # It is apt to stop at the lookup that a change begins with.
            is_pressed = acting > SURE and bool(sheet.effects) and not (has_change or is_again or is_pressed)
            if not is_pressed or any(each.is_apt and each.verb in stems(sheet.request) for each in steps):
                break
    return [*_nearly_told(sheet, steps), *steps] if acting > SURE else steps


def _is_told_to_tell(sheet: Sheet, step: Choice) -> bool:
    return not {step.verb, *stems(_TELLING)}.isdisjoint(stems(sheet.request))


def _nearly_told(sheet: Sheet, steps: list[Choice]) -> list[Choice]:
    """Asked to pass a fact on, the model attends to the fact alone. The message shows as its second thought."""
    senders = [tool for tool in sheet.effects if sends(tool)]
    verbs = set(stems(_TELLING)) & set(stems(sheet.request))
    if not (senders and verbs) or any(step.tool in senders for step in steps):
        return []
    for token, logprob in _aim(sheet.blind, f"Kind: {CHANGE}").first_tokens.items():
        if math.exp(logprob) > THINKABLE and verbs.intersection(stems(token)):
            return [next_step(sheet, f"Kind: {CHANGE}", senders, f"{token.strip()} someone")]
    return []


def _aim(oracle: Oracle, text: str) -> Completion:
    aim = oracle.write(f"{text}\nTo", (",", "\n", " call"), LONGEST_AIM)
    is_about_a_call = aim.text.endswith((" a", " the"))
    return oracle.write(f"{text}\nTo", (",", "\n"), LONGEST_AIM) if is_about_a_call else aim


def _by_its_noun(sheet: Sheet, guess: Choice) -> Choice | None:
    """For a guess that has no word of the aim: the one change whose name has one. The user is asked between them."""
    if not (guess.tool and guess.tool.effects) or guess.is_apt or guess.chance > SURE:
        return None
    aimed = telling_stems(guess.aim) - {word for tool in sheet.readers for word in stems(tool.name)}
    named = [tool for tool in sheet.effects if aimed & set(stems(tool.name))]
    is_clear = len(named) == 1 and aimed.isdisjoint(stems(tool_text(guess.tool)))
    return Choice(guess.aim, named[0], guess.chance, rival=guess.tool.name) if is_clear else None


def _as_an_update(sheet: Sheet, refused: Choice) -> Choice | None:
    """For "to finish a job" it finds no function, where update_job would set any field. The user is asked."""
    nouns = set() if refused.tool or reads(refused.aim) else set(stems(refused.aim)[1:])
    fitting = [tool for tool in sheet.effects if nouns & set(stems(tool.name)[1:]) and _sets_any_field(tool)]
    return Choice(refused.aim, fitting[0], EVEN) if len(fitting) == 1 else None


def _sets_any_field(tool: Tool) -> bool:
    has_a_mapping = any("object" in kinds(each) and not fields(each) for each in tool.properties.values())
    return not creates(tool.name) and (tool.accepts("") or has_a_mapping or {"field", "value"} <= {*tool.required})


def _is_loose(aim: str) -> bool:
    return "".join(stems(aim)[:1]) in stems(_LOOSE)


def sends(tool: Tool) -> bool:
    return any(map(is_message, tool.required))


def about(tool: Tool) -> set[str]:
    return set(stems(f"{in_words(tool.name)} {tool.description}"))


def _choices_of(tool: Tool) -> set[str]:
    return set(stems(" ".join(str(each) for schema in tool.properties.values() for each in choices(schema))))


def _states_of(tool: Tool) -> set[str]:
    """The choices of its parameters, and those that a description lists."""
    notes = (str(schema.get("description", "")) for schema in tool.properties.values())
    listed = (found[0] for note in notes for found in re.finditer(r"(\w+, )+\w+,? or \w+", note))
    own = (str(each) for schema in tool.properties.values() for each in choices(schema))
    return set(telling_words(" ".join([*listed, *own])))


def next_step(sheet: Sheet, text: str, tools: list[Tool], aim: str = "", oracle: Oracle | None = None) -> Choice:
    oracle = oracle or sheet.blind
    aim = aim or _aim(oracle, text).text.strip()
    if reads(aim) and (readers := [tool for tool in tools if not tool.effects]):
        # "To get a quote" is no read where only a function with effects speaks of quotes. "To check" always is.
        unread = telling_stems(aim * aim.startswith("get ")) - set(stems(" ".join(map(tool_text, readers))))
        verb = stems(aim)[:1]  # as in check_in, but not in log_reading
        own = [t for t in tools if verb in (stems(t.name)[:1], stems(t.description)[:1]) or unread & about(t)]
        tools = readers + [tool for tool in own if tool.effects]
    options: dict[str, Tool | None] = {f" {identifier(tool.name)}": tool for tool in tools}
    options |= {} if sheet.situation.must_call else {f" {CANNOT}": None}
    chances = _chances(sheet, oracle, f"{text}\nTo {defuse(aim)}, call", list(options))
    is_near = any((tool := options[name]) and tool.effects and p > POSSIBLE for name, p in chances.items())
    if is_near and _is_loose(aim):
        chances.pop(f" {CANNOT}", None)
    (name, chance), *others = chances.items()
    apt = [(each, p) for each, p in chances.items() if p > THINKABLE and Choice(aim, options[each], 0).is_apt]
    apt = apt or [(each, p) for each, p in chances.items() if Choice(aim, options[each], 0).is_spelt_out]
    if apt and apt[0][0] != name and not (options[name] and reads(aim)):
        # Its own verb says more than its guess at a name. But a change may tell someone too, with no words of ours.
        others = [(name, chance)] * Choice(aim, options[apt[0][0]], 0).is_a_message
        name, chance = apt[0][0], chance + apt[0][1]
    rivals = [tool.name for each, p in others[:1] if p > chance / 2 and (tool := options[each]) and tool.effects]
    return Choice(aim, options[name], chance, "".join(rivals))


def _chances(sheet: Sheet, oracle: Oracle, text: str, names: list[str]) -> dict[str, float]:
    """Likeliest first. It names the examples' functions too, and gives only the end of a dotted name."""
    known = function_names(sheet.toolbox)
    ends = {name: f" {end}" for name in names if "." in name and (end := name.rpartition(".")[2]) in known}
    own = [*names, *ends.values()]
    strays = [f" {name}" for name in example_names(sheet.model.template) if f" {name}" not in own]
    found = oracle.chances(text, [*own, *strays])
    left = max(1 - sum(found[name] for name in strays), POSSIBLE)
    chances = {name: (found[name] + found.get(ends.get(name, ""), 0)) / left for name in found if name in names}
    return dict(sorted(chances.items(), key=lambda entry: -entry[1]))
