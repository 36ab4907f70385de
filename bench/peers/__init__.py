"""Other frameworks on the same model and server."""

import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import ollama

from easy_fnc.evaluation import Outcome, Task

NAMES = ("ollama", "pydantic-ai", "smolagents")
_MODEL = "bench-peers"
_HERE = Path(__file__).parent
_ENVIRONMENT = _HERE.parents[1] / ".venv-peers"


def install() -> None:
    if not _ENVIRONMENT.exists():
        subprocess.run([sys.executable, "-m", "venv", _ENVIRONMENT], check=True)
    subprocess.run([_ENVIRONMENT / "bin/pip", "install", "-q", "-r", _HERE / "requirements.txt"], check=True)


@contextmanager
def model_for_peers(url: str, starter: str) -> Iterator[str]:
    """The starter with easy_fnc's sampling options. Its chat template holds the tool format that it was trained on."""
    options = {"temperature": 0, "repeat_penalty": 1.0, "num_ctx": 8192}
    client = ollama.Client(url, trust_env=False)
    client.create(_MODEL, from_=starter, parameters=options)
    try:
        yield _MODEL
    finally:
        client.delete(_MODEL)  # a later chat might take it for the user's own model


@contextmanager
def attempts(peer: str, url: str, model: str) -> Iterator[Callable[[Task], Outcome]]:
    command = [_ENVIRONMENT / "bin/python", _HERE / "worker.py", peer, url, model]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as worker:

        def attempt(task: Task) -> Outcome:
            assert worker.stdin and worker.stdout
            print(task.model_dump_json(), file=worker.stdin, flush=True)
            return Outcome(**json.loads(worker.stdout.readline()))

        yield attempt
