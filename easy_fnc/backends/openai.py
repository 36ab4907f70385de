"""Any server with OpenAI's chat API: llama-server, vLLM, LM Studio or a hosted model."""

import base64
import os
import re
from contextlib import closing
from dataclasses import replace
from typing import Any

import httpx

from easy_fnc.backends.base import SMALL_BILLIONS, Completion, Continuation, Message, ModelInfo, OnText, Prompt
from easy_fnc.backends.http import FieldRefused, ModelServer
from easy_fnc.backends.quirks import profile_of
from easy_fnc.backends.schema_limits import is_strict
from easy_fnc.backends.streamed_calls import StreamedCalls
from easy_fnc.common.files import read_secret
from easy_fnc.errors import BackendError, ContextError, SetupError
from easy_fnc.json_data.images import image_format
from easy_fnc.json_data.values import to_json
from easy_fnc.limits import Limits

_HOSTED = "https://api.openai.com/v1"
_ONLY_FOR_OLLAMA = ("repeat_penalty", "think", "num_ctx", "num_predict", "num_thread", "num_gpu", "keep_alive")
# Reasoning models refuse these. The model decides and not the host, so it is learnt from the first refusal.
_DISPENSABLE = frozenset({
    "max_tokens", "temperature", "top_p", "presence_penalty", "frequency_penalty", "repetition_penalty", "stop", "seed",
    "logprobs", "top_logprobs", "stream_options", "continue_final_message", "add_generation_prompt",
    "chat_template_kwargs",
})  # fmt: skip
_LEAST_REPLY = 128  # tokens
_WINDOW_AND_PROMPT = re.compile(r"length is (\d+) tokens.*?(\d+) (?:in the messages|input tokens)")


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
        self.host = self._server.host
        self._refused = {"max_tokens"} if self._hosted else set()
        self._profile = profile_of(model, {} if self._hosted else self._server.glance("models"))
        self.info = ModelInfo(
            name=f"openai:{model}",
            context=128_000 if self._hosted else self._profile.context_under(limits),
            billions=self._profile.billions,
            schemas=True,
            logprobs=not self._hosted,  # OpenAI does not continue a started reply
            tools=True,
            vision=True,
            url=None if address.userinfo else url,
        )
        self.info = replace(self.info, template="" if (self.info.billions or 99) < SMALL_BILLIONS else "native")

    def close(self) -> None:
        self._server.close()

    def generate(self, prompt: Prompt, on_text: OnText | None = None) -> Completion:
        while True:
            body = self._request(prompt)
            try:
                return self._generate(prompt, body, on_text)
            except FieldRefused as refusal:
                if refusal.field not in _DISPENSABLE & body.keys():
                    raise
                self._refused.add(refusal.field)
            except ContextError as error:
                # vLLM counts the longest reply against the window, so one that fits is asked for.
                sizes = _WINDOW_AND_PROMPT.search(str(error))
                if not sizes or not _LEAST_REPLY <= (room := int(sizes[1]) - int(sizes[2])) < prompt.max_tokens:
                    raise
                prompt = replace(prompt, max_tokens=room)
            except BackendError as error:
                if not (self.info.vision and self._is_blind(prompt, error)):
                    raise
                self.info = replace(self.info, vision=False)
                prompt = replace(prompt, messages=[{**message, "images": []} for message in prompt.messages])

    @staticmethod
    def _is_blind(prompt: Prompt, error: BackendError) -> bool:
        """No server says beforehand whether its model sees. Results can do without their images."""
        has_results = len(prompt.messages) > 2 and any(message.get("images") for message in prompt.messages)
        return has_results and bool(re.search(r"(?i)image|multimodal|vision", str(error)))

    def _generate(self, prompt: Prompt, body: dict[str, Any], on_text: OnText | None) -> Completion:
        completion, calls, ending = Completion(), StreamedCalls(), ""
        continuation = Continuation(prompt.prefill, on_text)
        with closing(self._server.stream("chat/completions", body)) as events:
            for event in events:
                with self._server.expecting_its_format():
                    ending = _absorb(event, completion, calls) or ending
                    for choice in event.get("choices") or []:
                        continuation.weigh(completion, (choice.get("logprobs") or {}).get("content") or [])
                continuation.hear(completion.text, completion.forks)
        if ending in ("", "content_filter"):
            raise self._server.stopped_early()
        completion.cut = ending == "length"
        names = {_wire_name(tool["function"]["name"]): tool["function"]["name"] for tool in prompt.tools}
        completion.tool_calls = [call | {"name": names.get(call["name"], call["name"])} for call in calls.whole()]
        completion.text, completion.call_ids = completion.text.removeprefix(prompt.prefill), calls.ids()
        return completion

    def _request(self, prompt: Prompt) -> dict[str, Any]:
        body: dict[str, Any] = {name: value for name, value in prompt.options.items() if name not in _ONLY_FOR_OLLAMA}
        body = self._profile.options | body
        body |= {
            "model": self._model,
            "messages": [_message(message) for message in prompt.in_turns()],
            "stream": True,
            "stream_options": {"include_usage": True},
            "max_completion_tokens" if "max_tokens" in self._refused else "max_tokens": prompt.max_tokens,
        }
        if (prompt.prefill or prompt.options.get("think") is False) and not self._hosted:
            body["chat_template_kwargs"] = {"enable_thinking": False} | body.get("chat_template_kwargs", {})
        if prompt.prefill:
            body |= {"continue_final_message": True, "add_generation_prompt": False}
        if prompt.stop:
            body["stop"] = list(prompt.stop)
        if prompt.logprobs:
            body |= {"logprobs": True, "top_logprobs": 20}
        if prompt.schema:
            body["response_format"] = {"type": "json_schema", "json_schema": {"name": "reply", "schema": prompt.schema}}
            body["response_format"]["json_schema"] |= {"strict": True} if is_strict(prompt.schema) else {}
        if prompt.tools:
            functions = (tool["function"] | {"name": _wire_name(tool["function"]["name"])} for tool in prompt.tools)
            body["tools"] = [{"type": "function", "function": _strict(function)} for function in functions]
            body |= {"tool_choice": "required"} if prompt.require_tool else {}
        return {name: value for name, value in body.items() if name not in self._refused}


