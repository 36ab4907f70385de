"""The one small interface between easy_fnc and a model."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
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
Fork = tuple[int, str, str, float]  # where in a reply a token stands, that token, its rival, and the odds of the rival
_LEAST_ODDS = 1 / 3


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
    forks: list[Fork] = field(default_factory=list)  # where another token was nearly as likely


class Piece(str):
    """Streamed text, with the forks so far: a listener that stops the reply gets no Completion."""

    forks: Sequence[Fork]

    def __new__(cls, text: str, forks: Sequence[Fork] = ()) -> "Piece":
        piece = super().__new__(cls, text)
        piece.forks = forks
        return piece


def forks_of(entry: Mapping[str, Any], at: int) -> list[Fork]:
    """From one token's entry in a server's `logprobs`. A rival that only splits the same text otherwise is none."""
    own = entry["token"].strip()
    for other in entry.get("top_logprobs") or []:
        if not (own.startswith(rival := other["token"].strip()) or rival.startswith(own)):
            odds = round(math.exp(other["logprob"] - entry["logprob"]), 2)
            return [(at, entry["token"], other["token"], odds)] if odds > _LEAST_ODDS else []
    return []


class Continuation:
    """A reply without the start that was written for it, which llama-server repeats."""

    def __init__(self, start: str, on_text: OnText | None) -> None:
        self._start, self._on_text, self._passed, self._weighed = start, on_text, 0, 0

    def weigh(self, completion: Completion, logprobs: Iterable[Mapping[str, Any]]) -> None:
        """Takes in the entries of the latest tokens, which Ollama and OpenAI lay out alike."""
        for entry in logprobs:
            ranked = reversed(entry.get("top_logprobs") or [])
            completion.first_tokens = completion.first_tokens or {each["token"]: each["logprob"] for each in ranked}
            completion.forks += forks_of(entry, self._weighed)
            self._weighed += len(entry["token"])

    def hear(self, so_far: str, forks: Sequence[Fork] = ()) -> None:
        text = "" if self._start.startswith(so_far) else so_far.removeprefix(self._start)
        if self._on_text and text[self._passed :]:
            self._on_text(Piece(text[self._passed :], forks))
        self._passed = len(text)


class Backend(Protocol):
    @property
    def info(self) -> ModelInfo: ...

    def generate(self, prompt: Prompt, on_text: OnText | None = None) -> Completion:
        """Get one whole reply, passing its pieces to `on_text` as they come. If that raises, generation stops."""
