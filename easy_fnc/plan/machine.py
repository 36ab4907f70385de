"""Where a run stands, and the instructions that only compute."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from easy_fnc.json_data.values import jsonable
from easy_fnc.limits import Limits
from easy_fnc.plan.calls import Call, Run
from easy_fnc.plan.entries import Computed, For, If, is_temporary, names_read, outputs_in
from easy_fnc.plan.expressions import Budget, expression, is_true, items_of
from easy_fnc.plan.flow import Instruction

_STEPS_PER_INSTRUCTION = 6
_LAZY_CALLS = ("enumerate(", "zip(", "iter(")


@dataclass
class Loop:
    items: list[Any]
    taken: int = 0
    sources: list[Any] = field(default_factory=list)  # the lists that Python would go on reading as they grow


@dataclass
class Machine:
    instructions: list[Instruction]
    run: Run
    limits: Limits
    budget: Budget
    values: dict[str, Any]
    at: int = 0
    loops: list[Loop] = field(default_factory=list)
    unknown: set[str] = field(default_factory=set)  # in a rehearsal, the names that rest on an effect's result
    passed_over: list[Instruction] = field(default_factory=list)  # and the calls under conditions that rest on those

    @property
    def current(self) -> Instruction | None:
        return self.instructions[self.at] if self.at < len(self.instructions) else None

    def bind(self, name: str, value: Any) -> None:
        self.values[name] = value
        self.unknown.discard(name)
        if not is_temporary(name):
            self.run.outputs[name] = value

    def compute(self) -> None:
        """Carry out the current instruction, which is no call. After an error it is still the current one."""
        instruction = self.instructions[self.at]
        self.budget.spend(_STEPS_PER_INSTRUCTION)
        kind, entry, following = instruction.kind, instruction.entry, self.at + 1
        if kind == "jump":
            following = instruction.target
        elif kind == "leave":
            self.loops.pop()
            following = self.instructions[instruction.target].target
        elif kind == "next":
            following = following if self._take_item(entry.output or "") else instruction.target
        elif self.unknown and self.unknown & names_read(entry):
            self.unknown |= outputs_in([entry])
            following = instruction.end or following
            self.passed_over += [i for i in self.instructions[self.at : following] if i.kind == "call"]
        else:
            assert isinstance(entry, Computed)
            if not self._use(instruction, entry, expression(entry.source).evaluate(self.values, self.budget)):
                following = instruction.target
        self.at = following

    def _take_item(self, name: str) -> bool:
        loop = self.loops[-1]
        if loop.taken >= len(loop.items):
            self.loops.pop()
            return False
        self.bind(name, loop.items[loop.taken])
        loop.taken += 1
        return True

    def _use(self, instruction: Instruction, entry: Computed, value: Any) -> bool:
        """Says whether to go on with the next instruction."""
        if isinstance(entry, If):
            holds = is_true(value)
            if entry.otherwise if holds else entry.then:
                self.run.unmet[instruction.place, holds] += 1
            return holds
        if isinstance(entry, For):
            self.loops.append(Loop(self._items(entry, value), 0, self._sources(entry, value)))
            if not self.loops[-1].items:
                self.run.unmet[instruction.place, False] += 1
        elif instruction.kind == "append":
            if not isinstance(self.values.get(entry.output or ""), list):
                raise ValueError(f"{entry.output} is not a list")
            if any(source is self.values[entry.output or ""] for loop in self.loops for source in loop.sources):
                raise ValueError(f"{entry.output} cannot grow while a loop goes through it. Append to another list")
            self.values[entry.output or ""].append(value)
        elif entry.output:
            self.bind(entry.output, value)
        else:
            self.budget.spend(10 * _STEPS_PER_INSTRUCTION)
            self.run.shown.append((instruction.place, jsonable(self.budget.weigh(value))))
        return True

    def _sources(self, entry: For, value: Any) -> list[Any]:
        items = expression(entry.source)
        is_lazy = isinstance(items.tree, ast.GeneratorExp) or entry.source.startswith(_LAZY_CALLS)
        return [value, *(self.values.get(name) for name in items.names if is_lazy)]

    def _items(self, entry: For, value: Any) -> list[Any]:
        items = list(items_of(self.budget, value))
        if _always_calls(entry.body):
            self.limits.enforce("map_items", len(items), "The number of items in the loop")
        return items


def _always_calls(body: Iterable[Call]) -> bool:
    for entry in body:
        if isinstance(entry, If):
            return False
        if not isinstance(entry, Computed):
            return True
    return False
