"""The interpreter: it hands out the calls that are ready, and takes their results. It calls nothing itself."""

import copy
from collections import Counter
from collections.abc import Callable, Collection, Generator, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from easy_fnc.errors import LimitError
from easy_fnc.json_data.values import rows_of
from easy_fnc.limits import Limits
from easy_fnc.plan.calls import EXPRESSION, Call, Run, Step
from easy_fnc.plan.check import check_plan
from easy_fnc.plan.entries import Append, Computed, calls_in, names_read, walk
from easy_fnc.plan.expressions import Budget
from easy_fnc.plan.flow import Instruction, flatten
from easy_fnc.plan.machine import Loop, Machine
from easy_fnc.plan.maps import MapOverValues
from easy_fnc.plan.references import follow, references_in, substitute
from easy_fnc.plan.reuse import Finished, identity
from easy_fnc.toolbox import Tool, Toolbox
from easy_fnc.toolbox.arguments import convert_arguments

__all__ = ["Interpreter", "MayOverlap", "identity"]

MayOverlap = Callable[[Tool, Tool], bool]


@dataclass
class _Issued:
    """A call whose steps are out. With `into`, its result is appended to that list."""

    call: Call
    steps: list[Step]
    is_map: bool = False
    into: str | None = None


class Interpreter:
    """Checks a plan, then walks it.

    Args:
        earlier: Outputs from before this plan, which it may refer to.
        finished: Steps whose results are reused, each once, in place of calling again.
    """

    def __init__(
        self,
        calls: Iterable[Call | Mapping[str, Any]],
        toolbox: Toolbox,
        *,
        earlier: Mapping[str, Any] | None = None,
        finished: Iterable[Step] = (),
        limits: Limits | None = None,
    ) -> None:
        self.toolbox, self.limits = toolbox, limits or Limits.from_env()
        self.run = Run(check_plan(calls, toolbox, earlier or {}, self.limits))
        self.machine = Machine(flatten(self.run.calls), self.run, self.limits, Budget(self.limits), dict(earlier or {}))
        self._finished = Finished(finished, toolbox, (call.name for call in calls_in(self.run.calls)))
        self._made = Counter[int]()  # steps so far, by place
        self._group: list[_Issued] = []
        self._group_start = 0
        self._is_rehearsal = self._is_paused = self._ends_with_loop = False

    def batches(self, may_overlap: MayOverlap) -> Generator[list[Step], None, None]:
        """Steps that are ready. Give each its outcome before asking for more; any that is not `ok` ends the plan."""
        self._is_paused = False
        try:
            while self.machine.current and (self.machine.loops or not self._ends_with_loop):
                if self.machine.current.kind != "call":
                    if failed := self._compute():
                        self.run.steps.append(failed)
                        yield [failed]
                        return
                    continue
                self._group_start, self._group = self.machine.at, []
                self._gather(may_overlap)
                steps = [step for issued in self._group for step in issued.steps]
                self.run.steps += steps
                try:
                    if steps:
                        yield steps
                finally:
                    if not self._is_paused:
                        self._bind()
                if not all(step.ok or (self._is_rehearsal and step.status == "pending") for step in steps):
                    return
        finally:
            if not self._is_paused:
                self.give_up()

    def give_up(self) -> None:
        """Account for the calls that will now never start."""
        self.run.steps += [
            Step(i.entry.name, i.entry.params, i.entry.output, call=i.place, effects=self.toolbox[i.entry.name].effects)
            for i in self.machine.instructions[self._first_unfinished() :]
            if i.kind == "call"
        ]
        for step in self.run.steps:
            if step.status == "pending":
                step.status, step.error = "skipped", "skipped: an earlier call did not finish"

    def _first_unfinished(self) -> int:
        """A loop with items left has not finished any of its calls."""
        machine = self.machine
        opened = [at for at, i in enumerate(machine.instructions) if i.kind == "enter" and at < machine.at < i.end]
        left = (at for at, loop in zip(opened, machine.loops, strict=False) if loop.taken < len(loop.items))
        return next(left, machine.at)

    def pause(self) -> None:
        """Take back the batch that is out, which must be one call's. The next `batches` hands it out again."""
        (issued,) = self._group
        del self.run.steps[len(self.run.steps) - len(issued.steps) :]
        self._made[issued.steps[0].call] -= len(issued.steps)
        self._finished.give_back(step for step in issued.steps if step.status == "reused")
        self.machine.at, self._is_paused = self._group_start, True

    def take_up(self, run: Run, at: int, loops: list[Loop], values: dict[str, Any]) -> None:
        """Stand where another interpreter paused on the same plan."""
        run.calls, self.run = self.run.calls, run
        self.machine = replace(self.machine, run=run, at=at, loops=loops, values=values)
        for step in run.steps:
            self._finished.take(step)

    def rehearsal(self, whole: bool = False) -> "Interpreter":
        """A copy that walks the rest of the present loop, or of the plan. A step left pending has an unknown result."""
        other, machine = copy.copy(self), self.machine
        other.run, other._is_rehearsal, other._ends_with_loop = Run(self.run.calls), True, not whole
        other._finished, other._made = self._finished.copy(), self._made.copy()
        grown = (machine.values.get(entry.output or "") for entry in walk(self.run.calls) if isinstance(entry, Append))
        own = {id(value): copy.copy(value) for value in grown}
        other.machine = replace(
            machine,
            run=other.run,
            budget=copy.copy(machine.budget),
            values={name: own.get(id(value), value) for name, value in machine.values.items()},
            loops=[Loop(loop.items, loop.taken, [own.get(id(s), s) for s in loop.sources]) for loop in machine.loops],
            unknown={name for issued in self._group for name in (issued.call.output, issued.into) if name},
            passed_over=[],
        )
        return other

    def passed_over(self) -> list[Step]:
        """After a rehearsal: the calls that may or may not be made, as their conditions are not known."""
        return [self._foreseen(i) for i in {i.place: i for i in self.machine.passed_over}.values()]

    def _foreseen(self, instruction: Instruction) -> Step:
        """A call with only the arguments that are known by now. It has no identity, and cannot run."""
        call, known = instruction.entry, dict[str, Any]()
        tool = self.toolbox[call.name]
        for name, written in call.params.items():
            if not self.machine.unknown & names_read(alone := Call(call.name, {name: written})):
                with suppress(ValueError, LimitError):
                    listed, is_map = self._resolve(alone)
                    known[name] = [params[name] for params in listed] if is_map else listed[0][name]
        return Step(call.name, known, call.output, call=instruction.place, effects=tool.effects)

    def _compute(self) -> Step | None:
        instruction = self.machine.instructions[self.machine.at]
        try:
            self.machine.compute()
        except (ValueError, LimitError) as error:
            assert isinstance(entry := instruction.entry, Computed)
            params = {"source": entry.source}
            return Step(EXPRESSION, params, entry.output, error=str(error), status="failed", call=instruction.place)
        return None

    def _gather(self, may_overlap: MayOverlap) -> None:
        """The next call, and those after it that may overlap with it and need nothing from it."""
        machine, tools, unbound = self.machine, set[Tool](), set[str]()
        while instruction := machine.current:
            entry = instruction.entry
            if instruction.kind != "call":
                if not machine.loops or not self._look_past(instruction, unbound):
                    return
                continue
            tool = self.toolbox[entry.name]
            if not all(may_overlap(other, tool) for other in tools) or (
                unbound and unbound & names_read(entry, unbound)
            ):
                return
            issued = self._issue(instruction, tool)
            failed = any(step.error for step in issued.steps)
            if failed and tools:
                return  # it fails on its own turn, after the calls before it have run
            self._group.append(issued)
            machine.at += 1
            if failed or not may_overlap(tool, tool):
                return
            tools.add(tool)
            unbound.add(entry.output or "")

    def _look_past(self, instruction: Instruction, unbound: set[str]) -> bool:
        """Carry on through a loop while its calls are out, as far as it needs none of their results."""
        entry, last = instruction.entry, self._group[-1]
        if isinstance(entry, Append) and entry.source == last.call.output and not last.into:
            last.into = entry.output
            unbound.add(entry.output or "")
            self.machine.at += 1
            return True
        waits = instruction.kind not in ("jump", "leave") and entry.output in unbound
        if waits or (instruction.kind not in ("jump", "leave", "next") and unbound & names_read(entry)):
            return False
        return not self._compute()

    def _issue(self, instruction: Instruction, tool: Tool) -> _Issued:
        call, place = instruction.entry, instruction.place
        if self.machine.unknown and self.machine.unknown & names_read(call):
            return _Issued(call, [self._foreseen(instruction)])
        try:
            # Every item of a map is validated before the first one runs.
            listed, is_map = self._resolve(call)
            resolved = [convert_arguments(tool, params) for params in listed]
            self.limits.enforce("map_items", self._made[place] + len(resolved), f"The number of calls of {call.name}")
        except (ValueError, LimitError) as error:
            failed = Step(call.name, call.params, call.output, None, str(error), "failed", 0, place, b"", tool.effects)
            return _Issued(call, [failed])
        if is_map or self.machine.loops:
            self.run.maps.add(place)
        self._made[place] += len(resolved)
        steps = [Step(call.name, params, call.output, call=place, effects=tool.effects) for params in resolved]
        for step in steps:
            step.identity = identity(step.name, step.params, tool)  # now, as the function may change its arguments
            if earlier := self._finished.take(step):
                step.result, step.status = earlier.result, "reused"
        return _Issued(call, steps, is_map)

    def _resolve(self, call: Call) -> tuple[list[dict[str, Any]], bool]:
        values = self.machine.values

        def fill(item: Any = None) -> dict[str, Any]:
            filled: dict[str, Any] = substitute(call.params, values, lambda found: follow(found, values, item))
            return filled

        if isinstance(call, MapOverValues):
            params = fill()
            return [params | {call.over: item} for item in params[call.over]], True
        source = next((mapped for found in references_in(call.params, values) if (mapped := found.mapped)), None)
        if not source:
            return [fill()], False
        items = rows_of(follow(source, values))
        if isinstance(items, str | bytes | Mapping) or not isinstance(items, Collection):
            raise ValueError(f"{source} is {type(items).__name__}, and [*] needs a list")
        self.limits.enforce("map_items", len(items), f"The number of items in {source}")
        return [fill(item) for item in items], True

    def _bind(self) -> None:
        for issued in self._group:
            if not (name := issued.call.output):
                continue
            if not all(step.ok for step in issued.steps):
                self.machine.unknown |= {name, issued.into or name}
                continue
            results = [step.result for step in issued.steps]
            self.machine.bind(name, results if issued.is_map else results[0])
            if issued.into:
                self.machine.values[issued.into].append(self.machine.values[name])
