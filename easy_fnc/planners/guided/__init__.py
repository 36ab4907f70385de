"""The planner for small models: easy_fnc writes the calls, and the model only chooses and fills in values."""

from easy_fnc.planners.guided.oracle import NoLogprobs
from easy_fnc.planners.guided.planner import GuidedPlanner

__all__ = ["GuidedPlanner", "NoLogprobs"]
