"""Calls, references, the check and the interpreter. Nothing here knows about models."""

from easy_fnc.plan.calls import Approval, Call, Edit, Run, Step
from easy_fnc.plan.interpreter import Interpreter
from easy_fnc.plan.runner import Approve, Runner, run_plan

__all__ = ["Approval", "Approve", "Call", "Edit", "Interpreter", "Run", "Runner", "Step", "run_plan"]
