"""The planner for small models. Code keeps a worksheet, and the model fills in one small part of it at a time."""

from easy_fnc.planners.guided.oracle import NoLogprobs
from easy_fnc.planners.guided.planner import GuidedPlanner

__all__ = ["GuidedPlanner", "NoLogprobs"]
