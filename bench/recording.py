"""Replies of a real model, kept so that tests replay them. A prompt that has changed needs a new recording."""

import json
from datetime import datetime
from pathlib import Path

from bench.cache import Cached
from bench.suites import SUITES
from easy_fnc import Agent, Backend, ModelInfo, Toolbox
from easy_fnc.evaluation import AgentAttempts, Outcome, Task, score

RECORDING = Path(__file__).parents[1] / "tests/data/recorded-replies.jsonl"
_RECORDED = [
    "apps",
    "records",
    "trades",
    "affairs",
    "community",
    "pursuits",
    "callings",
    "layouts",
    "errands",
    "desks",
    "counters",
    "offices",
    "premises",
    "holdings",
    "outfits",
    "stations",
    "depots",
    "duties",
    "charges",
    "concerns",
    "undertakings",
    "enterprises",
    "establishments",
    "occupations",
    "livelihoods",
    "household",
    "shapes",
    "reported",
    "chains",
    "ventures",
]
TASKS = [task for name in _RECORDED for task in SUITES[name].tasks()]
NOW = datetime(2026, 12, 26, 12)  # for the tasks that name no time
STARTER = ModelInfo("smollm3", billions=3, schemas=True, logprobs=True)


def attempt(task: Task, backend: Backend) -> Outcome:
    return AgentAttempts(lambda _: Agent(Toolbox.from_file(task.toolbox), backend, approve=lambda _: True, now=NOW))(
        task
    )


def _recorded(task: Task, live: Backend) -> dict:
    outcome = attempt(task, backend := Cached(STARTER, {}, live))
    return {"id": task.id, "passed": not score(task, outcome).problems, "calls": outcome.calls, "replies": backend.used}


def record(live: Backend) -> None:
    lines = [json.dumps(_recorded(task, live), ensure_ascii=False) for task in TASKS]
    RECORDING.write_text("\n".join(lines) + "\n", encoding="utf-8")
