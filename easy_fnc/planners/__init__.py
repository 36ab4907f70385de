"""From a request to a plan, with a template and a backend."""

from easy_fnc.planners.base import Draft, Model, Prompter, Situation, TurnContext
from easy_fnc.planners.planning import PLANNERS, Planning, PlanSupervisor

__all__ = ["PLANNERS", "Draft", "Model", "PlanSupervisor", "Planning", "Prompter", "Situation", "TurnContext"]
