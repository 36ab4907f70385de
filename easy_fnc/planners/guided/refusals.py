"""What can be learnt from a call that its function has refused."""

import re

from easy_fnc.json_data.schemas import kinds
from easy_fnc.json_data.values import to_text
from easy_fnc.plan import Step
from easy_fnc.plan.spelling import call_text, identifier
from easy_fnc.planners.base import Draft
from easy_fnc.planners.guided.lookups import read, supply
from easy_fnc.planners.guided.sheet import Sheet
from easy_fnc.readings.figures import numbers_in
from easy_fnc.readings.text import is_among, words
from easy_fnc.review.evidence import Text
from easy_fnc.toolbox.names import is_locator, noun_of


def blamed(failed: Step) -> str:
    """The one argument that the call's error quotes."""
    error = (failed.error or "").lower()
    quoted = [
        name for name, value in failed.params.items() if isinstance(value, str) and value and value.lower() in error
    ]
    return "" if quoted[1:] else "".join(quoted)


def _listed_value(failed: Step) -> dict[str, str]:
    """If the call's error quotes an argument and lists the values that would do: the one that was meant."""
    error, given = failed.error or "", blamed(failed)
    listing = re.search(r"(?::|\bare|\bof) \[?((?:[^,:]{1,40}, )+[^,:]{1,40}?)[.\]]?$", error)
    if not (given and listing):
        return {}
    listed, wrong = [each.strip("'\"") for each in listing[1].split(", ")], words(failed.params[given])
    options = [each for each in listed if all(is_among(word, wrong) for word in words(each))]
    return {given: options[0]} if len(options) == 1 else {}


def key_for(sheet: Sheet, step: Step | None) -> Draft | None:
    """After a call has failed on a mere word, such as a name, where a key may belong: the read that would show it."""
    if not step or step.ok:
        return None
    if listed := _listed_value(step):  # a near value is not for code to change things by
        return None if step.effects else read(sheet, sheet.toolbox[step.name], step.params | listed)
    name = blamed(step) or next(filter(is_locator, step.params), "")
    is_a_word = name and not numbers_in(to_text(step.params[name]))
    return supply(sheet, noun_of(name), sheet.toolbox[step.name]) if is_a_word else None


def with_the_key(sheet: Sheet) -> Draft | None:
    """A read that refused a name, again with the key of the one row that has since shown up under that name."""
    for failed in (step for step in sheet.turn.steps if step.status == "failed" and not step.effects):
        if not (name := blamed(failed)) or not (given := set(words(failed.params[name]))):
            continue
        rows = [row for row in sheet.origins.found.rows.all if name in row.fields and given <= set(words(row.name))]
        if len(keys := {to_text(row.fields[name]) for row in rows}) == 1 and keys != {failed.params[name]}:
            return read(sheet, sheet.toolbox[failed.name], failed.params | {name: rows[0].fields[name]})
    return None


def narrowed(sheet: Sheet) -> Draft | None:
    """For a lone change that was refused and names several things: the call with the argument that tells them apart,
    if the request gives that; or else a question. The model's own guess at it falls on the wrong thing."""
    if not (failed := sheet.refused) or sheet.turn.runs[-1].steps[1:]:
        return None
    given = [value for value in failed.params.values() if isinstance(value, str)]
    records = (row.fields for rows in (sheet.origins.found.rows, sheet.origins.listed) for row in rows.all)
    meant = [record for record in records if given and all(value in record.values() for value in given)]
    for name, schema in sheet.toolbox[failed.name].properties.items():
        values = list(dict.fromkeys(record[name] for record in meant if isinstance(record.get(name), str)))
        if not values[1:] or name in failed.params:
            continue
        if len(said := list(filter(Text([sheet.request]).holds, values))) != 1:
            return Draft(text=sheet.say("guided_which", noun_of(name), values), asks=True, is_by_code=True)
        params = failed.params | {name: said if "array" in kinds(schema) else said[0]}
        return sheet.own_plan(call_text(identifier(failed.name), params))
    return None
