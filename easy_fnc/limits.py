"""The limits, and how users raise them."""

import os
from dataclasses import dataclass, fields

from easy_fnc.errors import LimitError


@dataclass(frozen=True)
class Limits:
    """Each field can also be set in the environment: `calls` is EASY_FNC_MAX_CALLS, and so on."""

    reply_bytes: int = 1 << 20
    depth: int = 64
    calls: int = 1_000
    map_items: int = 10_000
    replans: int = 3
    rounds: int = 10
    call_seconds: float = 120.0
    result_chars: int = 2_000
    context_tokens: int = 8_192
    reply_tokens: int = 2_048
    wait_seconds: float = 600.0
    stream_seconds: float = 30.0
    request_bytes: int = 20 << 20
    compute_steps: int = 5_000_000
    idle_seconds: float = 900.0

    @classmethod
    def from_env(cls) -> "Limits":
        values = {}
        for field in fields(cls):
            if text := os.environ.get(variable(field.name)):
                kind, least = type(getattr(cls, field.name)), 0 if field.name == "replans" else 1e-3
                try:
                    values[field.name] = kind(text)
                    valid = least <= values[field.name] < 2**31
                except ValueError:
                    valid = False
                if not valid:
                    raise LimitError(f"{variable(field.name)} is {text!r}. Set it to a positive number, or unset it.")
        return cls(**values)

    def enforce(self, name: str, amount: int, what: str) -> None:
        if amount > (limit := getattr(self, name)):
            raise LimitError(f"{what} is {amount:,}, over the limit of {limit:,}. Raise {variable(name)} to allow it.")


def variable(name: str) -> str:
    return f"EASY_FNC_MAX_{name.upper()}"
