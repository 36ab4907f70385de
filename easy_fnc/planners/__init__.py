"""From a request to a plan, with a template and a backend."""

from easy_fnc.planners.base import Draft, Model, Situation
from easy_fnc.planners.planning import PLANNERS, Planning

__all__ = ["PLANNERS", "Draft", "Model", "Planning", "Situation"]
