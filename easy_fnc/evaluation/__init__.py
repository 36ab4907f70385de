"""Scoring a model on tasks."""

from easy_fnc.evaluation.attempts import AgentAttempts, Progress, Result, evaluate
from easy_fnc.evaluation.scoring import Outcome, Verdict, score
from easy_fnc.evaluation.tasks import Task, load_tasks

__all__ = ["AgentAttempts", "Outcome", "Progress", "Result", "Task", "Verdict", "evaluate", "load_tasks", "score"]
