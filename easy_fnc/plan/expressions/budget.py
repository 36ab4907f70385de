"""The bound on the time and memory that a plan's expressions take."""

from typing import Any

from easy_fnc.errors import LimitError
from easy_fnc.json_data.texts import may_hold_data
from easy_fnc.json_data.values import rows_of
from easy_fnc.limits import Limits, variable

CONTAINERS = (list, tuple, dict, set, frozenset)
_CHARACTERS_PER_STEP = 16


class Budget:
    """Work is paid for before it is done. A step is about one operator, one item or 16 characters."""

    def __init__(self, limits: Limits) -> None:
        self.limits, self.left = limits, limits.compute_steps

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise LimitError(
                f"it needs more than the limit of {self.limits.compute_steps:,} steps of work or memory. "
                f"Compute less, or raise {variable('compute_steps')}"
            )

    def spend_on_text(self, characters: int) -> None:
        self.spend(max(characters, 0) // _CHARACTERS_PER_STEP)

    def opened(self, value: Any) -> Any:
        """As plain rows or a record. A text that holds them is paid for, as it is read whole to get at any part."""
        return rows_of(self.weigh(value) if may_hold_data(value) else value)

    def weigh(self, value: Any) -> Any:
        """Pay for reading a value whole. A list that holds one list many times is small, but long to read."""
        if isinstance(value, str):
            self.spend_on_text(len(value))
        level = [value] if isinstance(value, CONTAINERS) else []
        for _ in range(self.limits.depth):
            if not level:
                return value
            self.spend(sum(map(len, level)) + len(level))
            members = [item for holder in level for item in (holder.values() if isinstance(holder, dict) else holder)]
            self.spend_on_text(sum(len(item) for item in members if isinstance(item, str)))
            level = [item for item in members if isinstance(item, CONTAINERS)]
        raise LimitError(f"a value is nested over {self.limits.depth} deep ({variable('depth')})")
