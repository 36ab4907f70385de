"""The one small interface between easy_fnc and a model."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, TypedDict


class _Spoken(TypedDict):
    role: str
    content: str


class Message(_Spoken, total=False):
    images: list[bytes]
    tool_calls: list[dict[str, Any]]  # each an `id`, a `name` and an `arguments` dict
    tool_call_id: str
    name: str
    reasoning: str  # that came with its calls, which some servers want back


SMALL_BILLIONS = 10  # below this many parameters, a model needs guiding; measured at 3 and at 8

OnText = Callable[[str], None]


@dataclass(frozen=True)
class ModelInfo:
    """What a model is, and what its backend can do with it."""

    name: str
    family: str = ""
    billions: float | None = None
    context: int = 8192
    schemas: bool = False  # can hold a reply to a JSON schema
    logprobs: bool = False  # can continue a started reply and rank the next token
    tools: bool = False
    vision: bool = False
    template: str = ""  # used when no template claims the model
    url: str | None = None  # where an OpenAI-compatible model is served
    scripted: bool = False  # its replies are given in advance, so their values need no source
    rewinds: bool = True  # a prompt that goes back a little keeps the server's cache


@dataclass(frozen=True)
class Prompt:
    messages: Sequence[Message]
    prefill: str = ""  # the start of the reply, which the model continues
    schema: Mapping[str, Any] | None = None
    tools: Sequence[Mapping[str, Any]] = ()
    require_tool: bool = False
    stop: Sequence[str] = ()
    max_tokens: int = 2048
    logprobs: bool = False
    options: Mapping[str, Any] = field(default_factory=dict)

    def with_prefill(self) -> list[Message]:
        return [*self.messages, *([Message(role="assistant", content=self.prefill)] if self.prefill else [])]

    def in_turns(self) -> list[Message]:
        """As `with_prefill`. Some chat templates refuse a user who speaks straight after a result, or twice."""
        messages: list[Message] = []
        for message in self.with_prefill():
            if message["role"] == "user" and messages and messages[-1]["role"] in ("tool", "user"):
                messages.append(Message(role="assistant", content="OK."))
            messages.append(message)
        return messages


@dataclass
class Completion:
    text: str = ""
    thinking: str = ""
    tool_calls: list[dict[str, Any]] = field(default_factory=list)  # each a `name` and `arguments`
    cut: bool = False  # ended by length
    first_tokens: dict[str, float] = field(default_factory=dict)  # likely first tokens and their log-probabilities
    prompt_tokens: int = 0
    generated_tokens: int = 0
    call_ids: list[str] = field(default_factory=list)  # the server's own, for `tool_calls`


class Continuation:
    """A reply without the start that was written for it, which llama-server repeats."""

    def __init__(self, start: str, on_text: OnText | None) -> None:
        self._start, self._on_text, self._passed = start, on_text, 0

    def hear(self, so_far: str) -> None:
        text = "" if self._start.startswith(so_far) else so_far.removeprefix(self._start)
        if self._on_text and text[self._passed :]:
            self._on_text(text[self._passed :])
        self._passed = len(text)


class Backend(Protocol):
    @property
    def info(self) -> ModelInfo: ...

    def generate(self, prompt: Prompt, on_text: OnText | None = None) -> Completion:
        """Get one whole reply, passing its pieces to `on_text` as they come. If that raises, generation stops."""
