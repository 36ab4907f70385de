"""All that has one value gets another, as when a colleague takes over. By eye, the model takes the rows of either."""

from typing import Any

from easy_fnc.json_data.values import jsonable, to_json
from easy_fnc.plan.spelling import identifier
from easy_fnc.planners.guided.close_calls import against
from easy_fnc.planners.guided.exceptions import excepted, singled_out
from easy_fnc.planners.guided.rehearsing import changes_of
from easy_fnc.planners.guided.sheet import Sheet
from easy_fnc.planners.markup import defuse
from easy_fnc.readings.text import is_among, words
from easy_fnc.review.evidence import Text
from easy_fnc.toolbox.effects import creates
from easy_fnc.toolbox.names import in_words


def as_a_handover(sheet: Sheet, program: str) -> tuple[str, dict[str, Any]] | None:
    """In place of rows picked by eye, where the request names two values of the column that is set, and no row."""
    run = sheet.rehearsed(program) if sheet.tables and "if " not in program else None
    if not (run and (made := changes_of(run))) or creates(made[0].name) or len(made[0].params) != 2:
        return None
    (key, picked), (column, given) = jsonable(made[0].params).items()
    table = next((code for code, rows in sheet.tables.items() if column in rows[0]), "")
    if not (table and isinstance(given, str)):
        return None
    rows, request = sheet.tables[table], Text([sheet.turn.request])
    values = {
        value.casefold(): value for value in (given, *(row.get(column) for row in rows)) if isinstance(value, str)
    }
    said = [value for value in values.values() if words(value) and request.holds(value)]
    if len(said) != 2 or given.casefold() not in map(str.casefold, said):
        return None
    others = [row for row, word in singled_out(sheet).items() if not is_among(word, words(" ".join(said)))]
    if others and others != [excepted(sheet, others)]:
        return None
    start = sheet.say("new_value", *defuse([sheet.turn.request, in_words(column)]))
    as_typed = {_as_typed(sheet.turn.request, value): value for value in said}
    new = as_typed[sheet.blind.best(start, as_typed)]
    (old,) = (value for value in said if value != new)
    field = key if key in rows[0] else next((k for row in rows for k, value in row.items() if value == picked), key)
    call = f"{identifier(made[0].name)}({identifier(key)}=x[{to_json(field)}], {identifier(column)}={to_json(new)})"
    loop = f"for x in {table}:\n    if x[{to_json(column)}] == {to_json(old)}:\n        {call}"
    return against(sheet, loop, program) if (other := sheet.rehearsed(loop)) and changes_of(other) else None


def _as_typed(request: str, value: str) -> str:
    """So that no word of a result reaches a prompt that is blind to them."""
    at = request.lower().find(value.lower())
    return str(defuse(request[at : at + len(value)] if at >= 0 else value))
