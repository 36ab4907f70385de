"""What is peculiar to each family of models. The first entry that matches a model's name or family holds."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Quirks:
    pattern: str
    least_thinking: bool | str = False  # with less, it ignores the setting, or its thoughts land in the answer
    rewinds: bool = True  # the server keeps its cache when a prompt goes back a little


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
