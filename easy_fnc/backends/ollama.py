"""Ollama's own API, over plain HTTP because its Python client cannot switch off silent truncation."""

import base64
import re
from contextlib import closing
from functools import cached_property
from typing import Any

from easy_fnc.backends.base import Completion, Continuation, Message, ModelInfo, OnText, Prompt
from easy_fnc.backends.http import ModelServer
from easy_fnc.backends.quirks import quirks_of
from easy_fnc.backends.schema_limits import fits_a_grammar
from easy_fnc.common.files import read_secret
from easy_fnc.limits import Limits

_WHOLE_GRAMMARS = (0, 30)  # the version from which a long grammar is no longer cut
_FORMAT_WITHOUT_THINKING = (0, 31, 2)  # and from which /api/chat keeps `format` when thinking is off
_RELAYS_CHAT = (0, 30)  # and from which a reply may be llama-server's, with its start repeated
_NO_PENALTIES = {"presence_penalty": 0, "frequency_penalty": 0}  # some models ship with one


class OllamaBackend:
    def __init__(self, model: str, url: str = "http://127.0.0.1:11434", *, limits: Limits | None = None) -> None:
        limits = limits or Limits.from_env()
        remedies = {0: "Start Ollama, or check OLLAMA_HOST.", 404: f"Get the model with: ollama pull {model}"}
        remedies |= dict.fromkeys((401, 403), "Check OLLAMA_API_KEY.")
        self._server = ModelServer("Ollama", url, remedies, limits, read_secret("OLLAMA_API_KEY"))
        self.host = self._server.host
        shown = self._server.post("/api/show", {"model": model})
        facts, capabilities = shown.get("model_info") or {}, shown.get("capabilities") or []
        trained = facts.get(f"{facts.get('general.architecture')}.context_length", limits.context_tokens)
        parameters = facts.get("general.parameter_count")
        self._thinks = "thinking" in capabilities
        self._is_continued: bool | None = None
        family = f"{(shown.get('details') or {}).get('family', '')} {facts.get('general.basename', '')}".strip()
        quirks, listed = quirks_of(model, family), (shown.get("thinking") or {}).get("values")
        least = (False not in listed and listed[0]) if listed else quirks.least_thinking
        self._least_thinking: bool | str = self._thinks and least
        own = re.search(r"(?m)^num_ctx\s+(\d+)", shown.get("parameters") or "")  # from its Modelfile
        is_set = limits.context_tokens != Limits.context_tokens
        self.info = ModelInfo(
            name=model,
            family=family,
            billions=parameters / 1e9 if parameters else None,
            context=min(trained, int(own[1]) if own and not is_set else limits.context_tokens),
            schemas=True,
            logprobs=not self._least_thinking,  # a reply that must begin with thoughts cannot be started for it
            tools="tools" in capabilities,
            vision="vision" in capabilities,
            rewinds=quirks.rewinds,
        )

    @cached_property
    def version(self) -> str:
        return str(self._server.get("/api/version").get("version", ""))

    def _is_before(self, version: tuple[int, ...]) -> bool:
        return tuple(map(int, re.findall(r"\d+", self.version)[:3])) < version

    def share_on_gpu(self) -> float | None:
        """How much of the model is in a GPU's memory. None while it is not loaded."""
        names = {self.info.name.lower(), f"{self.info.name.lower()}:latest"}
        loaded = [m for m in self._server.get("/api/ps").get("models") or [] if str(m.get("model")).lower() in names]
        return next((model.get("size_vram", 0) / model["size"] for model in loaded if model.get("size")), None)

    def load(self, options: dict[str, Any]) -> None:
        """Other options than a prompt's would have the model loaded twice."""
        self._server.post("/api/generate", self._body(Prompt([], options=options)) | {"stream": False})

    def close(self) -> None:
        self._server.close()

    def generate(self, prompt: Prompt, on_text: OnText | None = None) -> Completion:
        completion, done = Completion(), False
        path, body = self._request(prompt)
        may_repeat = prompt.prefill and path == "/api/chat" and not self._is_before(_RELAYS_CHAT)
        start = prompt.prefill if may_repeat else ""
        continuation = Continuation(start, on_text)
        with closing(self._server.stream(path, body)) as events:
            for event in events:
                with self._server.expecting_its_format():
                    _absorb(event, completion)
                    continuation.weigh(completion, event.get("logprobs") or [])
                continuation.hear(completion.text, completion.forks)
                if event.get("done"):
                    done = True
                    completion.cut = event.get("done_reason") == "length"
                    completion.prompt_tokens = event.get("prompt_eval_count") or 0
                    completion.generated_tokens = event.get("eval_count") or 0
        if not done:
            raise self._server.stopped_early()
        completion.text = completion.text.removeprefix(start)
        return completion

    def _body(self, prompt: Prompt) -> dict[str, Any]:
        options = {"num_ctx": self.info.context, "num_predict": prompt.max_tokens, **_NO_PENALTIES, **prompt.options}
        if prompt.stop:
            options["stop"] = list(prompt.stop)
        think = options.pop("think", False)
        if isinstance(self._least_thinking, str) and not isinstance(think, str):
            think = self._least_thinking
        body: dict[str, Any] = {
            "model": self.info.name,
            "options": options,
            "think": self._thinks and (think or self._least_thinking),
            "truncate": False,
            "shift": False,
        }
        body |= {"keep_alive": options.pop("keep_alive")} if "keep_alive" in options else {}
        return body | ({"logprobs": True, "top_logprobs": 20} if prompt.logprobs else {})

    def _request(self, prompt: Prompt) -> tuple[str, dict[str, Any]]:
        body = self._body(prompt) | ({"tools": list(prompt.tools)} if prompt.tools else {})
        messages = [_message(message) for message in prompt.in_turns()]
        if prompt.prefill and not self._continues(body) and (start := self._rendered(body, messages[:-1])):
            return "/api/generate", body | {"prompt": start + prompt.prefill, "raw": True}
        if prompt.schema and (fits_a_grammar(prompt.schema) or not self._is_before(_WHOLE_GRAMMARS)):
            body["format"] = prompt.schema
            if self._thinks and not body["think"] and self._is_before(_FORMAT_WITHOUT_THINKING):
                return "/api/generate", body | _as_one_prompt(messages)
        return "/api/chat", body | {"messages": messages}

    def _continues(self, body: dict[str, Any]) -> bool:
        """Some chat templates close a started reply and open a new one, without a word."""
        if self._is_continued is None:
            started = [{"role": "user", "content": "Count."}, {"role": "assistant", "content": "One, two"}]
            rendered = self._rendered(body, started)
            self._is_continued = not rendered or rendered.endswith("One, two")
        return self._is_continued

    def _rendered(self, body: dict[str, Any], messages: list[dict[str, Any]]) -> str:
        asked = {"messages": messages, "options": body["options"] | {"num_predict": 1}, "stream": False}
        reply = self._server.post("/api/chat", body | asked | {"_debug_render_only": True})
        return str((reply.get("_debug_info") or {}).get("rendered_template", ""))


def _absorb(event: dict[str, Any], completion: Completion) -> None:
    message = event.get("message") or {}
    completion.text += message.get("content") or event.get("response") or ""
    completion.thinking += message.get("thinking") or event.get("thinking") or ""
    completion.tool_calls += [call["function"] for call in message.get("tool_calls") or []]
    completion.call_ids += [call.get("id") or "" for call in message.get("tool_calls") or []]


def _message(message: Message) -> dict[str, Any]:
    sent: dict[str, Any] = {"role": message["role"], "content": message["content"]}
    if reasoning := message.get("reasoning"):
        sent["thinking"] = reasoning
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
