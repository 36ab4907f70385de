"""A plan that can run by itself."""

from easy_fnc.plan.calls import Call, Run
from easy_fnc.plan.maps import MAP_FUNCTION, MapOverValues
from easy_fnc.plan.references import references_in


def standalone(runs: list[Run]) -> list[Call]:
    """The calls of the last run, after those of earlier runs whose outputs they need."""
    calls: list[Call] = []
    needed: set[str] = set()
    for run in reversed(runs):
        for call in reversed(run.calls):
            if run is runs[-1] or (call.output in needed and call.output in run.outputs):
                needed.discard(call.output or "")
                needed |= {reference.name for reference in references_in(call.params, run.outputs)}
                calls.append(_as_written(call))
    return calls[::-1]


def _as_written(call: Call) -> Call:
    if not isinstance(call, MapOverValues):
        return call
    others = {name: value for name, value in call.params.items() if name != call.over}
    return Call(MAP_FUNCTION, {"func_name": call.name, "items": call.params[call.over], "params": others}, call.output)
