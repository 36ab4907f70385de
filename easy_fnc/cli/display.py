"""A turn on the screen, as it happens."""

from collections.abc import Container

from easy_fnc.conversation import Listener, Turn
from easy_fnc.plan import Approval, Approve, Call, Step
from easy_fnc.terminal import Screen, call_text, is_interactive, one_line
from easy_fnc.values import shorten, to_json

_WIDEST = 300


class Display(Listener):
    def __init__(self, screen: Screen, answers: Screen | None, widest: int = _WIDEST) -> None:
        """The answer goes to `answers`, and all else to `screen`."""
        self.screen, self.answers, self.widest = screen, answers, widest
        self._mid_answer = False

    def turn_started(self, request: str) -> None:
        self.screen.spin("Thinking")

    def thought(self, text: str) -> None:
        self._line(one_line(text), "dim italic")
        self.screen.spin("Thinking")

    def notice(self, text: str) -> None:
        self._line(one_line(text), "yellow")
        self.screen.spin("Thinking")

    def planned(self, calls: list[Call]) -> None:
        self._line("Plan", "bold")
        for number, call in enumerate(calls, 1):
            output = f" → ${call.output}$" if call.output else ""
            self._line(f"  {number}. {shorten(call_text(call.name, call.params), self.widest)}{output}", "cyan")

    def step(self, step: Step) -> None:
        if step.status == "running":
            self.screen.spin(f"Running {step.name}")
            return
        call = shorten(call_text(step.name, step.params), self.widest)
        if step.ok:
            reused = " (reused)" if step.status == "reused" else ""
            self._line(f"  ✓ {call} = {shorten(to_json(step.result), self.widest)}{reused}", "green")
        else:
            mark, style = {"skipped": ("-", "dim"), "unknown": ("?", "yellow")}.get(step.status, ("✗", "red"))
            self._line(f"  {mark} {call}: {shorten(one_line(step.error or ''), 3 * self.widest)}", style)
        self.screen.spin("Thinking")

    def answering(self, piece: str) -> None:
        if self.answers and (piece := piece if self._mid_answer else piece.lstrip()):
            self.screen.rest()
            self.answers.say(piece, end="")
            self._mid_answer = True

    def turn_ended(self, turn: Turn) -> None:
        self.screen.rest()
        self._end_answer()

    def replay(self, turn: Turn) -> None:
        self._line(f"> {turn.request}", "bold")
        for run in turn.runs:
            self.planned(run.calls)
            for step in run.steps:
                self.step(step)
        self._line(turn.answer or "(no answer)")

    def _line(self, text: str, style: str = "") -> None:
        self._end_answer()
        self.screen.say(text, style)

    def _end_answer(self) -> None:
        if self.answers and self._mid_answer:
            self.answers.say()
        self._mid_answer = False


def approver(screen: Screen, allowed: Container[str]) -> Approve:
    def approve(call: Approval) -> bool:
        if call.name in allowed:
            return True
        if not is_interactive():
            screen.say(f"Nobody is at a terminal to approve {call.name}. To approve it in advance: --allow {call.name}")
            return False
        # Nothing is shortened here: what is not shown cannot be approved.
        screen.say(f"{one_line(call.name)} needs your approval, as {call.reason}:", "yellow")
        for params in call.items or [call.params]:
            screen.say(f"  {call_text(call.name, params)}")
        return screen.confirm(f"Run all {len(call.items)} calls?" if call.items else "Run it?")

    return approve
