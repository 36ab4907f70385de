"""Running a plan: approvals, order and overlap."""

from collections import defaultdict, deque
from collections.abc import Callable, Container, Iterable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import groupby
from typing import Any, Literal

from easy_fnc.common import tracing
from easy_fnc.errors import PlanError
from easy_fnc.limits import Limits
from easy_fnc.plan.calls import Call, Run, Step
from easy_fnc.plan.consent import Approve, Gate, Paused, question, refusal
from easy_fnc.plan.entries import calls_in
from easy_fnc.plan.host import Host, drive
from easy_fnc.plan.interpreter import Interpreter
from easy_fnc.plan.invoke import Invoke, invoke
from easy_fnc.toolbox import Tool, Toolbox

__all__ = ["Approve", "Execution", "Runner", "run_plan"]

_MOST_AT_ONCE = 16


def _ignore(step: Step) -> None:
    pass


@dataclass
class Execution:
    """One plan's way through a host."""

    interpreter: Interpreter
    host: Host
    gate: Gate
    approve: Approve | Literal["pause"] | None = None
    on_step: Callable[[Step], Any] = _ignore  # before a call starts, and when it has its outcome

    async def run(self) -> Run:
        """Raises Paused if `approve` is "pause" and a call must ask. Run it again to go on."""
        run, toolbox = self.interpreter.run, self.interpreter.toolbox
        if stubs := sorted({call.name for call in calls_in(run.calls) if not toolbox[call.name].invoke}):
            raise PlanError(f"{name} is known only by its schema, so it can be planned but not run." for name in stubs)
        try:
            with closing(self.interpreter.batches(self._may_overlap)) as batches:
                for steps in batches:
                    await self._run_batch(steps)
        finally:
            for step in run.steps:
                if step.status == "skipped":
                    await self.host.tell(self.on_step, step)
        return run

    def _may_overlap(self, first: Tool, second: Tool) -> bool:
        may_pause = self.approve == "pause" and any(tool.effects or tool.confirm for tool in (first, second))
        return first.parallel and second.parallel and not may_pause

    async def _run_batch(self, steps: list[Step]) -> None:
        cleared: deque[Step] = deque()
        for _, members in groupby((step for step in steps if step.status == "pending"), lambda step: step.call):
            if not await self._cleared(group := list(members)):
                break
            cleared += group
        for step in steps:
            if step.status in ("reused", "failed"):
                await self.host.tell(self.on_step, step)
        await self._drain(cleared)
        for step in steps:
            if step.status == "refused":
                await self.host.tell(self.on_step, step)

    def _reason(self, steps: list[Step]) -> str:
        tool = self.interpreter.toolbox[steps[0].name]
        return next(filter(None, (self.gate.reason(tool, step) for step in steps)), "")

    async def _cleared(self, steps: list[Step]) -> bool:
        if not (reason := self._reason(steps)):
            return True
        is_denied = steps[0].identity in self.gate.denied
        if self.gate.is_open(steps) or (self.approve and not is_denied and await self._ask(steps)):
            self.gate.granted.subtract(step.identity for step in steps)
            return True
        steps[0].status = "refused"
        steps[0].error = refusal(self.interpreter.toolbox[steps[0].name], reason, bool(self.approve) or is_denied)
        return False

    async def _ask(self, steps: list[Step]) -> bool:
        """About these steps and, in a loop, about all that its other items will need."""
        machine, asked = self.interpreter.machine, defaultdict[int, list[Step]](list)
        for step in (*steps, *(await self._foresee() if machine.loops else ())):
            asked[step.call].append(step)
        groups = [group for group in asked.values() if self._reason(group) and not self.gate.is_open(group)]
        maps, results = self.interpreter.run.maps, [*machine.values.values()]
        questions = [question(g, self._reason(g), len(g) > 1 or g[0].call in maps, results) for g in groups]
        identities = [step.identity for group in groups for step in group]
        if self.approve == "pause":
            self.interpreter.pause()
            raise Paused(questions, identities)
        assert callable(self.approve)
        for approval in questions:
            if await self.host.consult(self.approve, approval) is not True:
                return False
        self.gate.granted.update(identities)
        return True

    async def _foresee(self) -> list[Step]:
        """Rehearse the rest of the loop. Its reads are made now, and again in their turn: an effect may change them."""
        rehearsal, held = self.interpreter.rehearsal(), list[Step]()
        with closing(rehearsal.batches(lambda first, second: False)) as batches:
            for steps in batches:
                pending = [step for step in steps if step.status == "pending" and step.identity]
                if pending and ((tool := rehearsal.toolbox[pending[0].name]).effects or tool.confirm):
                    held += pending
                    continue
                for step in pending:
                    step.preview = True
                self.interpreter.run.previews += pending
                await self._drain(deque(pending))
        return held

    async def _drain(self, queue: deque[Step]) -> None:
        """Work through the queue, several at once if they are parallel. After a failure nothing new starts."""
        toolbox, limits = self.interpreter.toolbox, self.interpreter.limits

        async def work() -> None:
            try:
                while step := _take(queue):
                    await self._announce(step)
                    tool = toolbox[step.name]
                    try:
                        with tracing.tool_span(step.name) as report:
                            await self.host.perform(tool, step, tool.timeout or limits.call_seconds)
                            report({} if step.ok else {"error.type": step.status})
                    finally:
                        if not step.ok:
                            queue.clear()
                        await self.host.tell(self.on_step, step)
            finally:
                queue.clear()

        if queue:
            await self.host.together(
                [work] * (min(len(queue), _MOST_AT_ONCE) if toolbox[queue[0].name].parallel else 1)
            )

    async def _announce(self, step: Step) -> None:
        step.status = "running"
        try:
            await self.host.tell(self.on_step, step)
        except BaseException:
            step.status = "pending"  # a call that cannot be recorded does not start
            raise


def _take(queue: deque[Step]) -> Step | None:
    with suppress(IndexError):  # another thread may take the last one
        return queue.popleft()
    return None


@dataclass
class Runner:
    """Runs plans in this process, blocking."""

    approve: Approve | None = None
    on_step: Callable[[Step], None] = _ignore
    invoke: Invoke = invoke

    def run(self, interpreter: Interpreter, suspect: Container[int] = ()) -> Run:
        """`suspect` holds the places of calls that appeared only after the model had read a result."""
        if not (self.approve is None or callable(self.approve)):
            raise PlanError(['Here approve must be a function. Only an Agent takes approve="pause".'])
        return drive(Execution(interpreter, Host(self.invoke), Gate(suspect), self.approve, self.on_step).run())


def run_plan(
    calls: Iterable[Call | Mapping[str, Any]],
    toolbox: Toolbox,
    *,
    approve: Approve | None = None,
    limits: Limits | None = None,
) -> Run:
    """Check a plan, then run it. A PlanError means that nothing ran."""
    return Runner(approve).run(Interpreter(calls, toolbox, limits=limits))
