"""A plan as a flat list of instructions, so that where a run stands is a number that can be saved."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from easy_fnc.plan.calls import Call
from easy_fnc.plan.entries import Append, For, If, Leave, Value

Kind = Literal["call", "value", "append", "test", "jump", "enter", "next", "leave"]


@dataclass
class Instruction:
    kind: Kind
    entry: Call
    place: int  # of the entry, in the order of `walk`
    target: int = 0  # where a test that fails, a jump or a finished loop goes
    end: int = 0  # the instruction after the whole condition or loop


def flatten(entries: Sequence[Call]) -> list[Instruction]:
    flow = _Flow()
    flow.block(entries)
    return flow.instructions


class _Flow:
    def __init__(self) -> None:
        self.instructions: list[Instruction] = []
        self._place = -1
        self._loops: list[int] = []  # where each open loop takes its next item

    def block(self, entries: Iterable[Call]) -> None:
        for entry in entries:
            self._place += 1
            if isinstance(entry, If):
                self._condition(entry)
            elif isinstance(entry, For):
                self._loop(entry)
            elif isinstance(entry, Leave):
                self._add("leave" if entry.whole else "jump", entry, self._loops[-1])
            else:
                self._add(
                    "value" if isinstance(entry, Value) else "append" if isinstance(entry, Append) else "call", entry
                )

    def _add(self, kind: Kind, entry: Call, target: int = 0) -> Instruction:
        self.instructions.append(Instruction(kind, entry, self._place, target))
        return self.instructions[-1]

    def _condition(self, entry: If) -> None:
        test = self._add("test", entry)
        self.block(entry.then)
        past = self._add("jump", entry) if entry.otherwise else test
        test.target = len(self.instructions)
        self.block(entry.otherwise)
        test.end = past.target = len(self.instructions)

    def _loop(self, entry: For) -> None:
        enter = self._add("enter", entry)
        self._loops.append(len(self.instructions))
        following = self._add("next", entry)
        self.block(entry.body)
        self._add("jump", entry, self._loops.pop())
        enter.end = following.target = len(self.instructions)
