"""Any server with OpenAI's chat API: llama-server, vLLM, LM Studio or a hosted model."""

import base64
import os
import re
from collections import defaultdict
from contextlib import closing
from typing import Any

import httpx

from easy_fnc.backends.base import Completion, Message, ModelInfo, OnText, Prompt
from easy_fnc.backends.http import ModelServer
from easy_fnc.errors import SetupError
from easy_fnc.files import read_secret
from easy_fnc.limits import Limits
from easy_fnc.values import to_json

_HOSTED = "https://api.openai.com/v1"
_ONLY_FOR_OLLAMA = ("repeat_penalty", "think", "num_ctx", "num_predict")


class OpenAIBackend:
    def __init__(self, model: str, base_url: str | None = None, *, limits: Limits | None = None) -> None:
        limits = limits or Limits.from_env()
        url, key = (base_url or os.environ.get("OPENAI_BASE_URL") or _HOSTED).rstrip("/"), read_secret("OPENAI_API_KEY")
        try:
            address = httpx.URL(url)
        except httpx.InvalidURL:
            address = httpx.URL()
        if address.scheme not in ("http", "https") or not address.host:
            raise SetupError(f"{url!r} is not a base URL. Write it as http://HOST:PORT/v1.")
        self._model, self._hosted = model, url == _HOSTED
        if self._hosted and not key:
            raise SetupError(f"openai:{model} needs OPENAI_API_KEY, or --base-url for a server of your own.")
        remedies = {
            0: "Start the server, or check the base URL.",
            401: "Check OPENAI_API_KEY.",
            404: "Check the model's name, and that the base URL ends in /v1.",
        }
        self._server = ModelServer("the model server", url, remedies, limits, key)
        self.info = ModelInfo(
            name=f"openai:{model}",
            context=128_000 if self._hosted else limits.context_tokens,
            schemas=True,
            logprobs=not self._hosted,  # OpenAI does not continue a started reply
            tools=True,
            vision=True,
            template="native",
            url=None if address.userinfo else url,
        )

    def generate(self, prompt: Prompt, on_text: OnText | None = None) -> Completion:
        completion, finished = Completion(), False
        calls: dict[int, dict[str, str]] = defaultdict(lambda: {"name": "", "arguments": ""})
        with closing(self._server.stream("chat/completions", self._request(prompt))) as events:
            for event in events:
                usage = event.get("usage") or {}
                completion.prompt_tokens = usage.get("prompt_tokens", completion.prompt_tokens)
                completion.generated_tokens = usage.get("completion_tokens", completion.generated_tokens)
                for choice in event.get("choices") or []:
                    piece = _absorb(choice, completion, calls)
                    if on_text and piece:
                        on_text(piece)
                    if reason := choice.get("finish_reason"):
                        finished, completion.cut = reason != "content_filter", reason == "length"
        if not finished:
            raise self._server.stopped_early()
        names = {_wire_name(tool["function"]["name"]): tool["function"]["name"] for tool in prompt.tools}
        completion.tool_calls = [call | {"name": names.get(call["name"], call["name"])} for call in calls.values()]
        completion.text = completion.text.removeprefix(prompt.prefill)  # llama-server repeats it
        return completion

    def _request(self, prompt: Prompt) -> dict[str, Any]:
        body: dict[str, Any] = {name: value for name, value in prompt.options.items() if name not in _ONLY_FOR_OLLAMA}
        body |= {
            "model": self._model,
            "messages": [_message(message) for message in prompt.with_prefill()],
            "stream": True,
            "stream_options": {"include_usage": True},
            "max_completion_tokens" if self._hosted else "max_tokens": prompt.max_tokens,
        }
        if self._hosted and not body.get("temperature"):
            body.pop("temperature", None)  # its reasoning models refuse any
        if prompt.options.get("think") is False and not self._hosted:
            body["chat_template_kwargs"] = {"enable_thinking": False}
        if prompt.prefill:
            body |= {"continue_final_message": True, "add_generation_prompt": False}
        if prompt.stop:
            body["stop"] = list(prompt.stop)
        if prompt.logprobs:
            body |= {"logprobs": True, "top_logprobs": 20}
        if prompt.schema:
            body["response_format"] = {"type": "json_schema", "json_schema": {"name": "reply", "schema": prompt.schema}}
        if prompt.tools:
            functions = (tool["function"] | {"name": _wire_name(tool["function"]["name"])} for tool in prompt.tools)
            body["tools"] = [{"type": "function", "function": function} for function in functions]
            body |= {"tool_choice": "required"} if prompt.require_tool else {}
        return body


def _absorb(choice: dict[str, Any], completion: Completion, calls: dict[int, dict[str, str]]) -> str:
    """Add one chunk to the completion, and give its text."""
    delta = choice.get("delta") or {}
    piece: str = delta.get("content") or delta.get("refusal") or ""
    completion.text += piece
    completion.thinking += delta.get("reasoning_content") or delta.get("reasoning") or ""
    for call in delta.get("tool_calls") or []:
        merged = calls[call.get("index", len(calls))]
        for key in merged:
            merged[key] += (call.get("function") or {}).get(key) or ""
    if not completion.first_tokens and (ranked := (choice.get("logprobs") or {}).get("content")):
        completion.first_tokens = {e["token"]: e["logprob"] for e in reversed(ranked[0].get("top_logprobs") or [])}
    return piece


def _wire_name(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]", "_", name)[-64:]


def _message(message: Message) -> dict[str, Any]:
    sent: dict[str, Any] = {key: message[key] for key in ("role", "content", "tool_call_id") if key in message}
    if images := message.get("images"):
        urls = (f"data:image/jpeg;base64,{base64.b64encode(image).decode()}" for image in images)
        pictures = [{"type": "image_url", "image_url": {"url": url}} for url in urls]
        sent["content"] = [*pictures, {"type": "text", "text": message["content"]}]
    for call in message.get("tool_calls", []):
        function = {"name": _wire_name(call["name"]), "arguments": to_json(call["arguments"])}
        sent.setdefault("tool_calls", []).append({"id": call["id"], "type": "function", "function": function})
    return sent
