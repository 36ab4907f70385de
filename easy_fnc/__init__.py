"""Let a model on your own machine call and chain your Python functions."""

from easy_fnc.agent import Agent
from easy_fnc.backends import Backend, Completion, Message, ModelInfo, Prompt, ScriptedBackend
from easy_fnc.errors import (
    BackendError,
    ContextError,
    EasyFncError,
    ExampleError,
    LimitError,
    OutputError,
    ParseError,
    PlanError,
    SetupError,
    StateError,
    TemplateError,
    ToolboxError,
)
from easy_fnc.limits import Limits
from easy_fnc.moved import keep_earlier_paths
from easy_fnc.parsing import Reply, parse_reply
from easy_fnc.plan import Approval, Call, Edit, Run, Step, run_plan
from easy_fnc.records.conversation import Conversation, Listener, Turn, Usage
from easy_fnc.records.history import Recorder
from easy_fnc.toolbox import Tool, Toolbox, tool
from easy_fnc.turns.events import Event, PlanEvent, StepEvent, TextEvent, TurnEvent

__all__ = [
    "Agent",
    "Approval",
    "Backend",
    "BackendError",
    "Call",
    "Completion",
    "ContextError",
    "Conversation",
    "EasyFncError",
    "Edit",
    "Event",
    "ExampleError",
    "LimitError",
    "Limits",
    "Listener",
    "Message",
    "ModelInfo",
    "OutputError",
    "ParseError",
    "PlanError",
    "PlanEvent",
    "Prompt",
    "Recorder",
    "Reply",
    "Run",
    "ScriptedBackend",
    "SetupError",
    "StateError",
    "Step",
    "StepEvent",
    "TemplateError",
    "TextEvent",
    "Tool",
    "Toolbox",
    "ToolboxError",
    "Turn",
    "TurnEvent",
    "Usage",
    "parse_reply",
    "run_plan",
    "tool",
]

keep_earlier_paths()
