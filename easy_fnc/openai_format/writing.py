"""Calls and answers as OpenAI messages and responses."""

import secrets
import time
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from easy_fnc.errors import PlanError
from easy_fnc.json_data.values import to_json, to_text
from easy_fnc.parsing import Reply
from easy_fnc.plan import Call, Step
from easy_fnc.plan.entries import Computed
from easy_fnc.plan.references import Reference, substitute


def assistant_message(text: str, calls: Iterable[Call | Step] = (), at: datetime | None = None) -> dict[str, Any]:
    """The calls' arguments must be plain values. `at`, the turn's time, comes back to the server in their ids."""
    stamp = f"_t{int(at.timestamp()):x}" if at else ""
    functions = ({"name": call.name, "arguments": to_json(call.params)} for call in calls)
    written = [{"id": f"call_{secrets.token_hex(10)}{stamp}", "type": "function", "function": f} for f in functions]
    if not written:
        return {"role": "assistant", "content": text}
    return {"role": "assistant", "content": text or None, "tool_calls": written}


def response(
    message: dict[str, Any], model: str, tokens: tuple[int, int] = (0, 0), cut: bool = False
) -> dict[str, Any]:
    """`tokens` counts the prompt's and the reply's."""
    reason = next((key for key in ("tool_calls", "function_call") if key in message), "length" if cut else "stop")
    return {
        "id": f"chatcmpl-{secrets.token_hex(12)}",
        "object": "chat.completion",
        "created": int(time.time()),
        "model": model,
        "choices": [{"index": 0, "message": message, "finish_reason": reason}],
        "usage": {"prompt_tokens": tokens[0], "completion_tokens": tokens[1], "total_tokens": sum(tokens)},
    }


def to_openai_response(reply: Reply, model: str = "easy-fnc") -> dict[str, Any]:
    """A parsed reply as a `chat.completion`."""
    return response(assistant_message(reply.text, _plain_calls(reply)), model)


def to_zefiro_choice(reply: Reply) -> dict[str, Any]:
    """A parsed reply in the shape on Zefiro's model card, where `function_call` is a list."""
    message: dict[str, Any] = {"role": "assistant", "content": reply.text, "function_call": None}
    if calls := _plain_calls(reply):
        arguments = (",".join(f"{k}={to_json(to_text(v))}" for k, v in call.params.items()) for call in calls)
        message["content"] = ", ".join(f"{call.name}({text})" for call, text in zip(calls, arguments, strict=True))
        message["function_call"] = [{"name": call.name, "arguments": call.params} for call in calls]
    return {"index": 0, "message": message, "finish_reason": "stop"}


def _plain_calls(reply: Reply) -> list[Call]:
    if any(isinstance(call, Computed) for call in reply.calls):
        raise PlanError(["This format cannot hold a condition or a loop. Run the plan, or use `easy-fnc serve`."])
    outputs = {call.output for call in reply.calls if call.output}

    def keep(reference: Reference) -> str:
        if reference.name in outputs:
            raise PlanError([f"This format cannot hold {reference}. Run the plan, or use `easy-fnc serve`."])
        return str(reference)

    return [Call(call.name, substitute(call.params, outputs, keep)) for call in reply.calls]
