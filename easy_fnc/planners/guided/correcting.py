"""A correction of the last change. Left to itself, the model makes a second change and lets the first stand."""

from easy_fnc.json_data.values import jsonable
from easy_fnc.plan import Step
from easy_fnc.plan.rows import Row
from easy_fnc.plan.spelling import call_text, identifier
from easy_fnc.planners.guided.sheet import Sheet
from easy_fnc.readings.text import stems
from easy_fnc.toolbox import Tool
from easy_fnc.toolbox.effects import undoes
from easy_fnc.toolbox.names import is_identifier, may_be_a_key, noun_of


def undoing(sheet: Sheet, changes: list[str]) -> tuple[Tool, str] | None:
    """The call that takes back the last turn's one change, if this turn makes that change anew."""
    made = sheet.last_changes
    if len(made) != 1 or made[0].name not in changes or undoes(made[0].name):
        return None
    for tool in sheet.effects:
        params = {name: _value_for(name, made[0], sheet.toolbox[made[0].name]) for name in tool.required}
        is_opposite = undoes(tool.name) and set(stems(tool.name)[1:]) & set(stems(made[0].name)[1:])
        if is_opposite and params and None not in params.values() and _takes_as_much(tool, made[0]):
            return tool, call_text(identifier(tool.name), params)
    return None


def _value_for(parameter: str, step: Step, maker: Tool) -> object:
    """What the change was given; or the key of what it made, which it returns in a record or bare."""
    result = jsonable(step.found)
    if parameter in step.params or not is_identifier(parameter):
        return jsonable(step.params).get(parameter)
    if not isinstance(result, dict):
        is_promised = {"id", *stems(noun_of(parameter))} & set(stems(maker.description))  # else it may be a count
        return result if (type(result) is int and is_promised) or may_be_a_key(parameter, result) else None
    row = Row(result)
    is_its_own = noun_of(parameter) in step.name.lower() or row.key in ("id", parameter)
    return next((value for value in result.values() if str(value) == row.id), None) if is_its_own else None


def _takes_as_much(tool: Tool, step: Step) -> bool:
    """Not delete_batch(batch_id) for move_batch(batch_id, stage), which would take back far more."""
    return len(tool.required) > 1 or tool.required[0] not in step.params
