"""Finding the cheapest plan, by writing it again with one choice changed at a time."""

import heapq
import math
from collections.abc import Callable, Container, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeVar

from easy_fnc.planners.guided.oracle import NotRemembered, Oracle

T = TypeVar("T")

_MARGIN = 0.5  # a fork that cannot gain this much is not worth a request
_LEAST_DETOUR = 16  # effort for second thoughts; a long plan gets half of what its first draft took
_SLACK = 2.0
_MOST_ATTEMPTS = 300


class DeadEnd(Exception):
    """This attempt cannot be finished, or cannot beat the best one."""


@dataclass(order=True)
class _Fork:
    priority: float
    regret: float  # how much dearer its choices were than the cheapest on offer
    cost: float
    choices: tuple[int, ...]
    ends: bool = False  # its last choice ends the plan


@dataclass
class Attempt:
    """Repeats the choices that it was given, then takes the cheapest option each time."""

    start: _Fork
    bound: float
    cost: float = 0.0
    ceiling: float = math.inf  # past this, an ending that was passed over is plainly better
    made: list[int] = field(default_factory=list)
    forks: list[_Fork] = field(default_factory=list)

    def choose(self, costs: Mapping[T, float], endings: Container[T] = ()) -> T:
        ranked = sorted((option for option in costs if costs[option] < math.inf), key=costs.__getitem__)
        if not ranked:
            raise DeadEnd
        if len(self.made) < len(self.start.choices):
            self.made.append(self.start.choices[len(self.made)])
        else:
            for rank, option in enumerate(ranked[1:], 1):
                regret = self.start.regret + costs[option] - costs[ranked[0]]
                cost = self.cost + costs[option]
                self.forks.append(_Fork(regret + cost, regret, cost, (*self.made, rank), option in endings))
                if option in endings:
                    self.ceiling = min(self.ceiling, cost + _SLACK)
            self.made.append(0)
        self.charge(costs[ranked[self.made[-1]]])
        return ranked[self.made[-1]]

    def charge(self, cost: float) -> None:
        self.cost += cost
        if self.cost >= min(self.bound, self.ceiling):
            raise DeadEnd


def cheapest(write: Callable[[Attempt], T], oracle: Oracle) -> T | None:
    """`write` makes its choices through the attempt. Once the budget is spent, only what is remembered is used."""
    forks, best, bound, budget = [_Fork(0, 0, 0, ())], None, math.inf, math.inf
    for _ in range(_MOST_ATTEMPTS):
        while forks and forks[0].cost >= bound - _MARGIN:
            heapq.heappop(forks)
        if not forks:
            break
        if best is None and (endings := [fork for fork in forks if fork.ends]):
            # Any whole plan bounds the search, so the last place at which the draft could have ended comes first.
            attempt = Attempt(max(endings, key=lambda fork: len(fork.choices)), bound)
            attempt.start.ends = False
        else:
            attempt = Attempt(heapq.heappop(forks), bound)
        with suppress(DeadEnd, NotRemembered):
            best, bound = write(attempt), attempt.cost
        budget = min(budget, oracle.effort + max(_LEAST_DETOUR, oracle.effort / 2))
        oracle.closed = best is not None and oracle.effort >= budget
        for fork in attempt.forks:
            heapq.heappush(forks, fork)
    return best
