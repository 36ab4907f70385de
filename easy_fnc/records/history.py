"""Saved conversations: one file each, with a JSON event to a line, written as things happen.

Every event is one append and names its turn, so two programs can write to one file, and a kill loses at most the
line under way.
"""

import json
import os
import secrets
import warnings
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from easy_fnc.common.files import StrPath, home_dir, open_private
from easy_fnc.errors import EasyFncError, suggest
from easy_fnc.json_data.values import to_json
from easy_fnc.plan import Call, Run, Step
from easy_fnc.plan.entries import Computed, read_entry, to_dicts, walk
from easy_fnc.plan.maps import MAP_FUNCTION
from easy_fnc.plan.references import references_in
from easy_fnc.plan.saving import as_written
from easy_fnc.records.conversation import Conversation, Intent, Listener, Speaker, Turn, speaker

FORMAT = 2
_REVIEWED = ("intent", "doubts", "open_doubts", "edits", "why")
_NOTE = "saved_as"  # in a turn's notes: its name in the file


def saved_files() -> list[Path]:
    """The one written to last comes last."""
    return sorted((home_dir() / "conversations").glob("*.jsonl"), key=lambda path: path.stat().st_mtime_ns)


def saved_name(turn: Turn) -> str:
    return str(turn.notes.get(_NOTE, ""))


def find_saved(name: str) -> Path:
    files = {path.stem: path for path in saved_files()}
    if not files:
        raise EasyFncError("No conversation has been saved yet. Start one with: easy-fnc chat")
    if name != "last" and name not in files:
        raise EasyFncError(f"There is no conversation {name!r}. {suggest(name, files)}")
    return files.get(name) or list(files.values())[-1]


@dataclass
class _Cursor:
    turn: str = ""
    run: int = -1
    steps: int = 0


class Recorder(Listener):
    """Saves a conversation. A call is written down before it starts, and does not start if that fails."""

    def __init__(self, path: StrPath | None = None) -> None:
        name = f"{datetime.now():%Y%m%d-%H%M%S}-{secrets.token_hex(2)}.jsonl"
        self.path = Path(path or home_dir() / "conversations" / name).absolute()  # a function may change folder
        self._cursors: WeakKeyDictionary[Speaker, _Cursor] = WeakKeyDictionary()
        # A call may end after its turn has, so each keeps the place that it was first written to.
        self._places: WeakKeyDictionary[Step, dict[str, Any]] = WeakKeyDictionary()

    @property
    def _at(self) -> _Cursor:
        """Agents that share a recorder each have a turn under way."""
        return self._cursors.setdefault(speaker.get(), _Cursor())

    def turn_started(self, request: str) -> None:
        self._begin(secrets.token_hex(6), request)

    def turn_resumed(self, turn: Turn) -> None:
        """The pause may have been in another process, so the turn is written again from its start."""
        self._begin(turn.notes.get(_NOTE) or secrets.token_hex(6), turn.request)
        for run in turn.runs:
            self.planned(run.calls)
            for step in run.steps:
                self._places.pop(step, None)
                self.step(step)
            if run is not turn.runs[-1]:
                self.ran(run)

    def _begin(self, name: str, request: str) -> None:
        self._at.turn, self._at.run = name, -1
        self._write("request", format=FORMAT, text=request, at=datetime.now().astimezone().isoformat(" ", "seconds"))

    def planned(self, calls: list[Call]) -> None:
        self._at.run, self._at.steps = self._at.run + 1, 0
        self._write("plan", calls=to_dicts(map(as_written, calls)))

    def step(self, step: Step) -> None:
        if step not in self._places:
            self._places[step] = {"turn": self._at.turn, "run": self._at.run, "number": self._at.steps}
            self._at.steps += 1
        self._write("step", **self._places[step], step=step.to_dict())

    def ran(self, run: Run) -> None:
        for step in run.steps:
            if step not in self._places:
                self.step(step)
        order = [self._places[step]["number"] for step in run.steps]
        self._write("ran", run=self._at.run, order=order, outputs=run.outputs, **run.details())

    def turn_ended(self, turn: Turn) -> None:
        turn.notes[_NOTE] = self._at.turn
        more = {key: getattr(turn, key) for key in ("thoughts", "asked", "seconds", "receipt", "notes", *_REVIEWED)}
        self._write("answer", text=turn.answer, told=turn.at and turn.at.isoformat(), **more)

    def _write(self, event: str, **facts: Any) -> None:
        # The line break comes first, so that a line cut by a kill cannot swallow the next one.
        line = f"\n{to_json({'event': event, 'turn': self._at.turn, **facts})}".encode()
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
    saved, records = Saved(path), dict[str, _Record]()
    try:
        lines = path.read_bytes().split(b"\n")
    except OSError as cause:
        raise EasyFncError(f"Cannot read {path}: {cause.strerror}. Check the path.") from cause
    for number, line in enumerate(lines, 1):
        try:
            event = json.loads(line)
            if event.get("format", FORMAT) > FORMAT:
                raise EasyFncError(f"{path} was saved by a newer easy_fnc. Upgrade to open it.")
            if event["event"] == "request":
                records[event["turn"]] = _Record(Turn(event["text"]))
            records[event["turn"]].apply(event)
            saved.started = saved.started or event.get("at", "")
        except (ValueError, LookupError, TypeError, AttributeError):
            saved.damaged += [number] if line.strip() else []
    saved.conversation.turns = [record.settled() for record in records.values()]
    return saved


