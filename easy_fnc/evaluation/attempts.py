"""Attempting tasks, and keeping the outcomes so that a run can resume."""

import hashlib
import json
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from easy_fnc.agent import Agent
from easy_fnc.errors import BackendError, ContextError, EasyFncError
from easy_fnc.evaluation.scoring import Outcome, Verdict, score
from easy_fnc.evaluation.tasks import Task
from easy_fnc.json_data.values import jsonable
from easy_fnc.plan.invoke import finished
from easy_fnc.toolbox.loading import loaded_module


@dataclass
class Result:
    task: Task
    outcome: Outcome
    verdict: Verdict

    @property
    def passed(self) -> bool:
        return not self.verdict.problems


class Progress:
    """Outcomes on disk. One is used again only for the same task, toolbox file and `settings`."""

    def __init__(self, path: Path, settings: str) -> None:
        self.path, self._settings = path, settings
        self._outcomes: dict[str, Outcome] = {}
        for line in path.read_bytes().splitlines() if path.exists() else ():
            with suppress(ValueError, TypeError):  # a line cut by a kill: its task runs again
                key, outcome = json.loads(line)
                self._outcomes[key] = Outcome(**outcome)

    def get(self, task: Task) -> Outcome | None:
        return self._outcomes.get(self._key(task))

    def add(self, task: Task, outcome: Outcome) -> None:
        with self.path.open("a", encoding="utf-8") as file:
            file.write(f"\n{json.dumps([self._key(task), asdict(outcome)])}")

    def _key(self, task: Task) -> str:
        source = Path(task.toolbox).read_bytes() if Path(task.toolbox).is_file() else b""
        source += f"{task.setup} {task.reset}".strip().encode()
        return hashlib.sha256(
            json.dumps([self._settings, task.id, task.before, task.request, str(task.now)]).encode() + source
        ).hexdigest()


def evaluate(tasks: Iterable[Task], attempt: Callable[[Task], Outcome], progress: Progress) -> Iterator[Result]:
    """Tasks on one toolbox run together, so that the server reads its functions once."""
    for task in sorted(tasks, key=lambda task: task.toolbox):
        if not (outcome := progress.get(task)):
            outcome = attempt(task)
            progress.add(task, outcome)
        yield Result(task, outcome, score(task, outcome))


@dataclass
class AgentAttempts:
    new_agent: Callable[[Task], Agent]
    functions: Path | None = None  # the file of the tasks that name none

    def __call__(self, task: Task) -> Outcome:
        agent = self.new_agent(task)
        setup, reset = (self._hook(task, name) for name in (task.setup, task.reset))
        setup()
        try:
            return self._attempt(agent, task)
        finally:
            reset()

    def _hook(self, task: Task, name: str) -> Callable[[], object]:
        path = Path(task.toolbox) if task.toolbox else self.functions
        if not callable(function := getattr(path and loaded_module(path), name, None) if name else tuple):
            raise EasyFncError(f"Task {task.id} names {name!r}, which is no function in {path}. Define it there.")
        return lambda: finished(function())

    def _attempt(self, agent: Agent, task: Task) -> Outcome:
        agent.now, outcome = task.now or agent.now, Outcome()
        for request in task.before:
            self._ask(agent, request, Outcome())
        earlier, model = len(agent.conversation.turns), agent.planning.model
        started, tokens = time.perf_counter(), model.generated_tokens
        self._ask(agent, task.request, outcome)
        outcome.seconds, outcome.tokens = time.perf_counter() - started, model.generated_tokens - tokens
        steps = [step for turn in agent.conversation.turns[earlier:] for step in turn.steps if step.status == "done"]
        outcome.calls = [{"name": step.name, "params": jsonable(step.params)} for step in steps]
        outcome.effects = list(dict.fromkeys(step.name for step in steps if step.effects))
        outcome.doubts = [doubt for turn in agent.conversation.turns[earlier:] for doubt in turn.doubts]
        return outcome

    @staticmethod
    def _ask(agent: Agent, request: str, outcome: Outcome) -> None:
        try:
            outcome.answer = agent.ask(request).answer
        except EasyFncError as error:
            # A server that is down says nothing about the model, so it stops the run and is not scored.
            if isinstance(error, BackendError) and error.__cause__ and not isinstance(error, ContextError):
                raise
            outcome.error = str(error)
