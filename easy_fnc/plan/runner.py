"""Running a plan in this process: approvals, order and overlap."""

import threading
from collections import deque
from collections.abc import Callable, Container, Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from easy_fnc.errors import PlanError
from easy_fnc.limits import Limits
from easy_fnc.plan.calls import Approval, Call, Run, Step
from easy_fnc.plan.interpreter import Interpreter
from easy_fnc.plan.invoke import Invoke, invoke
from easy_fnc.toolbox import Tool, Toolbox
from easy_fnc.values import to_json

Approve = Callable[[Approval], bool]
_MOST_THREADS = 16


def _ignore(step: Step) -> None:
    pass


@dataclass
class Runner:
    approve: Approve | None = None
    on_step: Callable[[Step], None] = _ignore  # before a call starts, and when it has its outcome
    invoke: Invoke = invoke

    def run(self, interpreter: Interpreter, suspect: Container[int] = ()) -> Run:
        """`suspect` holds the places of calls that appeared only after the model had read a result."""
        run = interpreter.run
        if stubs := sorted({call.name for call in run.calls if not interpreter.toolbox[call.name].invoke}):
            raise PlanError(f"{name} is known only by its schema, so it can be planned but not run." for name in stubs)
        try:
            with closing(interpreter.batches(lambda a, b: a.parallel and b.parallel)) as batches:
                for steps in batches:
                    self._run_batch(interpreter, steps, suspect)
        finally:
            for step in run.steps:
                if step.status == "skipped":
                    self.on_step(step)
        return run

    def _run_batch(self, interpreter: Interpreter, steps: list[Step], suspect: Container[int]) -> None:
        cleared: deque[Step] = deque()
        for at, members in groupby((step for step in steps if step.status == "pending"), lambda step: step.call):
            group = list(members)
            if not self._cleared(interpreter.toolbox[group[0].name], group, at in interpreter.run.maps, at in suspect):
                break
            cleared += group
        for step in steps:
            if step.status in ("reused", "failed"):
                self.on_step(step)
        overlap = len(cleared) > 1 and interpreter.toolbox[cleared[0].name].parallel
        self._drain(interpreter, cleared, min(len(cleared), _MOST_THREADS) - 1 if overlap else 0)
        for step in steps:
            if step.status == "refused":
                self.on_step(step)

    def _cleared(self, tool: Tool, steps: list[Step], is_map: bool, suspect: bool) -> bool:
        if tool.confirm:
            reason = "it asks before every call"
        elif tool.effects and suspect:
            reason = "it changes something, and was planned after the model had read a result"
        else:
            return True
        first, items = steps[0], [step.params for step in steps]
        params = _summary(items) if is_map else first.params
        if self.approve and self.approve(Approval(tool.name, params, first.output, reason, items if is_map else None)):
            return True
        first.status = "refused"
        first.error = f"refused: {reason}, and " + (
            "it was not approved" if self.approve else f"nobody can be asked. Use --allow {tool.name} or approve="
        )
        return False

    def _drain(self, interpreter: Interpreter, queue: deque[Step], helpers: int) -> None:
        """Work through the queue on this thread and on `helpers` more. After a failure nothing new starts."""
        lock, errors = threading.Lock(), list[BaseException]()

        def work() -> None:
            try:
                while True:
                    with lock:
                        if not queue:
                            return
                        step = queue.popleft()
                        self._announce(step)
                    tool = interpreter.toolbox[step.name]
                    try:
                        self.invoke(tool, step, tool.timeout or interpreter.limits.call_seconds)
                    finally:
                        with lock:
                            if not step.ok:
                                queue.clear()
                            self.on_step(step)
            except BaseException as error:
                queue.clear()
                errors.append(error)

        threads = [threading.Thread(target=work, daemon=True) for _ in range(helpers)]
        for thread in threads:
            thread.start()
        work()
        for thread in threads:
            if not errors:
                thread.join()
        if errors:
            raise errors[0]

    def _announce(self, step: Step) -> None:
        step.status = "running"
        try:
            self.on_step(step)
        except BaseException:
            step.status = "pending"  # a call that cannot be recorded does not start
            raise


def _summary(items: list[dict[str, Any]]) -> dict[str, Any]:
    columns = {key: [item.get(key) for item in items] for item in items[:1] for key in item}
    return {key: values if len(set(map(to_json, values))) > 1 else values[0] for key, values in columns.items()}


def run_plan(
    calls: Iterable[Call | Mapping[str, Any]],
    toolbox: Toolbox,
    *,
    approve: Approve | None = None,
    limits: Limits | None = None,
) -> Run:
    """Check a plan, then run it. A PlanError means that nothing ran."""
    return Runner(approve).run(Interpreter(calls, toolbox, limits=limits))