def _strict(function: dict[str, Any]) -> dict[str, Any]:
    """A function that takes only its listed arguments, all of them required, can be held to them."""
    closed = {"additionalProperties": False} | function.get("parameters", {})
    return function | {"parameters": closed, "strict": True} if is_strict(closed) else function


def _absorb(event: dict[str, Any], completion: Completion, calls: StreamedCalls) -> str:
    """Add one chunk to the completion, and give the reason for its end, if it holds that."""
    usage, ending = event.get("usage") or {}, ""
    completion.prompt_tokens = usage.get("prompt_tokens") or completion.prompt_tokens
    completion.generated_tokens = usage.get("completion_tokens") or completion.generated_tokens
    for choice in event.get("choices") or []:
        delta = choice.get("delta") or choice.get("message") or {}
        content = delta.get("content") or delta.get("refusal") or ""
        completion.text += _text_of(content)
        completion.thinking += (
            "".join(_text_of(p.get("thinking")) for p in content) if isinstance(content, list) else ""
        )
        completion.thinking += delta.get("reasoning_content") or delta.get("reasoning") or ""
        for call in delta.get("tool_calls") or []:
            calls.add(call)
        ending = choice.get("finish_reason") or ending
    return ending


def _text_of(content: Any) -> str:
    """It may come as a list of parts."""
    return "".join(part.get("text") or "" for part in content) if isinstance(content, list) else content or ""


def _wire_name(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]", "_", name)[-64:]


def _message(message: Message) -> dict[str, Any]:
    sent: dict[str, Any] = {key: value for key, value in message.items() if key in ("role", "content", "tool_call_id")}
    if reasoning := message.get("reasoning"):
        sent["reasoning_content"] = reasoning
    if images := message.get("images"):
        urls = (
            f"data:image/{image_format(image) or 'jpeg'};base64,{base64.b64encode(image).decode()}" for image in images
        )
        pictures = [{"type": "image_url", "image_url": {"url": url}} for url in urls]
        sent["content"] = [*pictures, {"type": "text", "text": message["content"]}]
    for call in message.get("tool_calls", []):
        function = {"name": _wire_name(call["name"]), "arguments": to_json(call["arguments"])}
        sent.setdefault("tool_calls", []).append({"id": call["id"], "type": "function", "function": function})
    return sent
