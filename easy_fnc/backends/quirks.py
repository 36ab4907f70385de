"""What is peculiar to each server, and to each family of models."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from easy_fnc.limits import Limits


@dataclass(frozen=True)
class Quirks:
    pattern: str
    least_thinking: bool | str = False  # with less, it ignores the setting, or its thoughts land in the answer
    rewinds: bool = True  # the server keeps its cache when a prompt goes back a little


# The first that matches a model's name or family holds.
QUIRKS = (
    Quirks(r"gpt-?oss", least_thinking="low"),
    Quirks(r"^(.*/)?qwen3:(4b|30b|235b)(?!\S*instruct)|-thinking|deepseek-r1|qwq", least_thinking=True),
    # Recurrent layers resume only from a checkpoint, and gemma3's sliding window starts again from nothing.
    Quirks(
        r"qwen3\.?[5-9]|qwen3-?next|lfm2|granite-?hybrid|granite4\S*-h\b|nemotron-?_?h|mamba|gemma-?3", rewinds=False
    ),
)


def quirks_of(name: str, family: str) -> Quirks:
    return next((quirks for quirks in QUIRKS if re.search(quirks.pattern, f"{name} {family}".lower())), Quirks(""))


# By a model's `owned_by`. Unless one is sent, these apply the penalty that the model ships with.
SERVER_OPTIONS: dict[str, dict[str, Any]] = {"vllm": {"repetition_penalty": 1.0}, "llamacpp": {"repeat_penalty": 1.0}}


@dataclass
class Profile:
    """What a server says of one model."""

    billions: float | None = None
    window: int | None = None
    options: dict[str, Any] = field(default_factory=dict)

    def context_under(self, limits: Limits) -> int:
        """The server's own, unless the user has set a smaller one."""
        is_set = limits.context_tokens != Limits.context_tokens
        return (
            min(self.window, limits.context_tokens) if self.window and is_set else self.window or limits.context_tokens
        )


def profile_of(model: str, listing: dict[str, Any]) -> Profile:
    """From the reply to /v1/models. llama-server answers for its one model under any name."""
    with suppress(LookupError, TypeError, AttributeError, ValueError):
        (entry,) = [each for each in listing["data"] if each["id"] == model] or listing["data"]
        meta = entry.get("meta") or {}
        window = int(entry.get("max_model_len") or meta.get("n_ctx") or 0)
        return Profile(
            meta.get("n_params", 0) / 1e9 or None, window or None, SERVER_OPTIONS.get(entry.get("owned_by"), {})
        )
    return Profile()
