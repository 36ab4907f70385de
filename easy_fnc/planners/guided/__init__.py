"""The planner for small models: choose, look, write. It only proposes; the review protects the user."""

from easy_fnc.planners.guided.oracle import NoLogprobs
from easy_fnc.planners.guided.planner import GuidedPlanner

__all__ = ["GuidedPlanner", "NoLogprobs"]
