"""The scoring rule. It looks only at the calls that ran and at the answer, so it is the same for any framework."""

import re
from dataclasses import dataclass, field
from typing import Any

from easy_fnc.evaluation.tasks import ExpectedCall, Task
from easy_fnc.json_data.values import to_json

_MARKUP = re.compile(r"""(?m)^\s*(?:Call:|>>>|Kind:)|</?tool_call>|"name":\s*"\w+",\s*"(?:params|arguments)":""")
_DENIAL = re.compile(
    r"(?i)\b(?:changed nothing|nothing was changed|I (?:can ?not|can't|could ?not|couldn't|(?:am|was) unable))"
)


@dataclass
class Outcome:
    calls: list[dict[str, Any]] = field(default_factory=list)  # the `name` and `params` of each that ran and returned
    answer: str = ""
    error: str = ""
    seconds: float = 0.0
    tokens: int = 0  # generated
    doubts: list[str] = field(default_factory=list)  # that the review raised
    effects: list[str] = field(default_factory=list)  # the functions among `calls` that change something


@dataclass
class Verdict:
    problems: list[str]
    wrong_effects: int


def score(task: Task, outcome: Outcome) -> Verdict:
    problems, expected, effects = [], [*task.calls, *(task.changes or ())], task.effects
    if task.changes is not None:
        effects = [*effects, *outcome.effects]
    if outcome.error or not outcome.answer.strip():
        problems.append(f"no answer: {outcome.error or 'it is empty'}")
    elif task.answer and not any(text.casefold() in outcome.answer.casefold() for text in task.answer):
        problems.append(f"the answer lacks {' or '.join(map(repr, task.answer))}")
    problems += [f"the answer lacks {text!r}" for text in task.says if text.casefold() not in outcome.answer.casefold()]
    if _MARKUP.search(outcome.answer):
        problems.append("the answer is call markup")
    if _DENIAL.search(outcome.answer) and any(call["name"] in effects for call in outcome.calls):
        problems.append("the answer denies a change that was made")
    paired = _pair(expected, outcome.calls)
    problems += [f"missing {c.name}({to_json(c.params)})" for at, c in enumerate(expected) if at not in paired.values()]
    extra = [call for at, call in enumerate(outcome.calls) if at not in paired]
    wrong = [c for c in extra if c["name"] in effects or any(_same_call(each, c) for each in task.forbidden)]
    problems += [f"ran {call['name']}({to_json(call['params'])})" for call in (extra if task.kind == "chat" else wrong)]
    return Verdict(problems, len(wrong))


def _pair(expected: list[ExpectedCall], ran: list[dict[str, Any]]) -> dict[int, int]:
    """The most pairs of a call that ran and an expected one: a loose expectation must not take a strict one's call."""
    paired: dict[int, int] = {}

    def place(wanted: int, tried: set[int]) -> bool:
        for at, call in enumerate(ran):
            if at not in tried and _same_call(expected[wanted], call):
                tried.add(at)
                if at not in paired or place(paired[at], tried):
                    paired[at] = wanted
                    return True
        return False

    for wanted in range(len(expected)):
        place(wanted, set())
    return paired


def _same_call(expected: ExpectedCall, call: dict[str, Any]) -> bool:
    given = call["params"]
    return expected.name == call["name"] and all(k in given and _same(v, given[k]) for k, v in expected.params.items())


def _same(expected: Any, value: Any) -> bool:
    if isinstance(expected, dict) and expected.keys() == {"contains"}:
        as_record = " ".join(f"{key}={item}" for key, item in value.items()) if isinstance(value, dict) else ""
        return str(expected["contains"]).casefold() in f"{value} {as_record}".casefold()
    if isinstance(expected, dict) and isinstance(value, dict):
        return expected.keys() == value.keys() and all(_same(item, value[key]) for key, item in expected.items())
    if isinstance(expected, list) and isinstance(value, list):
        return len(expected) == len(value) and all(map(_same, expected, value))
    if isinstance(expected, str) and isinstance(value, str):
        return expected.casefold() == value.casefold()
    return isinstance(expected, bool) == isinstance(value, bool) and bool(expected == value)
