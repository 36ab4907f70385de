"""What a turn changed, and what it did not. The interpreter knows this, so no model is asked."""

from itertools import groupby
from typing import Any

from easy_fnc.json_data.values import shorten, to_text
from easy_fnc.plan import Run, Step
from easy_fnc.plan.calls import EXPRESSION
from easy_fnc.plan.entries import Computed, For, If, calls_in, walk
from easy_fnc.plan.rows import labels_for
from easy_fnc.plan.spelling import in_full, literal
from easy_fnc.records.conversation import Turn
from easy_fnc.templating import Template
from easy_fnc.toolbox import Toolbox

_WIDEST_VALUE = 120
_MOST_LISTED = 20


def write_receipt(turn: Turn, turns: list[Turn], template: Template, toolbox: Toolbox) -> str:
    """Empty when nothing was changed, meant to be changed, or left failed. `turns` may say what an id stands for."""
    steps = [step for run in turn.runs for step in run.steps if _belongs(step, run is turn.runs[-1])]
    labels = labels_for(
        (step.params for step in steps[:1000]), (step for each in turns for step in each.steps if step.ok)
    )
    lines: list[dict[str, Any]] = []
    for (status, name), group in groupby(steps, lambda step: (step.status, step.name)):
        alike = list(group)
        lines += [_line(status, call_in_words(step, labels), step.error) for step in alike[:_MOST_LISTED]]
        if more := len(alike[_MOST_LISTED:]):
            lines.append(_line(status, f"{name}, {more:,} more times", None))
    lines += [line for run in turn.runs if not run.is_doubted for line in _unmet(run, toolbox)]
    lines += [_line("pending", question.name, question.reason) for question in turn.pending]
    is_unchanged = not any(step.effects and step.status in ("done", "unknown") for step in steps)
    return template.say("receipt", lines, is_unchanged) if lines or (turn.intent and turn.intent.changes) else ""


def _belongs(step: Step, is_last: bool) -> bool:
    if step.ok:
        return step.effects and step.status == "done"
    # What a later plan mended is no news, but an effect that failed always is.
    if is_last:
        return step.effects or step.status != "skipped"
    return step.effects and step.status not in ("skipped", "doubted")


def _line(status: str, call: str, why: str | None) -> dict[str, Any]:
    reason = "" if status == "doubted" else (why or "").removeprefix(f"{status}: ").removeprefix("outcome unknown: ")
    return {"status": status, "call": call, "why": shorten(" ".join(reason.split()), 300)}


def call_in_words(step: Step, labels: dict[str, str]) -> str:
    if step.name == EXPRESSION:
        return shorten(str(step.params["source"]), _WIDEST_VALUE)
    if step.status == "skipped" and not step.identity:
        return step.name  # its arguments were never worked out

    def argument(name: str, value: Any) -> str:
        label = labels.get(to_text(value))
        return f"{name}={shorten(literal(value), _WIDEST_VALUE)}{f' [{literal(label)[1:-1]}]' if label else ''}"

    return f"{step.name}({', '.join(argument(name, value) for name, value in step.params.items())})"


def _unmet(run: Run, toolbox: Toolbox) -> list[dict[str, Any]]:
    entries, lines = list(walk(run.calls)), []
    for (place, held), times in run.unmet.items():
        entry = entries[place]
        assert isinstance(entry, Computed)
        passed_over = (entry.otherwise if held else entry.then) if isinstance(entry, If) else [entry]
        names = [call.name for call in calls_in(passed_over) if call.name in toolbox and toolbox[call.name].effects]
        source = shorten(in_full(entry.source, entries[:place]), 200)
        why = f"{source} has no items" if isinstance(entry, For) else f"{source} was {str(held).lower()}"
        why += f" for {times:,} items" if times > 1 else ""
        lines += [_line("unmet", name, why) for name in dict.fromkeys(names)]
    return lines
