"""Saved conversations: one file each, with a JSON event to a line, written as things happen.

Every event is one append and names its turn, so two programs can write to one file, and a kill loses at most the
line under way.
"""

import json
import os
import secrets
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from easy_fnc.conversation import Conversation, Listener, Turn
from easy_fnc.errors import EasyFncError, suggest
from easy_fnc.files import home_dir, open_private
from easy_fnc.plan import Call, Run, Step
from easy_fnc.plan.maps import MAP_FUNCTION
from easy_fnc.plan.references import references_in
from easy_fnc.values import to_json

FORMAT = 1


def saved_files() -> list[Path]:
    """The one written to last comes last."""
    return sorted((home_dir() / "conversations").glob("*.jsonl"), key=lambda path: path.stat().st_mtime_ns)


def find_saved(name: str) -> Path:
    files = {path.stem: path for path in saved_files()}
    if not files:
        raise EasyFncError("No conversation has been saved yet. Start one with: easy-fnc chat")
    if name != "last" and name not in files:
        raise EasyFncError(f"There is no conversation {name!r}. {suggest(name, files)}")
    return files.get(name) or list(files.values())[-1]


class Recorder(Listener):
    """Saves a conversation. A call is written down before it starts, and does not start if that fails."""

    def __init__(self, path: Path | None = None) -> None:
        name = f"{datetime.now():%Y%m%d-%H%M%S}-{secrets.token_hex(2)}.jsonl"
        self.path = path or home_dir() / "conversations" / name
        self._turn = ""
        self._numbers: dict[Step, int] = {}

    def turn_started(self, request: str) -> None:
        self._turn = secrets.token_hex(6)
        self._write("request", format=FORMAT, text=request, at=datetime.now().astimezone().isoformat(" ", "seconds"))

    def planned(self, calls: list[Call]) -> None:
        self._numbers = {}
        self._write("plan", calls=[call.to_dict() for call in calls])

    def step(self, step: Step) -> None:
        self._write("step", number=self._numbers.setdefault(step, len(self._numbers)), step=step.to_dict())

    def turn_ended(self, turn: Turn) -> None:
        self._write("answer", text=turn.answer, thoughts=turn.thoughts, asked=turn.asked, seconds=turn.seconds)

    def _write(self, event: str, **facts: Any) -> None:
        # The line break comes first, so that a line cut by a kill cannot swallow the next one.
        line = f"\n{to_json({'event': event, 'turn': self._turn, **facts})}".encode()
        try:
            with os.fdopen(open_private(self.path), "wb") as file:
                file.write(line)
        except OSError as cause:
            raise EasyFncError(
                f"Cannot save the conversation to {self.path}: {cause.strerror}. "
                "Free some space, set EASY_FNC_HOME to another folder, or use --no-history."
            ) from cause


@dataclass
class Saved:
    path: Path
    started: str = ""
    conversation: Conversation = field(default_factory=Conversation)
    damaged: list[int] = field(default_factory=list)  # the lines that could not be read


def load(path: Path) -> Saved:
    """Nothing runs. A call that was under way gets the status "unknown"."""
    saved, turns = Saved(path), dict[str, Turn]()
    for number, line in enumerate(path.read_bytes().split(b"\n"), 1):
        try:
            event = json.loads(line)
            if event.get("format", FORMAT) > FORMAT:
                raise EasyFncError(f"{path} was saved by a newer easy_fnc. Upgrade to open it.")
            _apply(event, turns)
            saved.started = saved.started or event.get("at", "")
        except (ValueError, LookupError, TypeError, AttributeError):
            saved.damaged += [number] if line.strip() else []
    for turn in turns.values():
        for run in turn.runs:
            _settle(run)
    saved.conversation.turns = list(turns.values())
    return saved


def _apply(event: dict[str, Any], turns: dict[str, Turn]) -> None:
    if event["event"] == "request":
        turns[event["turn"]] = Turn(event["text"])
    turn = turns[event["turn"]]
    if event["event"] == "plan":
        turn.runs.append(Run([Call.from_dict(entry) for entry in event["calls"]]))
    elif event["event"] == "step":
        turn.runs[-1].steps[event["number"] : event["number"] + 1] = [Step(**event["step"])]
    elif event["event"] == "answer":
        turn.answer, turn.thoughts, turn.asked = event["text"], event["thoughts"], event["asked"]
        turn.seconds = event["seconds"]


def _settle(run: Run) -> None:
    """Work out the outputs, and account for the calls that a kill left without an outcome."""
    by_call: dict[int, list[Step]] = {at: [] for at in range(len(run.calls))}
    for step in run.steps:
        if step.status == "running":
            step.status, step.error = "unknown", "outcome unknown: it was under way when the program stopped"
        by_call.setdefault(step.call, []).append(step)
    stopped = False
    for at, call in enumerate(run.calls):
        steps = by_call[at]
        if call.name == MAP_FUNCTION or any(reference.mapped for reference in references_in(call.params)):
            run.maps.add(at)
        if not steps and (stopped or at not in run.maps):
            steps.append(Step(call.name, call.params, call.output, None, "skipped: never started", "skipped", call=at))
        if not all(step.ok for step in steps):
            stopped = True
        elif call.output:
            run.outputs[call.output] = [step.result for step in steps] if at in run.maps else steps[0].result
    run.steps = [step for steps in by_call.values() for step in steps]
