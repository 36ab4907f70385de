"""One request while it is worked on: its stream of text, its cancellation, and its sampling options."""

import threading
from dataclasses import replace

from easy_fnc.backends import Backend, Completion, OnText, Prompt
from easy_fnc.conversation import Listener
from easy_fnc.plan import Step
from easy_fnc.server.request import ChatRequest


class ClientLeft(Exception):
    pass


class Exchange(Listener):
    """It stands between the agent and the backend, and is the agent's listener."""

    def __init__(self, request: ChatRequest, backend: Backend, on_text: OnText) -> None:
        self.request, self.info = request, backend.info
        self._backend, self._on_text = backend, on_text
        self.cancelled = threading.Event()
        self.has_run_a_function = False
        self.cut = False  # the answer reached the client's max_tokens

    def generate(self, prompt: Prompt, on_text: OnText | None = None) -> Completion:
        def pass_on(piece: str) -> None:
            self._check()
            if on_text:
                on_text(piece)

        self._check()
        if not on_text or prompt.tools:
            return self._backend.generate(prompt, pass_on)
        request = self.request
        most = request.max_completion_tokens or request.max_tokens
        stop = [request.stop] if isinstance(request.stop, str) else request.stop or []
        shaped = replace(
            prompt,
            options={
                **prompt.options,
                **request.model_dump(include={"temperature", "top_p", "seed"}, exclude_none=True),
            },
            max_tokens=most or prompt.max_tokens,
            stop=[*prompt.stop, *stop],
            schema=request.schema_for_answer,
        )
        completion = self._backend.generate(shaped, pass_on)
        self.cut = completion.cut
        return replace(completion, cut=False)

    def answering(self, piece: str) -> None:
        self._on_text(piece)

    def step(self, step: Step) -> None:
        if step.status == "running":
            self._check()
            self.has_run_a_function = True

    def _check(self) -> None:
        if self.cancelled.is_set():
            raise ClientLeft
