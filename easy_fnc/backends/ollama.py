"""Ollama's own API, over plain HTTP because its Python client cannot switch off silent truncation."""

import base64
from contextlib import closing
from typing import Any

from easy_fnc.backends.base import Completion, Message, ModelInfo, OnText, Prompt
from easy_fnc.backends.http import ModelServer
from easy_fnc.limits import Limits


class OllamaBackend:
    def __init__(self, model: str, url: str = "http://127.0.0.1:11434", *, limits: Limits | None = None) -> None:
        limits = limits or Limits.from_env()
        remedies = {0: "Start Ollama, or check OLLAMA_HOST.", 404: f"Get the model with: ollama pull {model}"}
        self._server = ModelServer("Ollama", url, remedies, limits)
        shown = self._server.post("/api/show", {"model": model})
        facts, capabilities = shown.get("model_info") or {}, shown.get("capabilities") or []
        trained = facts.get(f"{facts.get('general.architecture')}.context_length", limits.context_tokens)
        parameters = facts.get("general.parameter_count")
        self._thinks = "thinking" in capabilities
        self.info = ModelInfo(
            name=model,
            family=f"{(shown.get('details') or {}).get('family', '')} {facts.get('general.basename', '')}".strip(),
            billions=parameters / 1e9 if parameters else None,
            context=min(trained, limits.context_tokens),
            schemas=True,
            logprobs=True,
            tools="tools" in capabilities,
            vision="vision" in capabilities,
        )

    def generate(self, prompt: Prompt, on_text: OnText | None = None) -> Completion:
        completion, done = Completion(), False
        with closing(self._server.stream(*self._request(prompt))) as events:
            for event in events:
                message = event.get("message") or {}
                piece = message.get("content") or event.get("response") or ""
                completion.text += piece
                completion.thinking += message.get("thinking") or event.get("thinking") or ""
                completion.tool_calls += [call["function"] for call in message.get("tool_calls") or []]
                if event.get("logprobs") and not completion.first_tokens:
                    ranked = event["logprobs"][0].get("top_logprobs") or []
                    completion.first_tokens = {entry["token"]: entry["logprob"] for entry in reversed(ranked)}
                if on_text and piece:
                    on_text(piece)
                if event.get("done"):
                    done = True
                    completion.cut = event.get("done_reason") == "length"
                    completion.prompt_tokens = event.get("prompt_eval_count", 0)
                    completion.generated_tokens = event.get("eval_count", 0)
        if not done:
            raise self._server.stopped_early()
        return completion

    def _request(self, prompt: Prompt) -> tuple[str, dict[str, Any]]:
        options = {"num_ctx": self.info.context, "num_predict": prompt.max_tokens, **prompt.options}
        if prompt.stop:
            options["stop"] = list(prompt.stop)
        think = options.pop("think", False) if self._thinks else False
        options.pop("think", None)
        body: dict[str, Any] = {
            "model": self.info.name,
            "options": options,
            "think": think,
            "truncate": False,
            "shift": False,
            "keep_alive": "30m",
        }
        if prompt.logprobs:
            body |= {"logprobs": True, "top_logprobs": 20}
        if prompt.tools:
            body["tools"] = list(prompt.tools)
        messages = [_message(message) for message in prompt.with_prefill()]
        if prompt.schema:
            body["format"] = prompt.schema
            if self._thinks and not think:
                # /api/chat drops `format` for these models when thinking is off.
                return "/api/generate", body | _as_one_prompt(messages)
        return "/api/chat", body | {"messages": messages}


def _message(message: Message) -> dict[str, Any]:
    sent = {"role": message["role"], "content": message["content"]}
    if images := message.get("images"):
        sent["images"] = [base64.b64encode(image).decode() for image in images]
    if calls := message.get("tool_calls"):
        sent["tool_calls"] = [
            {"id": call["id"], "function": {"name": call["name"], "arguments": call["arguments"]}} for call in calls
        ]
    if message["role"] == "tool":
        sent |= {"tool_name": message.get("name"), "tool_call_id": message.get("tool_call_id")}
    return sent


def _as_one_prompt(messages: list[dict[str, Any]]) -> dict[str, Any]:
    """/api/generate takes no history, so earlier messages follow the system prompt as a transcript."""
    *earlier, last = messages
    parts = [m["content"] if m["role"] == "system" else f"{m['role']}: {m['content']}" for m in earlier]
    return {"system": "\n\n".join(parts), "prompt": last["content"], "images": last.get("images", [])}
