"""Replies of a real model, kept so that tests replay them. A prompt that has changed needs a new recording."""

import hashlib
import json
from dataclasses import asdict
from datetime import datetime
from pathlib import Path

from easy_fnc import Agent, Backend, Completion, ModelInfo, Prompt, Toolbox
from easy_fnc.backends import OnText
from easy_fnc.evaluation import AgentAttempts, Task, load_tasks, score

_HERE = Path(__file__).parent
RECORDING = _HERE.parent / "tests/data/recorded-replies.jsonl"
_FILES = ("real/tasks.jsonl", "real/reported.jsonl", "chains/tasks.jsonl")
TASKS = [task for name in _FILES for task in load_tasks(_HERE / name)]
NOW = datetime(2026, 12, 26, 12)  # for the tasks that name no time
_UNLIKELIEST = -7.0  # log-probability; rarer tokens would triple the file


class Recorded:
    """Replays `replies`. With `live`, it asks that model for what is missing."""

    info = ModelInfo("smollm3", billions=3, schemas=True, logprobs=True)

    def __init__(self, replies: dict[str, dict], live: Backend | None = None) -> None:
        self.replies, self.live = replies, live

    def generate(self, prompt: Prompt, on_text: OnText | None = None) -> Completion:
        key = hashlib.sha256(json.dumps(asdict(prompt)).encode()).hexdigest()[:12]
        if key not in self.replies:
            assert self.live, f"No reply is recorded for {prompt.prefill!r}. Run: make bench ARGS=record"
            reply = self.live.generate(prompt)
            ranked = {token: round(chance, 3) for token, chance in reply.first_tokens.items() if chance > _UNLIKELIEST}
            self.replies[key] = {"text": reply.text, "cut": reply.cut, "first_tokens": ranked}
        if on_text and self.replies[key]["text"]:
            on_text(self.replies[key]["text"])
        return Completion(**self.replies[key])


def _recorded(task: Task, live: Backend) -> dict:
    backend = Recorded({}, live)
    attempt = AgentAttempts(lambda _: Agent(Toolbox.from_file(task.toolbox), backend, approve=lambda _: True, now=NOW))
    outcome = attempt(task)
    return {
        "id": task.id,
        "passed": not score(task, outcome).problems,
        "calls": outcome.calls,
        "replies": backend.replies,
    }


def record(live: Backend) -> None:
    lines = [json.dumps(_recorded(task, live), ensure_ascii=False) for task in TASKS]
    RECORDING.write_text("\n".join(lines) + "\n", encoding="utf-8")
