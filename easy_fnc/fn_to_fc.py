"""OpenAI-style function calling from plain functions, under the names of llmcam's "Fn to FC" module."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from easy_fnc.agent import Agent
from easy_fnc.backends import Backend
from easy_fnc.errors import EasyFncError, ToolboxError
from easy_fnc.json_data.schemas import Schema, branches
from easy_fnc.json_data.values import to_json
from easy_fnc.openai_format import as_dict, assistant_message, read_messages
from easy_fnc.parsing.shapes import decode_arguments
from easy_fnc.plan import Approve, Call, Step, run_plan
from easy_fnc.plan.calls import EXPRESSION
from easy_fnc.plan.references import escape
from easy_fnc.toolbox import Toolbox
from easy_fnc.toolbox.annotations import adapter_for, schema_of
from easy_fnc.toolbox.descriptions import inline_comments
from easy_fnc.toolbox.from_function import tool_from_function

Tools = Iterable[Mapping[str, Any]]

_NULL = {"type": "null", "description": "A default value will be automatically used."}
_registered: dict[tuple[str, str], Callable[..., Any]] = {}


class ToolSchema(dict[str, Any]):
    """A schema that knows its function, so that it can also stand in a TOOLS list."""

    function: Callable[..., Any]


def extract_parameter_comments(func: Callable[..., Any]) -> dict[str, str]:
    """The comment beside each parameter that has one."""
    return {name: text for name, text in inline_comments(func).items() if name in inspect.signature(func).parameters}


def param_converter(param_type: Any, description: str) -> Schema:
    """The schema of one parameter."""
    return _described(schema_of(adapter_for(param_type)), description)


def _described(schema: Schema, description: str) -> Schema:
    schema = {key: value for key, value in schema.items() if key not in ("default", "description")}
    options = branches(schema)
    if len(options) == 1 or {"type": "null"} not in options:
        return schema | {"description": description}
    return {"anyOf": [*(o | {"description": description} for o in options if o != {"type": "null"}), dict(_NULL)]}


def tool_schema(func: Callable[..., Any], service_name: str | None = None) -> ToolSchema:
    """Describe a function as an OpenAI tool, and register it so that it can be run."""
    tool = tool_from_function(func)
    module = getattr(getattr(func, "func", func), "__module__", None) or "__main__"
    properties = {name: _described(schema, schema.get("description", "")) for name, schema in tool.properties.items()}
    described = {
        "name": tool.name,
        "description": tool.description,
        "parameters": {"type": "object", "properties": properties, "required": list(tool.required)},
        "metadata": {"module": module, "service": service_name or module},
    }
    schema = ToolSchema(type="function", function=described)
    schema.function = _registered[module, tool.name] = func
    return schema


def fn_name(call: Any) -> str:
    return str(_function(call)["name"])


def fn_args(call: Any) -> dict[str, Any]:
    return decode_arguments(_function(call).get("arguments"), fn_name(call))


def fn_metadata(tool: Any) -> dict[str, Any]:
    return dict(_function(tool).get("metadata") or {})


def _function(entry: Any) -> dict[str, Any]:
    function = as_dict(as_dict(entry).get("function") or entry)
    if "name" not in function:
        raise ToolboxError(f"A call or a tool needs a function with a name: {to_json(function)[:120]}")
    return function


def _toolbox(tools: Tools) -> Toolbox:
    """Nothing is ever imported because a schema names it."""
    functions = []
    for tool in tools:
        key = (fn_metadata(tool).get("module", ""), fn_name(tool))
        if not (function := tool.function if isinstance(tool, ToolSchema) else _registered.get(key)):
            raise ToolboxError(f"{key[1]} is not registered, so it cannot run. Make its schema with tool_schema.")
        functions.append(function)
    return Toolbox(functions)


def fn_exec(call: Any, tools: Tools, *, approve: Approve | None = None) -> Any:
    """Check and run one call, and give its result. A call that fails raises an EasyFncError."""
    name = fn_name(call)
    offered = _toolbox(tool for tool in tools if fn_name(tool) == name)
    if not offered:
        raise ToolboxError(f"{name!r} is not among the tools that were offered, so it cannot run.")
    step = run_plan([Call(name, escape(fn_args(call)))], offered, approve=approve).steps[0]
    if not step.ok and step.result is None:  # an error that the function returns is its result
        raise EasyFncError(f"{name} did not finish: {step.error}")
    return step.result


def fn_result_content(call: Any, tools: Tools, *, approve: Approve | None = None) -> str:
    """Run a call, and give the content of its "tool" message: the arguments, and the result under its name."""
    return to_json(fn_args(call) | {fn_name(call): fn_exec(call, tools, approve=approve)})


def form_msg(role: str, content: str | None, tool_call_id: str | None = None) -> dict[str, Any]:
    return {"role": role, "content": content} | ({} if tool_call_id is None else {"tool_call_id": tool_call_id})


def form_msgs(pairs: Iterable[tuple[str, str]]) -> list[dict[str, Any]]:
    return [form_msg(*pair) for pair in pairs]


def print_msgs(messages: Iterable[Any]) -> None:
    from easy_fnc.terminal import Screen, call_text

    screen = Screen()
    for message in map(as_dict, messages):
        screen.say(f"{str(message['role']).capitalize()}:", "bold")
        if message.get("content"):
            screen.say(message["content"])
        for call in message.get("tool_calls") or []:
            screen.say(call_text(fn_name(call), fn_args(call)), "cyan")


def complete(
    messages: list[Any], tools: Tools | None = None, model: str | Backend | None = None, **options: Any
) -> tuple[str, str]:
    """Run calls until there is an answer, and append them and the answer to `messages`. `options` are Agent's."""
    dialogue = read_messages(messages)
    agent = Agent(_toolbox(tools or []), model, instructions=dialogue.instructions, **options)
    agent.conversation, turn, known = dialogue.conversation, dialogue.turn, len(dialogue.turn.steps)
    try:
        agent.finish(turn)
    finally:  # what ran before an error is kept too
        for step in turn.steps[known:]:
            messages += _step_messages(step)
    messages.append(assistant_message(turn.answer))
    return "assistant", turn.answer


def _step_messages(step: Step) -> list[dict[str, Any]]:
    if step.status in ("skipped", "reused") or step.name == EXPRESSION:
        return []
    calling = assistant_message("", [step])
    content = step.params | {step.name: step.result} if step.ok else {"error": step.error}
    return [calling, form_msg("tool", to_json(content), calling["tool_calls"][0]["id"])]
