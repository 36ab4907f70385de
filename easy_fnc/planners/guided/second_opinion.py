"""The change that the model names with the request just before it, and no aim of its own in between.

Its aim often begins with a common verb such as "add", and from there it names the function that has that verb. The
second opinion errs as often, but in other ways, so it counts only where something else speaks for it too.
"""

from easy_fnc.plan.spelling import identifier
from easy_fnc.planners.guided.prompt import CHANGE
from easy_fnc.planners.guided.sheet import Sheet
from easy_fnc.planners.guided.steps import Choice, sends
from easy_fnc.planners.markup import defuse
from easy_fnc.readings.text import stems, telling_stems, without_questions
from easy_fnc.toolbox import Tool
from easy_fnc.toolbox.effects import creates
from easy_fnc.toolbox.formats import schema_text
from easy_fnc.toolbox.names import in_words

_LEAST, _FAR_LIKELIER = 0.2, 2.5
_LONGEST_REQUEST = 300  # characters; it is read once more


def reconsidered(sheet: Sheet, steps: list[Choice]) -> list[Choice]:
    """With another function for the first change. That one stays as a rival, so the user is asked."""
    first = next((step for step in steps if step.tool and step.tool.effects), None)
    if not (first and first.tool) or first.is_a_message or len(sheet.turn.request) > _LONGEST_REQUEST:
        return steps
    if sheet.situation.is_blind or sheet.situation.examples:
        return steps  # there is nobody to ask, or the user has settled it
    later = [step.tool for step in steps if step is not first]
    sought = " ".join(step.aim for step in steps if step.tool and not step.tool.effects)
    asked = telling_stems(without_questions(sheet.turn.request)) - set(stems(sought))  # those only find the row
    others = [tool for tool in sheet.effects if _may_replace(asked, tool, first.tool, tool in later)]
    if not others:
        return steps
    start = f"Kind: {CHANGE}\n{sheet.say('best_fit', defuse(sheet.turn.request))}"
    options = {f" {identifier(tool.name)}": tool for tool in sheet.effects}
    chances = {options[name].name: chance for name, chance in sheet.blind.chances(start, options).items()}
    best = sheet.toolbox[next(iter(chances))]
    if best not in others or chances[best.name] < max(_LEAST, _FAR_LIKELIER * chances[first.tool.name]):
        return steps
    aim = next((step.aim for step in steps if step.tool is best), in_words(best.name))
    instead = Choice(aim, best, first.chance, rival=first.tool.name)
    return [
        instead if step is first else step for step in steps if step is first or step.tool not in (best, first.tool)
    ]


def _may_replace(asked: set[str], other: Tool, first: Tool, is_chosen_too: bool) -> bool:
    """Whether the request has more of its words; or none of the first's, which would add a row or go before it."""
    if other is first or sends(other) or (sends(first) and not is_chosen_too):
        return False  # the second opinion attends to what a message is about
    its, firsts = (asked.intersection(stems(_text_of(tool))) for tool in (other, first))
    if is_chosen_too:
        return firsts <= its
    return not creates(other.name) and (len(its) > len(firsts) or (firsts <= its and creates(first.name)))


def _text_of(tool: Tool) -> str:
    """Without its result, as many a change gives the whole row."""
    return f"{tool.name} {tool.description} {schema_text(tool.parameters)}"
