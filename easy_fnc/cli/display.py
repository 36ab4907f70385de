"""A turn on the screen, as it happens."""

import time
from collections import Counter

from easy_fnc.cli.approving import Approver
from easy_fnc.json_data.values import shorten, to_json
from easy_fnc.plan import Call, Step
from easy_fnc.plan.calls import EXPRESSION
from easy_fnc.plan.entries import Computed
from easy_fnc.plan.spelling import program_lines
from easy_fnc.records.conversation import Listener, Turn
from easy_fnc.terminal import Screen, call_text, one_line
from easy_fnc.toolbox.names import in_words

_WIDEST = 300


class Display(Listener):
    def __init__(self, screen: Screen, answers: Screen | None, widest: int = _WIDEST) -> None:
        """The answer goes to `answers`, and all else to `screen`."""
        self.screen, self.answers, self.widest = screen, answers, widest
        self._mid_answer = False
        self._started, self._activity = time.monotonic(), "Thinking"
        self._refusals: list[str] = []

    def turn_started(self, request: str) -> None:
        self._started, self._refusals = time.monotonic(), []
        self.working("Thinking")

    def working(self, activity: str) -> None:
        self._activity = activity
        if not self._mid_answer:
            self.screen.spin(activity, self._started)

    def thought(self, text: str) -> None:
        self._line(one_line(text), "dim italic")
        self.working(self._activity)

    def notice(self, text: str) -> None:
        self._line(one_line(text), "yellow")
        self.working(self._activity)

    def planned(self, calls: list[Call]) -> None:
        self._line("Plan", "bold")
        if any(isinstance(call, Computed) for call in calls):
            for line in program_lines(calls):
                self._line(f"  {shorten(line, self.widest)}", "cyan")
            return
        for number, call in enumerate(calls, 1):
            output = f" → ${call.output}$" if call.output else ""
            self._line(f"  {number}. {shorten(call_text(call.name, call.params), self.widest)}{output}", "cyan")

    def step(self, step: Step) -> None:
        if step.status == "running":
            self.screen.spin(f"Running {step.name}", self._started)
            return
        call = shorten(
            step.params["source"] if step.name == EXPRESSION else call_text(step.name, step.params), self.widest
        )
        if step.ok:
            reused = " (reused)" if step.status == "reused" else ""
            self._line(f"  ✓ {call} = {shorten(to_json(step.result), self.widest)}{reused}", "green")
        elif step.status == "doubted":
            self._line(f"  ? {call}: in doubt, so it did not run", "yellow")
        elif step.status == "refused" and self.answers:  # the answer gives the reason
            self._line(f"  ✗ {call}", "red")
        else:
            mark, style = {"skipped": ("-", "dim"), "unknown": ("?", "yellow")}.get(step.status, ("✗", "red"))
            self._line(f"  {mark} {call}: {shorten(one_line(step.error or ''), 3 * self.widest)}", style)
        if step.status == "refused":
            self._refusals.append(one_line(step.error or "").removeprefix("refused: ")[:100])
        self.working("Thinking")

    def answering(self, piece: str) -> None:
        if self.answers and (piece := piece if self._mid_answer else piece.lstrip()):
            self.screen.rest()
            self.answers.stream(piece)
            self._mid_answer = True

    def turn_ended(self, turn: Turn) -> None:
        self.screen.rest()
        self._end_answer()
        told = _told_of(turn) if turn.why.get("is_by_code") else []
        for line in turn.receipt.splitlines():
            is_said = self.answers and (line in turn.answer.splitlines() or any(f" {name}(" in line for name in told))
            if not is_said and not any(reason in line for reason in self._refusals):
                self._line(line, "dim")

    def replay(self, turn: Turn) -> None:
        self._line(f"> {turn.request}", "bold")
        for run in turn.runs:
            self.planned(run.calls)
            for step in run.steps:
                self.step(step)
        self._line(turn.answer or "(no answer)")
        self.turn_ended(turn)

    def _line(self, text: str, style: str = "") -> None:
        self._end_answer()
        self.screen.say(text, style)

    def _end_answer(self) -> None:
        if self.answers and self._mid_answer:
            self.answers.end_stream()
        self._mid_answer = False


def _told_of(turn: Turn) -> list[str]:
    """The functions whose calls all ran, and that the answer lists one by one in the words of code."""
    troubled = {step.name for step in turn.steps if not (step.ok or step.status == "doubted")}
    made = Counter(step.name for step in turn.changes if step.name not in troubled)
    return [name for name, times in made.items() if turn.answer.count(f": {in_words(name)} (") == times]


approver = Approver  # its earlier name
