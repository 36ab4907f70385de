"""The suites of tasks, as tasks/suites.yaml lists them."""

import json
from dataclasses import dataclass
from pathlib import Path

from ruamel.yaml import YAML

from easy_fnc.evaluation import Task, load_tasks

_FOLDER = Path(__file__).with_name("tasks")


@dataclass(frozen=True)
class Suite:
    name: str
    about: str
    tuned_on: bool
    alias: str = ""

    @property
    def folder(self) -> Path:
        return _FOLDER / self.name

    def tasks(self, every: int = 1) -> list[Task]:
        listed = load_tasks(self.folder / "tasks.jsonl")
        toolboxes = list(dict.fromkeys(task.toolbox for task in listed))
        # Each toolbox starts one task later, so that a part of the tasks still holds every kind.
        return [task for at, task in enumerate(listed) if (at + toolboxes.index(task.toolbox)) % every == 0]

    def programs(self) -> dict[str, str]:
        """A right program for each task, by its id. Only some suites have them."""
        entries = map(json.loads, (self.folder / "programs.jsonl").read_bytes().splitlines())
        return {entry["id"]: entry["program"] for entry in entries}


_LISTED = [Suite(name, **facts) for name, facts in YAML(typ="safe").load(_FOLDER / "suites.yaml").items()]
SUITES = {name: suite for suite in _LISTED for name in (suite.name, suite.alias) if name}
