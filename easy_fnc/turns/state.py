"""A conversation as JSON, with the place where a paused turn stands."""

import re
from collections import Counter
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from easy_fnc.errors import EasyFncError, PlanError, StateError
from easy_fnc.json_data.exact import read_exact, write_exact
from easy_fnc.json_data.remnant import LOSS, remnant_in
from easy_fnc.json_data.schemas import type_name
from easy_fnc.json_data.values import jsonable
from easy_fnc.limits import Limits
from easy_fnc.plan import Approval, Interpreter, Run, Step
from easy_fnc.plan.consent import Gate
from easy_fnc.plan.entries import calls_in, read_entry, to_dicts
from easy_fnc.plan.machine import Loop
from easy_fnc.plan.reuse import identity
from easy_fnc.plan.saving import as_written
from easy_fnc.records.conversation import Conversation, Intent, Turn, Usage, outputs_of
from easy_fnc.toolbox import Tool, Toolbox
from easy_fnc.turns.standing import Standing

VERSION = 2


def write_state(conversation: Conversation, paused: Standing | None, replans: int) -> dict[str, Any]:
    state = {
        "version": VERSION,
        "forgotten": conversation.forgotten,
        "turns": [_write_turn(turn) for turn in conversation.turns],
        "paused": paused and _write_standing(paused) | {"replans": replans},
    }
    runs = [run for turn in conversation.turns for run in turn.runs]
    machine = paused.interpreter.machine if paused and paused.interpreter else None
    values = {
        "runs": [[run.outputs, [[step.params, step.result] for step in run.steps]] for run in runs],
        "machine": machine and [machine.values, [[loop.items, loop.taken, loop.sources] for loop in machine.loops]],
    }
    return dict(jsonable(state)) | {"exact": write_exact(values)}


def read_state(state: Any, toolbox: Toolbox, limits: Limits) -> tuple[Conversation, Standing | None, int]:
    if not isinstance(state, Mapping) or not isinstance(state.get("version"), int):
        raise StateError("This is not a saved state. Pass the dict that agent.state() gave, or json.loads of it.")
    if not 1 <= state["version"] <= VERSION:
        raise StateError(f"The state has version {state['version']}, and this is {VERSION}. Upgrade easy_fnc.")
    try:
        conversation = Conversation([_read_turn(turn) for turn in state["turns"]], state["forgotten"])
        exact = read_exact(state["exact"]) if state["version"] > 1 else {}  # version 1 has only plain JSON
        _put_back([run for turn in conversation.turns for run in turn.runs] if exact else [], exact.get("runs", []))
        if not (paused := state["paused"]):
            return conversation, None, 0
        values, loops = exact.get("machine") or jsonable(
            [paused["values"], [[each["items"], each["taken"]] for each in paused["loops"]]]
        )
        standing = _read_standing(paused, conversation.turns, toolbox, limits, values, [Loop(*loop) for loop in loops])
        _require_faithful(standing)
        return conversation, standing, paused["replans"]
    except PlanError as cause:
        raise _misfit(" ".join(cause.problems)) from cause
    except EasyFncError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError) as cause:
        raise StateError(f"The state is damaged ({cause!r}). Restore an unchanged copy, or start afresh.") from cause


def _put_back(runs: list[Run], values: list[Any]) -> None:
    for run, (outputs, steps) in zip(runs, values, strict=True):
        run.outputs = outputs
        for step, (params, result) in zip(run.steps, steps, strict=True):
            step.params, step.result = params, result


def _require_faithful(standing: Standing) -> None:
    """Nothing runs. A plan that would stop for want of an object is refused now, before its next change."""
    assert (interpreter := standing.interpreter)
    if (
        remnant := remnant_in([interpreter.machine.values, [loop.items for loop in interpreter.machine.loops]])
    ) is None:
        return
    rehearsal = interpreter.rehearsal(whole=True)
    for steps in rehearsal.batches(lambda first, second: False):
        for failed in (step for step in steps if re.search(f"Remnant|{LOSS}", step.error or "")):
            raise StateError(
                f"The paused turn cannot go on in another agent, as {remnant.loss} ({failed.error}). Resume it in "
                "the agent that paused, or have the function return plain data, a dataclass or a pydantic model."
            )


