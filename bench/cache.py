"""A model's replies, kept by prompt, so that a run pays only for the prompts that have changed."""

import hashlib
import json
import re
from dataclasses import asdict
from pathlib import Path

from easy_fnc import Backend, Completion, ModelInfo, Prompt
from easy_fnc.backends import OnText
from easy_fnc.backends.base import Piece

_UNLIKELIEST = -7.0  # log-probability; rarer tokens would triple the file


class NotRecorded(AssertionError):
    """There is no reply to this prompt, and no model to ask."""


def key_of(prompt: Prompt) -> str:
    return hashlib.sha256(json.dumps(asdict(prompt)).encode()).hexdigest()[:12]


class Cached:
    """Replays `replies`, and asks `live` for what is missing. New replies are appended to `path`."""

    def __init__(self, info: ModelInfo, replies: dict, live: Backend | None = None, path: Path | None = None) -> None:
        self.info, self.replies, self.live, self.path = info, replies, live, path
        self.used: dict[str, dict] = {}

    @classmethod
    def on_disk(cls, live: Backend, path: Path) -> "Cached":
        lines = path.read_bytes().splitlines() if path.exists() else []
        return cls(live.info, dict(map(json.loads, lines)), live, path)

    def generate(self, prompt: Prompt, on_text: OnText | None = None) -> Completion:
        key, passed = key_of(prompt), 0
        if reply := self.replies.get(key):
            self.used[key] = reply
            for piece in re.findall(r"\s*\S+|\s+", reply["text"]) if on_text else ():
                on_text(Piece(piece, reply.get("forks", ())))
            if not reply.get("is_partial"):
                return Completion(**reply)
            passed = len(reply["text"])
        if not self.live:
            raise NotRecorded(f"No reply is recorded for {prompt.prefill!r}. Record again: make bench ARGS=record")
        reply = {"text": "", "is_partial": True}  # it stays so if the listener stops it

        def hear(piece: str) -> None:
            reply["text"] += piece
            reply.update({"forks": list(piece.forks)} if isinstance(piece, Piece) and piece.forks else {})
            if on_text and len(reply["text"]) > passed:
                on_text(Piece(reply["text"][max(passed, len(reply["text"]) - len(piece)) :], reply.get("forks", ())))

        try:
            completion = self.live.generate(prompt, hear)
            ranked = {token: round(p, 3) for token, p in completion.first_tokens.items() if p > _UNLIKELIEST}
            reply = {
                name: v for name, v in (asdict(completion) | {"first_tokens": ranked}).items() if v or name == "text"
            }
            return Completion(**reply)
        finally:
            self.replies[key] = self.used[key] = reply
            if self.path:
                with self.path.open("a", encoding="utf-8") as file:
                    print(json.dumps([key, reply]), file=file)
