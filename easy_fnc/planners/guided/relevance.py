"""For a question that no function answers, the model names one all the same, and makes up the arguments."""

from easy_fnc.plan.spelling import identifier
from easy_fnc.planners.guided.oracle import PROBABLE, SURE
from easy_fnc.planners.guided.sheet import Sheet
from easy_fnc.planners.markup import defuse
from easy_fnc.readings.text import stems, telling_stems
from easy_fnc.toolbox import Tool
from easy_fnc.toolbox.formats import tool_text
from easy_fnc.toolbox.names import in_words

_CLEAR = 0.35  # of the whole chance; with less, the model was about to qualify its verdict
_LONGEST_PHRASE = 8  # tokens


def is_named(sheet: Sheet, tool: Tool) -> bool:
    """Whether the request holds all of its name but the verb."""
    space, _, own = tool.name.rpartition(".")
    nouns = in_words(own).partition(" ")[2] or in_words(space or own)
    return set() < telling_stems(nouns) <= telling_stems(sheet.request)


def is_irrelevant(sheet: Sheet, tool: Tool, aim: str, is_alone: bool) -> bool:
    if not tool.required:
        return False
    own, asked = set(stems(tool_text(tool))), telling_stems(sheet.request)
    if all(word in own for word in asked if word.isalpha()):
        return False  # the request has no word that the function lacks
    own -= set(stems(aim)[:1])
    is_plain = own & telling_stems(aim) and len(own & asked) > 1
    if not is_plain and sheet.probed("irrelevant", subject=identifier(tool.name)) > SURE:
        return True
    may_lead_on = any((asked - own) & set(stems(tool_text(other))) for other in sheet.readers if other is not tool)
    return is_alone and not (may_lead_on or is_named(sheet, tool)) and _gives_another_thing(sheet, tool)


def _gives_another_thing(sheet: Sheet, tool: Tool) -> bool:
    """Any function on the same subject is "relevant" to the model, until it has put both things into words."""
    text = ""
    for start in (sheet.say("asks_for"), sheet.say("function_gives", identifier(tool.name))):
        text += start + defuse(sheet.blind.write(text + start, ("\n", ".", ","), _LONGEST_PHRASE).text)
    return sheet.probed("another_thing", _CLEAR, before=text) > PROBABLE
