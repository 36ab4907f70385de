"""Running a plan: approvals, order and overlap."""

from collections import defaultdict, deque
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, Literal

from easy_fnc.common import tracing
from easy_fnc.errors import PlanError
from easy_fnc.limits import Limits
from easy_fnc.plan.calls import Approval, Call, Edit, Run, Step
from easy_fnc.plan.consent import IN_DOUBT, Approve, Doubted, Gate, NobodyToAsk, Paused, question, refusal
from easy_fnc.plan.entries import calls_in
from easy_fnc.plan.host import Host, drive
from easy_fnc.plan.interpreter import Interpreter
from easy_fnc.plan.invoke import Invoke, invoke
from easy_fnc.plan.reuse import identity
from easy_fnc.toolbox import Tool, Toolbox
from easy_fnc.toolbox.arguments import convert_arguments

__all__ = ["Approve", "Execution", "Runner", "run_plan"]

_MOST_AT_ONCE = 16
_MOST_EDITS = 5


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
    results: Sequence[Step] = ()  # of earlier plans, which may say what an id stands for

    async def run(self) -> Run:
        """Raises Paused if `approve` is "pause" and a call must ask. Run it again to go on."""
        run = self.interpreter.run
        self._require_functions()
        try:
            with closing(self.interpreter.batches(self._may_overlap)) as batches:
                for steps in batches:
                    try:
                        await self._run_batch(steps)
                    except Doubted:
                        next(s for s in steps if s.status == "pending" and self._is_guarded(s)).status = "doubted"
                        raise
        finally:
            for step in run.steps:
                if step.status == "skipped":
                    await self.host.tell(self.on_step, step)
        return run

    def _require_functions(self) -> None:
        calls, toolbox = calls_in(self.interpreter.run.calls), self.interpreter.toolbox
        if stubs := sorted({call.name for call in calls if not toolbox[call.name].invoke}):
            raise PlanError(f"{name} is known only by its schema, so it can be planned but not run." for name in stubs)

    def _may_overlap(self, first: Tool, second: Tool) -> bool:
        may_pause = self.approve == "pause" and any(tool.effects or tool.confirm for tool in (first, second))
        return first.parallel and second.parallel and not may_pause

    async def _run_batch(self, steps: list[Step]) -> None:
        cleared: deque[Step] = deque()
        pending = [step for step in steps if step.status == "pending"]
        ahead = await self._reviewed(pending)
        for _, members in groupby(pending, lambda step: step.call):
            if not await self._cleared(group := list(members), ahead):
                break
            cleared, ahead = cleared + deque(group), []
        for step in steps:
            if step.status in ("reused", "failed"):
                await self.host.tell(self.on_step, step)
        await self._drain(cleared)
        for step in steps:
            if step.status == "refused":
                await self.host.tell(self.on_step, step)

    async def _reviewed(self, steps: list[Step]) -> list[Step]:
        """Before a plan's first change, all of its changes are reviewed, and given, so that none is made alone."""
        changes = [step for step in steps if self._is_guarded(step)]
        if not (self.gate.review and changes):
            return []
        ahead = [] if self.gate.doubts else [*changes, *await self._foresee(whole=True)]
        await self.gate.examine(ahead or changes)
        return [step for step in ahead if not step.error]

    def _is_guarded(self, step: Step) -> bool:
        return step.effects or self.interpreter.toolbox[step.name].confirm

    def _reason(self, steps: list[Step]) -> str:
        """Why these calls of one function must wait for an answer, if they must."""
        tool = self.interpreter.toolbox[steps[0].name]
        reason = next(filter(None, (self.gate.reason(tool, step) for step in steps)), "")
        return "" if not reason or self.gate.is_open(steps) else reason

    def _waiting(self, steps: Iterable[Step]) -> list[list[Step]]:
        groups = defaultdict[int, list[Step]](list)
        for step in dict.fromkeys(steps):
            groups[step.call].append(step)
        return [group for group in groups.values() if self._reason(group)]

    async def _cleared(self, steps: list[Step], ahead: list[Step]) -> bool:
        waiting, is_denied = self._waiting([*steps, *ahead]), bool(self.gate.denied) and self._is_guarded(steps[0])
        try:
            if not is_denied and (not waiting or await self._ask(steps, ahead)):
                self.gate.granted.subtract(step.identity for step in steps if self.gate.granted[step.identity] > 0)
                self._apply_edits(steps)
                return True
            was_asked = True
        except NobodyToAsk:
            was_asked = False
        # A later call is named, if that is why this one does not run.
        held = next((group for group in waiting if self._reason(group) != IN_DOUBT), waiting[0] if waiting else steps)
        tool = self.interpreter.toolbox[held[0].name]
        reason = self._reason(held) or "a later call of the plan needed approval"
        steps[0].status, steps[0].error = "refused", refusal(tool, reason, was_asked)
        if tool.name != steps[0].name:
            steps[0].error = steps[0].error.replace("refused: it", f"refused: {tool.name}, which follows it,", 1)
        return False

    async def _ask(self, steps: list[Step], ahead: list[Step]) -> bool:
        """About these steps, about those `ahead` and, in a loop, about all that its other items will need."""
        gate, maps = self.gate, self.interpreter.run.maps
        groups = self._waiting([*steps, *await self._with_the_loop(ahead, steps)])
        results = [*self.results, *self.interpreter.run.steps, *self.interpreter.machine.values.values()]
        questions = [
            question(
                group, self._reason(group), len(group) > 1 or group[0].call in maps, results, gate.doubts_of(group)
            )
            for group in groups
        ]
        identities = [step.identity for group in groups for step in group if step.identity]
        if self.approve == "pause":
            self.interpreter.pause()
            raise Paused(questions, identities)
        unsettled = []
        for approval, group in zip(questions, groups, strict=True):
            try:
                if not callable(self.approve):
                    raise NobodyToAsk
                if not await self._is_approved(self.approve, approval, group[0]):
                    return False
            except NobodyToAsk as absence:
                if approval.reason != IN_DOUBT and not absence.is_allowed:
                    raise
                unsettled.append(approval)
        if unsettled:
            raise Doubted(questions=unsettled)
        gate.grant(identities, questions)
        return True

    async def _is_approved(self, approve: Approve, approval: Approval, step: Step) -> bool:
        """An edit that the function does not take is asked about again, with the cause among the doubts."""
        reply, tool = await self.host.consult(approve, approval), self.interpreter.toolbox[step.name]
        for _ in range(_MOST_EDITS):
            if not isinstance(reply, Edit) or approval.items or not step.identity:
                break
            try:
                if unknown := [name for name in reply.params if not tool.accepts(name)]:
                    raise ValueError(f"there is no argument {unknown[0]!r}")
                convert_arguments(tool, step.params | reply.params)
            except ValueError as error:
                again = replace(approval, doubts=[*approval.doubts, f"The edit was not taken: {error}."])
                reply = await self.host.consult(approve, again)
            else:
                self.gate.edits[step.identity] = reply.params
                return True
        return reply is True

    def _apply_edits(self, steps: list[Step]) -> None:
        for step in (step for step in steps if step.identity in self.gate.edits):
            tool = self.interpreter.toolbox[step.name]
            step.params = convert_arguments(tool, step.params | self.gate.edits[step.identity])
            step.identity = identity(step.name, step.params, tool)

    async def _with_the_loop(self, ahead: list[Step], steps: list[Step]) -> list[Step]:
        """A loop's items are listed once. What rests on an effect's result cannot be, and asks in its turn."""
        machine = self.interpreter.machine
        loop = next(
            (i for at, i in enumerate(machine.instructions) if i.kind == "enter" and at < machine.at < i.end), None
        )
        if not loop or loop.place in self.gate.listed or (ahead and all(step.identity for step in ahead)):
            return ahead
        self.gate.listed.add(loop.place)
        items = [step for step in await self._foresee(whole=False) if step.identity and not step.error]
        await self.gate.examine(items)
        listed = {step.call for step in items}
        return [*items, *(step for step in ahead if step in steps or step.call not in listed)]

    async def _foresee(self, whole: bool) -> list[Step]:
        """The changes to come, and a step that would fail before one of them.

        To list a loop's items, its reads are made now, and again in their turn, as an effect may change them.
        """
        rehearsal, held = self.interpreter.rehearsal(whole), list[Step]()
        with closing(rehearsal.batches(lambda first, second: False)) as batches:
            for steps in batches:
                pending = [step for step in steps if step.status == "pending"]
                held += filter(self._is_guarded, pending)
                reads = [s for s in pending if s.identity and not whole and rehearsal.toolbox[s.name].only_reads]
                for step in reads:
                    step.preview = True
                self.interpreter.run.previews += reads
                await self._drain(deque(reads))
        failure, left = rehearsal.run.failure, rehearsal.run.steps
        for step in held:
            step.status, step.error = "pending", None
        is_broken = failure and any(step.effects for step in left[left.index(failure) :])
        return [
            *held,
            *filter(self._is_guarded, rehearsal.passed_over()),
            *([failure] if failure and is_broken else []),
        ]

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
