"""The review without a model: right programs should pass it, and spoilt ones should not."""

import ast
import json
import random
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from bench.suites import SUITES
from easy_fnc import Agent, Completion, EasyFncError, ModelInfo, Prompt, Toolbox, Turn
from easy_fnc.backends import OnText
from easy_fnc.evaluation import Task
from easy_fnc.toolbox.names import is_identifier

WITH_PROGRAMS = [SUITES["household"], SUITES["apps"]]
NOW = datetime(2026, 12, 7, 9)


@dataclass
class StandIn:
    """It writes one program, whatever it is told. It knows which changes are wanted, and names no words."""

    program: str
    wanted: list[str]
    info = ModelInfo("stand-in", billions=8, schemas=True)

    def generate(self, prompt: Prompt, on_text: OnText | None = None) -> Completion:
        asked = (prompt.schema or {}).get("properties", {})
        if "changes" in asked or "words" in asked:
            return Completion(json.dumps({"changes": self.wanted, "words": ""}))
        has_run = (
            "Results (data" in prompt.messages[-1]["content"] and " failed: " not in prompt.messages[-1]["content"]
        )
        return Completion("Is there anything else?" if has_run else f"```python\n{self.program}\n```")


def play(task: Task, program: str, wanted: list[str]) -> Turn:
    earlier = PROGRAMS.get(next((t.id for t in TASKS.values() if [t.request] == task.before), ""), "")
    agent = Agent(Toolbox.from_file(task.toolbox), StandIn(earlier, []), approve=lambda _: True, now=task.now or NOW)
    for request in task.before:
        agent.ask(request)
    agent.use(StandIn(program, wanted))
    turn = Turn(task.request)
    try:
        return agent.finish(turn)
    except EasyFncError:
        return turn


def spoilt(program: str, box: Toolbox, right: Turn, chance: random.Random) -> Iterator[tuple[str, str]]:
    """One program for each kind of fault that this one can have."""

    def with_value(call: ast.Call, at: int, value: object) -> str:
        old, call.args[at] = call.args[at], ast.Constant(value)
        text, call.args[at] = ast.unparse(tree), old
        return text

    tree, ways = ast.parse(program), dict[str, list[str]]()
    made = {step.name: step for step in right.changes}
    for call in (n for n in ast.walk(tree) if isinstance(n, ast.Call) and ast.unparse(n.func) in made):
        step = made[ast.unparse(call.func)]
        for at, name in enumerate(list(box[step.name].properties)[: len(call.args)]):
            for kind, value in _wrong_values(name, step.params[name], right, chance):
                ways.setdefault(kind, []).append(with_value(call, at, value))
        places = [n for part in ast.walk(call) if isinstance(part, ast.Subscript) for n in ast.walk(part.slice)]
        for constant in (n for n in ast.walk(call) if isinstance(n, ast.Constant) and n not in places):
            if type(old := constant.value) in (int, float) and old > 0 and "date(" not in ast.unparse(call):
                constant.value = round(old * 1000, 6)
                ways.setdefault("a factor of 1,000", []).append(ast.unparse(tree))
                constant.value = old
    changes = [line for line in tree.body if re.search(rf"\b({'|'.join(made)})\(", ast.unparse(line))]
    if made and changes[1:]:
        tree.body.remove(changes[-1])
        ways["a dropped second change"] = [ast.unparse(tree)]
    yield from ((kind, chance.choice(programs)) for kind, programs in ways.items())


def _wrong_values(name: str, value: object, right: Turn, chance: random.Random) -> Iterator[tuple[str, object]]:
    if isinstance(value, date):
        yield "another day", str(value + timedelta(chance.choice([-3, -2, -1, 1, 2, 3])))
    elif is_identifier(name):
        invented = chance.randrange(600, 999)
        yield "an invented id", invented if isinstance(value, int) else re.sub(r"\d+", str(invented), str(value))
        rows = [row for step in right.steps if isinstance(step.result, list) for row in step.to_dict()["result"]]
        ids = [row.get(name, row.get("id")) for row in rows if isinstance(row, dict)]
        used = [step.params.get(name) for step in right.changes]
        if value in ids and (others := [each for each in ids if each and each not in used]):
            yield "another row of the table", chance.choice(others)
    elif isinstance(value, str) and "@" in value:
        yield "an invented address", f"{chance.choice(['info', 'admin', 'landlord'])}@{value.partition('@')[2]}"


TASKS = {task.id: task for suite in WITH_PROGRAMS for task in suite.tasks()}
PROGRAMS = {name: program for suite in WITH_PROGRAMS for name, program in suite.programs().items()}


def measure(seed: int = 0) -> tuple[Counter[str], Counter[str], list[str]]:
    """How many programs of each kind were tried and were doubted, and a line for each that went the wrong way."""
    chance, tried, doubted, lines = random.Random(seed), Counter[str](), Counter[str](), []
    for name, program in PROGRAMS.items():
        task = TASKS[name]
        wanted = [effect for effect in task.effects if f"{effect}(" in program]
        right = play(task, program, wanted)
        assert right.ok, f"{name} did not run: {right.receipt}"
        label = "right, with a change" if right.changes else "right, without one"
        cases = [(label, program, right)]
        cases += [
            (kind, p, play(task, p, wanted))
            for kind, p in spoilt(program, Toolbox.from_file(task.toolbox), right, chance)
        ]
        for kind, text, turn in cases:
            tried[kind] += 1
            doubted[kind] += bool(turn.doubts)
            if bool(turn.doubts) == (turn is right):
                lines.append(f"{name}, {kind}: {turn.doubts or text!r}")
    return tried, doubted, lines
