"""The part of Python that a plan may compute with. It is walked here, and never given to `eval`."""

from easy_fnc.plan.expressions.budget import Budget
from easy_fnc.plan.expressions.functions import FUNCTIONS
from easy_fnc.plan.expressions.operations import items_of
from easy_fnc.plan.expressions.spelt import is_true
from easy_fnc.plan.expressions.walker import Expression, Unsupported, expression

__all__ = ["FUNCTIONS", "Budget", "Expression", "Unsupported", "expression", "is_true", "items_of"]
