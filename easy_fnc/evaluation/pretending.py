"""Scoring with no effect really made, and examples as tasks."""

from dataclasses import replace

from easy_fnc.errors import EasyFncError
from easy_fnc.evaluation.tasks import ExpectedCall, Task
from easy_fnc.json_data.values import jsonable
from easy_fnc.parsing.program import compile_program
from easy_fnc.plan import run_plan
from easy_fnc.teaching import Example
from easy_fnc.toolbox import Toolbox


def pretended(toolbox: Toolbox) -> Toolbox:
    """Its functions with effects do nothing, and give None."""
    return Toolbox(replace(t, invoke=lambda params: None) if t.effects or t.confirm else t for t in toolbox)


def task_of(example: Example, number: int, toolbox: Toolbox) -> Task:
    """It expects the changes that the program would make now; or, of one that only reads, its last call."""
    if example.is_refusal:
        return Task(id=f"example-{number}", request=example.request, changes=[])
    run = run_plan(compile_program(example.program, toolbox), pretended(toolbox), approve=lambda call: True)
    if run.failure:
        raise EasyFncError(f"{example.place} cannot be a task, as its program stops: {run.failure.error}")
    calls = [ExpectedCall(name=step.name, params=jsonable(step.params)) for step in run.steps]
    changes = [call for call in calls if toolbox[call.name].effects]
    return Task(id=f"example-{number}", request=example.request, changes=changes, calls=[] if changes else calls[-1:])
