"""A file of tasks: one JSON object to a line."""

from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from easy_fnc.common.files import read_text
from easy_fnc.errors import EasyFncError


class ExpectedCall(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str
    params: dict[str, Any] = {}


class Task(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    id: str = ""
    toolbox: str = ""  # a Python file beside the tasks; load_tasks makes it a path
    kind: str = "task"
    request: str = Field(min_length=1)
    before: list[str] = []
    calls: list[ExpectedCall] = []
    effects: list[str] = []
    answer: list[str] = []
    now: datetime | None = None  # the time at which the request is made
    changes: list[ExpectedCall] | None = None  # if given, these must run, and no other function with effects may
    forbidden: list[ExpectedCall] = []
    says: list[str] = []  # the answer must hold them all
    setup: str = ""  # a function of the toolbox's file, called before the task
    reset: str = ""  # and one for after it


def load_tasks(path: Path) -> list[Task]:
    tasks: dict[str, Task] = {}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip():
            continue
        try:
            task = Task.model_validate_json(line)
        except ValidationError as cause:
            problem = cause.errors()[0]
            reason = ": ".join([*map(str, problem["loc"]), problem["msg"]])
            raise EasyFncError(f"{path}, line {number}: {reason}. Write each task as one line of JSON.") from cause
        task.id, task.kind = task.id or f"line-{number}", task.kind.strip().casefold()
        if task.id in tasks:
            raise EasyFncError(f"{path}, line {number}: the id {task.id!r} is used twice. Give each task its own.")
        if task.toolbox:
            task.toolbox = str(path.parent / f"{task.toolbox.removesuffix('.py')}.py")
        tasks[task.id] = task
    if not tasks:
        raise EasyFncError(f'{path} holds no tasks. Add lines such as {{"request": "Hello", "kind": "chat"}}.')
    return list(tasks.values())
