"""One request while it is worked on: its stream of text, its cancellation, and its sampling options."""

import re
import threading
from dataclasses import replace

from easy_fnc.backends import Backend, Completion, OnText, Prompt
from easy_fnc.plan import Step
from easy_fnc.records.conversation import Listener
from easy_fnc.server.memory import Recent
from easy_fnc.server.request import ChatRequest

_CODE = re.compile(r"[(\[{=<`]")


class ClientLeft(Exception):
    pass


class Exchange(Listener):
    """It stands between the agent and the backend, and is the agent's listener."""

    def __init__(self, request: ChatRequest, backend: Backend, on_text: OnText) -> None:
        self.request, self.info = request, backend.info
        self._backend, self._on_text = backend, on_text
        self.cancelled = threading.Event()
        self.has_run_a_function = False
        self.rankings = Recent[Completion]()  # the service lends its own
        self.has_tools = self._has_spoken = False
        self.cut = False  # the answer reached the client's max_tokens

    def generate(self, prompt: Prompt, on_text: OnText | None = None) -> Completion:
        def pass_on(piece: str) -> None:
            self.check()
            if on_text:
                on_text(piece)

        self.check()
        self.cut = False
        is_aside = bool(prompt.schema and {"changes", "words"} & prompt.schema.get("properties", {}).keys())
        if prompt.logprobs or (
            is_aside and not self.request.schema_for_answer
        ):  # a relayed turn asks the same again with each request
            completion = self.rankings.get(prompt) or self._backend.generate(prompt, pass_on)
            self.rankings.put(prompt, completion)
            return replace(completion)
        shaped = self._shaped(prompt)
        if not on_text or prompt.tools or shaped == prompt:
            return self._backend.generate(prompt, pass_on)
        completion = self._backend.generate(shaped, pass_on)
        if not prompt.prefill and _CODE.search(completion.text) and self.has_tools and not self._has_spoken:
            # The client's limits are for the answer. A plan that they cut could lose its condition.
            return self._backend.generate(prompt, lambda piece: self.check())
        self.cut = completion.cut
        return replace(completion, cut=False)

    def _shaped(self, prompt: Prompt) -> Prompt:
        request = self.request
        stop = [request.stop] if isinstance(request.stop, str) else request.stop or []
        sampling = request.model_dump(include={"temperature", "top_p", "seed"}, exclude_none=True)
        return replace(
            prompt,
            options={**prompt.options, **sampling},
            max_tokens=request.max_completion_tokens or request.max_tokens or prompt.max_tokens,
            stop=[*prompt.stop, *stop] if stop else prompt.stop,
        )

    def answering(self, piece: str) -> None:
        self._has_spoken = True
        self._on_text(piece)

    def step(self, step: Step) -> None:
        if step.status == "running":
            self.check()
            self.has_run_a_function = True

    def check(self) -> None:
        if self.cancelled.is_set():
            raise ClientLeft
