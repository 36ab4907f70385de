"""Other frameworks on the same model and server."""

import json
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import ollama
from huggingface_hub import hf_hub_download

from easy_fnc.evaluation import Outcome, Task
from easy_fnc.provision.models import STARTER

NAMES = ("ollama", "pydantic-ai", "smolagents")
_HERE = Path(__file__).parent
_ENVIRONMENT = _HERE.parents[1] / ".venv-peers"


def install() -> None:
    if not _ENVIRONMENT.exists():
        subprocess.run([sys.executable, "-m", "venv", _ENVIRONMENT], check=True)
    subprocess.run([_ENVIRONMENT / "bin/pip", "install", "-q", "-r", _HERE / "requirements.txt"], check=True)


def model_for_peers(url: str, starter: str) -> str:
    """The starter's weights with easy_fnc's sampling options, and with the tool prompt on the model's card."""
    card = Path(hf_hub_download(STARTER.removeprefix("hf:"), "README.md")).read_text(encoding="utf-8")
    prompt = re.findall(r'(?s)system_prompt = Template\("""(.*?)"""', card)[0].replace(
        "{{ tools }}", "{{ json .Tools }}"
    )
    client = ollama.Client(url, trust_env=False)
    template = client.show(starter).template or ""
    start, end = template.index("You can call"), template.index("When you have their results")
    options = {"temperature": 0, "repeat_penalty": 1.0, "num_ctx": 8192}
    client.create(
        "bench-peers", from_=starter, template=f"{template[:start]}{prompt}\n{template[end:]}", parameters=options
    )
    return "bench-peers"


@contextmanager
def attempts(peer: str, url: str, model: str) -> Iterator[Callable[[Task], Outcome]]:
    command = [_ENVIRONMENT / "bin/python", _HERE / "worker.py", peer, url, model]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as worker:

        def attempt(task: Task) -> Outcome:
            assert worker.stdin and worker.stdout
            print(task.model_dump_json(), file=worker.stdin, flush=True)
            return Outcome(**json.loads(worker.stdout.readline()))

        yield attempt