def _misfit(reason: str) -> StateError:
    return StateError(f"The paused turn does not fit this toolbox: {reason} Restore it with the functions that it had.")


def _write_turn(turn: Turn) -> dict[str, Any]:
    plain = (
        "request",
        "answer",
        "thoughts",
        "asked",
        "seconds",
        "at",
        "receipt",
        "output",
        "notes",
        "usage",
        "pending",
        "intent",
        "doubts",
        "open_doubts",
        "edits",
        "why",
    )
    return {key: getattr(turn, key) for key in plain} | {"runs": [_write_run(run) for run in turn.runs]}


def _read_turn(saved: dict[str, Any]) -> Turn:
    read = {
        "at": saved["at"] and datetime.fromisoformat(saved["at"].replace("Z", "+00:00")),
        "intent": Intent(**saved["intent"]) if saved.get("intent") else None,
        "usage": Usage(**saved["usage"]),
        "pending": [Approval(**question) for question in saved["pending"]],
        "runs": [_read_run(run) for run in saved["runs"]],
    }
    return Turn(**jsonable(saved) | read)


def _write_run(run: Run) -> dict[str, Any]:
    steps = [step.to_dict() | {"identity": step.identity.hex()} for step in run.steps]
    outputs = {name: jsonable(value) for name, value in run.outputs.items()}
    return {"calls": to_dicts(map(as_written, run.calls)), "steps": steps, "outputs": outputs} | run.details()


def _read_run(saved: dict[str, Any]) -> Run:
    saved = jsonable(saved)  # a copy, which a later append cannot reach
    steps = [Step(**step | {"identity": bytes.fromhex(step["identity"])}) for step in saved["steps"]]
    return Run([read_entry(entry) for entry in saved["calls"]], steps, saved["outputs"]).with_details(saved)


def _signature(tool: Tool) -> str:
    typed = {name: type_name(schema) for name, schema in tool.properties.items()}
    return identity(tool.name, {"types": typed, "required": sorted(tool.required)}).hex()


def _write_standing(standing: Standing) -> dict[str, Any]:
    assert (interpreter := standing.interpreter)
    machine, gate = interpreter.machine, standing.gate
    return {
        "functions": {c.name: _signature(interpreter.toolbox[c.name]) for c in calls_in(interpreter.run.calls)},
        "at": machine.at,
        "suspect": [i.place for i in machine.instructions if i.place in gate.suspect],
        "granted": [key.hex() for key in gate.granted.elements()],
        "awaited": [key.hex() for key in standing.awaited],
        "trust": {"calls": to_dicts(standing.trusted or [])},
        "doubts": {key.hex(): texts for key, texts in gate.doubts.items()},
        "accepted": sorted(gate.accepted),
        "listed": sorted(gate.listed),
        "sent_back": sorted(standing.sent_back),
        "gave": standing.gave,
    }


def _read_standing(
    saved: dict[str, Any],
    turns: list[Turn],
    toolbox: Toolbox,
    limits: Limits,
    values: dict[str, Any],
    loops: list[Loop],
) -> Standing:
    for name, signature in saved["functions"].items():
        if name not in toolbox or _signature(toolbox[name]) != signature:
            raise _misfit(f"{name} {'has other parameters now' if name in toolbox else 'is missing'}.")
    *earlier_runs, run = turns[-1].runs
    before = Turn("", runs=earlier_runs)
    interpreter = Interpreter(
        run.calls, toolbox, earlier=outputs_of([*turns[:-1], before]), finished=before.steps, limits=limits
    )
    interpreter.take_up(run, saved["at"], loops, values)
    gate = Gate(set(saved["suspect"]), granted=Counter(map(bytes.fromhex, saved["granted"])))
    gate.doubts = {bytes.fromhex(key): list(texts) for key, texts in saved.get("doubts", {}).items()}
    gate.accepted, gate.listed = set(saved.get("accepted", ())), set(saved.get("listed", ()))
    trusted, awaited = list(map(read_entry, saved["trust"]["calls"])), list(map(bytes.fromhex, saved["awaited"]))
    return Standing(trusted, gate, interpreter, awaited, set(saved.get("sent_back", ())), dict(saved.get("gave", {})))
