"""OpenAI's Responses API, as another spelling of a chat request and of its reply."""

import secrets
import time
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

from easy_fnc.json_data.values import to_json
from easy_fnc.server.request import ChatRequest, Refusal, validated

Json = dict[str, Any]


class ResponsesRequest(BaseModel):
    input: str | list[Json]
    instructions: str | None = None
    tools: list[Json] | None = None
    tool_choice: str | Json | None = None
    parallel_tool_calls: bool | None = None
    stream: bool | None = None
    max_output_tokens: int | None = None
    temperature: float | None = None
    top_p: float | None = None
    text: Json | None = None
    previous_response_id: str | None = None
    conversation: Any = None

    @property
    def functions(self) -> dict[str, tuple[str, Json]]:
        """Each tool with its namespace, if it is in one, by the name that the model knows it under."""
        found = {}
        for at, tool in enumerate(self.tools or []):
            space = str(tool.get("name")) if tool.get("type") == "namespace" else ""
            for inner in tool["tools"] if space and isinstance(tool.get("tools"), list) else [tool]:
                member = inner if isinstance(inner, dict) else {}
                if (name := _in_namespace(space, member.get("name", at))) in found:
                    raise Refusal(f"Two tools are named {name!r}. Rename one.", param="tools")
                found[name] = space, member
        return found

    def as_chat(self) -> ChatRequest:
        if self.previous_response_id or self.conversation:
            param = "conversation" if self.conversation else "previous_response_id"
            raise Refusal(
                f"This server stores no responses. Send the whole history as input, without {param}.", param=param
            )
        functions = [tool | {"name": name} if "name" in tool else tool for name, (_, tool) in self.functions.items()]
        if other := next((tool for tool in functions if tool.get("type") != "function"), None):
            raise Refusal(f"Tools of the type {other.get('type')!r} are not supported. Send functions.", param="tools")
        wanted = (self.text or {}).get("format")
        same = self.model_dump(include={"tool_choice", "parallel_tool_calls", "stream", "temperature", "top_p"})
        respelt = {
            "tools": functions or None,
            "messages": self._messages(),
            "max_tokens": self.max_output_tokens,
            "response_format": {"type": wanted.get("type"), "json_schema": wanted}
            if isinstance(wanted, dict)
            else None,
        }
        return validated(ChatRequest, to_json(same | respelt).encode())

    def _messages(self) -> list[Json]:
        messages: list[Json] = [{"role": "system", "content": self.instructions}] if self.instructions else []
        for item in [{"role": "user", "content": self.input}] if isinstance(self.input, str) else self.input:
            kind = item.get("type", "message")
            if kind == "function_call":
                if not messages or "tool_calls" not in messages[-1]:
                    messages.append({"role": "assistant", "tool_calls": []})
                named = {"name": _in_namespace(item["namespace"], item.get("name"))} if item.get("namespace") else {}
                messages[-1]["tool_calls"].append({"id": item.get("call_id"), "function": item | named})
            elif kind == "function_call_output":
                messages.append({"role": "tool", "tool_call_id": item.get("call_id"), "content": item.get("output")})
            elif kind == "message":
                messages.append({"role": item.get("role"), "content": item.get("content")})
            elif kind != "reasoning":
                raise Refusal(f"Input of the type {kind!r} is not supported. Send messages and calls.", param="input")
        return messages


class ResponseWriter:
    """One response, whole or as events."""

    def __init__(self, request: ResponsesRequest, model: str) -> None:
        self._message_id, self._sent, self._text = f"msg_{secrets.token_hex(12)}", 0, ""
        self._functions = request.functions
        self._head = {
            "id": f"resp_{secrets.token_hex(12)}",
            "object": "response",
            "created_at": int(time.time()),
            "model": model,
            "status": "in_progress",
            "output": [],
            "tools": request.tools or [],
            "tool_choice": request.tool_choice or "auto",
            "parallel_tool_calls": request.parallel_tool_calls is not False,
        }

    def whole(self, completion: Json) -> Json:
        choice, usage = completion["choices"][0], completion["usage"]
        output = [self._message(text)] if (text := self._text or choice["message"]["content"]) else []
        for call in choice["message"].get("tool_calls", []):
            ids = {"id": call["id"].replace("call_", "fc_"), "call_id": call["id"]}
            space, tool = self._functions.get(call["function"]["name"], ("", {}))
            ids |= {**call["function"], **({"namespace": space, "name": tool["name"]} if space else {})}
            output.append({"type": "function_call", **ids, "status": "completed"})
        is_cut = choice["finish_reason"] == "length"
        return self._head | {
            "status": "incomplete" if is_cut else "completed",
            "incomplete_details": {"reason": "max_output_tokens"} if is_cut else None,
            "output": output,
            "usage": {
                "input_tokens": usage["prompt_tokens"],
                "output_tokens": usage["completion_tokens"],
                "total_tokens": usage["total_tokens"],
                "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
                "output_tokens_details": {"reasoning_tokens": 0},
            },
        }

    def opening(self) -> Iterator[Json]:
        yield self._event("created", response=self._head)
        yield self._event("in_progress", response=self._head)

    def piece(self, text: str) -> Iterator[Json]:
        if text and not self._text:
            yield self._event(
                "output_item.added", output_index=0, item=self._message("") | {"status": "in_progress", "content": []}
            )
            yield self._in_message("content_part.added", part=_part(""))
        if text:
            self._text += text
            yield self._in_message("output_text.delta", delta=text, logprobs=[])

    def ending(self, completion: Json) -> Iterator[Json]:
        yield from self.piece("" if self._text else completion["choices"][0]["message"]["content"] or "")
        response = self.whole(completion)
        for index, item in enumerate(response["output"]):
            if item["type"] == "message":
                yield self._in_message("output_text.done", text=self._text, logprobs=[])
                yield self._in_message("content_part.done", part=_part(self._text))
            else:
                place = {"item_id": item["id"], "output_index": index}
                yield self._event(
                    "output_item.added", output_index=index, item=item | {"arguments": "", "status": "in_progress"}
                )
                yield self._event("function_call_arguments.delta", **place, delta=item["arguments"])
                yield self._event(
                    "function_call_arguments.done", **place, name=item["name"], arguments=item["arguments"]
                )
            yield self._event("output_item.done", output_index=index, item=item)
        yield self._event(response["status"], response=response)

    def failure(self, refusal: Refusal) -> Iterator[Json]:
        error = {"code": "server_error", "message": str(refusal)}
        yield self._event("failed", response=self._head | {"status": "failed", "error": error})

    def _message(self, text: str) -> Json:
        return {
            "type": "message",
            "id": self._message_id,
            "role": "assistant",
            "status": "completed",
            "content": [_part(text)],
        }

    def _in_message(self, kind: str, **facts: Any) -> Json:
        return self._event(kind, item_id=self._message_id, output_index=0, content_index=0, **facts)

    def _event(self, kind: str, **facts: Any) -> Json:
        self._sent += 1
        return {"type": f"response.{kind}", "sequence_number": self._sent - 1, **facts}


def _in_namespace(space: str, name: Any) -> str:
    return f"{space}__{name}" if space else str(name)


def _part(text: str) -> Json:
    return {"type": "output_text", "text": text, "annotations": []}
