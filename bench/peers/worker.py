"""Runs one peer framework, in the peers' own environment: a task in on each line, an outcome out.

Usage: worker.py PEER OLLAMA_URL MODEL
"""

import functools
import inspect
import json
import os
import runpy
import sys
import time
import typing
from collections.abc import Callable
from datetime import datetime
from typing import Any

import typing_extensions
from pydantic import validate_call
from pydantic_core import to_json

# pydantic refuses typing.TypedDict below Python 3.12, which would stop a peer before it starts.
typing.TypedDict = typing_extensions.TypedDict  # type: ignore[assignment]

ROUNDS = 5
REPLY_TOKENS = 256
SYSTEM = "Use the tools when they help. When you have what you need, answer the user briefly in plain words."
# A small model calls the imaginary tools of any example, and smolagents' own prompt has 2,500 tokens of them.
CODE_SYSTEM = """You solve the user's task by writing Python that calls these functions, which already exist:
{% for tool in tools.values() %}
{{ tool.to_code_prompt() }}
{% endfor %}
Do not define functions, import anything or make up ids. Keep each result in a variable and pass it on.
Always reply in this form:
Thought: which functions to call, in order.
```python
first = ...
second = ...
final_answer(second)
```
If no function is needed, just call final_answer with your answer."""

Function = Callable[..., Any]
Ask = Callable[[str], tuple[str, int]]  # a request -> the answer and the tokens generated


def ollama_loop(functions: list[Function], url: str, model: str) -> Ask:
    import ollama

    client, by_name = ollama.Client(url, trust_env=False), {f.__name__: f for f in functions}
    messages: list[Any] = [{"role": "system", "content": SYSTEM}]

    def ask(request: str) -> tuple[str, int]:
        messages.append({"role": "user", "content": request})
        tokens = 0
        for _ in range(ROUNDS):
            reply = client.chat(model, messages, tools=functions, options={"num_predict": REPLY_TOKENS})
            tokens += reply.eval_count or 0
            messages.append(reply.message)
            if not reply.message.tool_calls:
                return reply.message.content or "", tokens
            for call in reply.message.tool_calls:
                try:
                    result = by_name[call.function.name](**call.function.arguments)
                except Exception as error:
                    result = f"{type(error).__name__}: {error}"
                messages.append({"role": "tool", "tool_name": call.function.name, "content": str(result)})
        raise RuntimeError(f"still calling after {ROUNDS} rounds")

    return ask


def pydantic_ai(functions: list[Function], url: str, model: str) -> Ask:
    from pydantic_ai import Agent, ModelRetry, UsageLimits
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.ollama import OllamaProvider

    def retrying(function: Function) -> Function:
        @functools.wraps(function)
        def call(*args: Any, **kwargs: Any) -> Any:
            try:
                return function(*args, **kwargs)
            except Exception as error:
                raise ModelRetry(f"{type(error).__name__}: {error}") from error

        return call

    agent = Agent(
        OpenAIChatModel(model, provider=OllamaProvider(base_url=f"{url}/v1")),
        instructions=SYSTEM,
        tools=[retrying(function) for function in functions],
        retries=3,
        model_settings={"temperature": 0, "extra_body": {"max_tokens": REPLY_TOKENS}},
    )
    history: list[Any] = []

    def ask(request: str) -> tuple[str, int]:
        result = agent.run_sync(request, message_history=history, usage_limits=UsageLimits(request_limit=ROUNDS))
        history[:] = result.all_messages()
        return result.output, sum(m.usage.output_tokens for m in result.new_messages() if m.kind == "response")

    return ask


def smolagents(functions: list[Function], url: str, model: str) -> Ask:
    from pydantic import TypeAdapter
    from smolagents import CodeAgent, OpenAIServerModel, tool

    for function in functions:  # it refuses a function whose docstring does not list every argument
        summary = function.__doc__ or function.__name__
        hints = typing.get_type_hints(function)  # and one without types
        function.__annotations__ = dict.fromkeys([*inspect.signature(function).parameters, "return"], Any) | hints
        names = "".join(f"\n    {name}: {name.replace('_', ' ')}" for name in inspect.signature(function).parameters)
        function.__doc__ = f"{summary}\n\nArgs:{names}" if names else summary
    served = OpenAIServerModel(model, api_base=f"{url}/v1", api_key="none", temperature=0, max_tokens=REPLY_TOKENS)
    tools = [tool(function) for function in functions]
    for function, wrapped in zip(functions, tools, strict=True):  # it shows a result's fields only when given them
        if typing_extensions.is_typeddict(returned := typing.get_type_hints(function).get("return")):
            fields = TypeAdapter(returned).json_schema()["properties"]
            wrapped.output_schema = {"properties": {name: field.get("type") for name, field in fields.items()}}
    # After its last step it asks once more, for the answer. SmolLM3's replies lacked the usual <code> tag.
    agent = CodeAgent(tools, served, max_steps=ROUNDS - 1, verbosity_level=-1, code_block_tags="markdown")
    agent.prompt_templates["system_prompt"] = CODE_SYSTEM

    def ask(request: str) -> tuple[str, int]:
        before = agent.monitor.total_output_token_count
        return str(agent.run(request, reset=False)), agent.monitor.total_output_token_count - before

    return ask


PEERS = {"ollama": ollama_loop, "pydantic-ai": pydantic_ai, "smolagents": smolagents}


def recorded(function: Function, calls: list[dict[str, Any]]) -> Function:
    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        result = function(*args, **kwargs)
        calls.append({"name": function.__name__, "params": inspect.signature(function).bind(*args, **kwargs).arguments})
        return result

    return call


def attempt(task: dict[str, Any], peer: str, url: str, model: str) -> dict[str, Any]:
    calls: list[dict[str, Any]] = []
    members = runpy.run_path(task["toolbox"], run_name="toolbox").values()
    own = [f for f in members if inspect.isfunction(f) and f.__module__ == "toolbox" and not f.__name__.startswith("_")]
    functions = [validate_call(recorded(f, calls)) for f in own]  # so that every peer's dates and enums are converted
    ask = PEERS[peer](functions, url, model)
    requests = [*task["before"], task["request"]]
    if task["now"]:
        requests[0] = f"It is now {datetime.fromisoformat(task['now']):%A %Y-%m-%d %H:%M}.\n{requests[0]}"
    for request in requests:
        calls.clear()
        outcome: dict[str, Any] = {"calls": calls}
        started = time.perf_counter()
        try:
            outcome["answer"], outcome["tokens"] = ask(request)
        except Exception as error:
            outcome["error"] = f"{type(error).__name__}: {error}"[:300]
        outcome["seconds"] = time.perf_counter() - started
    return outcome


if __name__ == "__main__":
    with os.fdopen(os.dup(1), "w") as outcomes:
        os.dup2(2, 1)  # whatever a peer prints stays out of the outcomes
        for line in sys.stdin:
            print(to_json(attempt(json.loads(line), *sys.argv[1:]), fallback=str).decode(), file=outcomes, flush=True)
