"""A chat completion, whole or as chunks."""

import secrets
import time
from collections.abc import Iterator
from typing import Any

from easy_fnc.server.request import ChatRequest, Refusal

Json = dict[str, Any]


class ChatWriter:
    def __init__(self, request: ChatRequest, model: str) -> None:
        self._wants_usage = (request.stream_options or {}).get("include_usage")
        self._head = {
            "id": f"chatcmpl-{secrets.token_hex(12)}",
            "object": "chat.completion.chunk",
            "created": int(time.time()),
            "model": model,
        }

    def whole(self, completion: Json) -> Json:
        return completion

    def opening(self) -> Iterator[Json]:
        yield self._chunk({"role": "assistant"})

    def piece(self, text: str) -> Iterator[Json]:
        yield self._chunk({"content": text})

    def ending(self, completion: Json) -> Iterator[Json]:
        choice = completion["choices"][0]
        for index, call in enumerate(choice["message"].get("tool_calls", [])):
            yield self._chunk({"tool_calls": [{"index": index, **call}]})
        if call := choice["message"].get("function_call"):
            yield self._chunk({"function_call": call})
        yield self._chunk({}, choice["finish_reason"])
        if self._wants_usage:
            yield self._head | {"choices": [], "usage": completion["usage"]}

    def failure(self, refusal: Refusal) -> Iterator[Json]:
        yield refusal.body()

    def _chunk(self, delta: Json, finish_reason: str | None = None) -> Json:
        return self._head | {"choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]}
