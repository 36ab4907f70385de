"""Identifiers that a model made up."""

from easy_fnc.json_data.values import jsonable, leaves, to_json
from easy_fnc.plan import Call
from easy_fnc.plan.entries import calls_in
from easy_fnc.plan.references import references_in
from easy_fnc.plan.suspects import Sources
from easy_fnc.planners.base import TurnContext
from easy_fnc.records.conversation import Turn, results_of
from easy_fnc.toolbox.names import is_identifier


def invented_identifiers(calls: list[Call], situation: TurnContext, turns: list[Turn]) -> list[str]:
    """A problem for each identifier that is written for an effect, and that nothing in the conversation holds."""
    written = [
        (call.name, name, value)
        for call in calls_in(calls)
        if situation.toolbox[call.name].effects
        for name in filter(is_identifier, call.params)
        for value in leaves(jsonable(call.params[name]))
        if value is not None and not any(references_in(value))
    ]
    if not written:
        return []
    texts = [situation.instructions, *(turn.request for turn in turns), *(turn.answer for turn in turns)]
    texts += [to_json(results_of(turns)), *(to_json(situation.toolbox[name].parameters) for name, _, _ in written)]
    sources = Sources("\n".join(texts))
    return [
        f"{function}: nobody gave the {name} {to_json(value)}. Look it up with a function, or ask the user."
        for function, name, value in written
        if not sources.is_said(value)
    ]
