"""What stays the same for every attempt at one request."""

import math
from dataclasses import dataclass, field

from easy_fnc.planners.guided.evidence import Evidence
from easy_fnc.planners.guided.expressions import Node
from easy_fnc.planners.guided.oracle import Oracle
from easy_fnc.toolbox import Tool


@dataclass
class Brief:
    oracle: Oracle
    evidence: Evidence
    goals: list[Tool]
    opening: str
    separator: str
    topic_probe: str  # the starts of sentences that the model ends with what the user wants
    action_probe: str
    chat: str | None  # the name that stands for no call; None if a call is required
    finished: list[Node] = field(default_factory=list)  # earlier calls, whose results are at hand
    failed: set[str] = field(default_factory=set)  # calls not to try again
    most_statements: int = 1_000
    best_opening: float = math.inf  # the cheapest first statement of a longer plan, so far