def load_whole(path: Path) -> Saved:
    """Like `load`, with a warning for damaged lines, and an error for a file that is no conversation."""
    saved = load(path)
    if not saved.conversation.turns:
        raise EasyFncError(f"{path} holds no saved conversation. Name a file that a Recorder wrote.")
    if saved.damaged:
        warnings.warn(
            f"{path}: line {', '.join(map(str, saved.damaged))} is damaged, and is passed over.", stacklevel=3
        )
    return saved


@dataclass
class _Record:
    """One turn, while its events are read."""

    turn: Turn
    steps: list[dict[int, Step]] = field(default_factory=list)  # of each run, by number
    orders: dict[int, list[int]] = field(default_factory=dict)  # of each ended run's steps; format 1 has none
    is_over: bool = False

    def apply(self, event: dict[str, Any]) -> None:
        turn = self.turn
        if event["event"] == "plan":
            turn.runs.append(Run([read_entry(entry) for entry in event["calls"]]))
            self.steps.append({})
        elif event["event"] == "step":
            self.steps[event.get("run", -1)][event["number"]] = Step(**event["step"])
        elif event["event"] == "ran":
            turn.runs[event["run"]].with_details(event).outputs = dict(event["outputs"])
            self.orders[event["run"]] = list(event["order"])
        elif event["event"] == "answer":
            turn.answer, turn.thoughts, turn.asked = event["text"], event["thoughts"], event["asked"]
            turn.seconds, turn.receipt, turn.notes = event["seconds"], event.get("receipt", ""), event.get("notes", {})
            turn.intent = Intent(**event["intent"]) if event.get("intent") else None
            turn.doubts, turn.open_doubts, turn.edits = (list(event.get(key, [])) for key in _REVIEWED[1:4])
            turn.why = dict(event.get("why", {}))
            turn.at, self.is_over = datetime.fromisoformat(event["told"]) if event.get("told") else None, True

    def settled(self) -> Turn:
        for at, (run, steps) in enumerate(zip(self.turn.runs, self.steps, strict=True)):
            for step in steps.values():
                if step.status == "running":
                    step.status, step.error = "unknown", "outcome unknown: it was under way when the program stopped"
            run.previews = [step for step in steps.values() if step.preview]
            order = self.orders.get(at, list(steps))
            run.steps = [steps[number] for number in order if number in steps and not steps[number].preview]
            if at not in self.orders:
                _work_out(run, is_cut=not self.is_over and run is self.turn.runs[-1])
        return self.turn


def _work_out(run: Run, is_cut: bool) -> None:
    """The outputs of a run whose end was not saved, and the calls that it left without an outcome."""
    by_place: dict[int, list[Step]] = defaultdict(list)
    for step in run.steps:
        by_place[step.call].append(step)
    last = max(by_place, default=-1)
    outermost, stopped = {id(call) for call in run.calls}, False
    for place, call in enumerate(walk(run.calls)):
        if isinstance(call, Computed):
            continue
        steps, is_nested = by_place[place], id(call) not in outermost
        if call.name == MAP_FUNCTION or is_nested or any(found.mapped for found in references_in(call.params)):
            run.maps.add(place)
        # Nothing says how many items a map or a loop had, unless a later call shows that it ended.
        may_have_more = is_cut and place in run.maps and place >= last and all(step.ok for step in steps)
        if may_have_more or (not steps and (stopped or place not in run.maps)):
            why = "the program stopped, and any further items never started" if steps else "never started"
            steps.append(Step(call.name, call.params, call.output, None, f"skipped: {why}", "skipped", call=place))
            run.steps.append(steps[-1])
        if not all(step.ok for step in steps):
            stopped = True
        elif call.output and not is_nested:
            run.outputs[call.output] = [step.result for step in steps] if place in run.maps else steps[0].result
