"""A model that says what it is told to, for testing tools and programs."""

import re
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from easy_fnc.backends.base import Completion, ModelInfo, OnText, Prompt
from easy_fnc.errors import BackendError
from easy_fnc.json_data.values import to_json

Scripted = str | list[dict[str, Any]] | Completion | BaseException


class ScriptedBackend:
    """Gives the replies in order, or asks a function for each. `prompts` keeps what it was sent.

    A reply is text, a list of EasyFNC calls, a Completion, or an exception to raise.
    """

    def __init__(
        self, replies: Iterable[Scripted] | Callable[[Prompt], Scripted], *, info: ModelInfo | None = None
    ) -> None:
        self.info = replace(info or ModelInfo("scripted", schemas=True, tools=True, vision=True), scripted=True)
        self.prompts: list[Prompt] = []
        self._replies = replies if callable(replies) else deque(replies)

    def generate(self, prompt: Prompt, on_text: OnText | None = None) -> Completion:
        self.prompts.append(prompt)
        if callable(self._replies):
            reply = self._replies(prompt)
        elif self._replies:
            reply = self._replies.popleft()
        else:
            raise BackendError(f"The script has no reply for request {len(self.prompts)}. Add one to the list.")
        if isinstance(reply, BaseException):
            raise reply
        if not isinstance(reply, Completion):
            reply = Completion(text=reply if isinstance(reply, str) else to_json(reply))
        if on_text:
            for piece in re.findall(r"\s*\S+|\s+", reply.text):
                on_text(piece)
        return reply
