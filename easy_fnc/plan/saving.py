"""A plan that can run by itself."""

from dataclasses import replace

from easy_fnc.plan.calls import Call, Run
from easy_fnc.plan.entries import Computed, For, If, is_temporary, names_read, outputs_in, walk
from easy_fnc.plan.maps import MAP_FUNCTION, MapOverValues


def standalone(runs: list[Run], whole: int = 1) -> list[Call]:
    """The entries of the last `whole` runs, after those of earlier runs whose outputs they need."""
    calls: list[Call] = []
    needed: set[str] = set()
    for back, run in enumerate(reversed(runs)):
        for call in reversed(run.calls):
            made = {name for name in outputs_in([call]) & needed if name in run.outputs or is_temporary(name)}
            if made or (back < whole and (run.ok or not back)):
                if not isinstance(call, If | For):  # a block may not run, and then the earlier value stands
                    needed -= made
                needed |= {name for entry in walk([call]) for name in names_read(entry, run.outputs)}
                needed -= {call.output or ""} if isinstance(call, For) else set()
                calls.append(as_written(call))
    return calls[::-1]


def as_written(call: Call) -> Call:
    """Undoes the check's rewriting of a map over written values, which has no form of its own."""
    if isinstance(call, If):
        return replace(call, then=tuple(map(as_written, call.then)), otherwise=tuple(map(as_written, call.otherwise)))
    if isinstance(call, For):
        return replace(call, body=tuple(map(as_written, call.body)))
    if isinstance(call, Computed) or not isinstance(call, MapOverValues):
        return call
    others = {name: value for name, value in call.params.items() if name != call.over}
    return Call(MAP_FUNCTION, {"func_name": call.name, "items": call.params[call.over], "params": others}, call.output)
