"""Let a model on your own machine call and chain your Python functions."""

from easy_fnc.agent import Agent
from easy_fnc.backends import ScriptedBackend
from easy_fnc.conversation import Listener, Turn
from easy_fnc.errors import (
    BackendError,
    ContextError,
    EasyFncError,
    LimitError,
    ParseError,
    PlanError,
    SetupError,
    TemplateError,
    ToolboxError,
)
from easy_fnc.limits import Limits
from easy_fnc.parsing import Reply, parse_reply
from easy_fnc.plan import Approval, Call, Run, Step, run_plan
from easy_fnc.toolbox import Toolbox, tool

__all__ = [
    "Agent",
    "Approval",
    "BackendError",
    "Call",
    "ContextError",
    "EasyFncError",
    "LimitError",
    "Limits",
    "Listener",
    "ParseError",
    "PlanError",
    "Reply",
    "Run",
    "ScriptedBackend",
    "SetupError",
    "Step",
    "TemplateError",
    "Toolbox",
    "ToolboxError",
    "Turn",
    "parse_reply",
    "run_plan",
    "tool",
]
