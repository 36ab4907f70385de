"""Fuzz the parser with atheris: any text must give calls, an answer or a ParseError."""

import json
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["easy_fnc"]):
    from easy_fnc import ParseError, PlanError, Toolbox, parse_reply
    from easy_fnc.plan import Interpreter


def add(a: int, b: int) -> int:
    return a + b


def search(query: str, tags: list[str] | None = None, filters: dict | None = None) -> list[str]:
    return []


TOOLBOX = Toolbox([add, search])


def check(data: bytes) -> None:
    with suppress(ParseError, PlanError):
        Interpreter(parse_reply(data.decode(errors="surrogateescape"), TOOLBOX).calls, TOOLBOX)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as corpus:
        for at, line in enumerate(Path("tests/data/replies.jsonl").read_bytes().splitlines()):
            Path(corpus, str(at)).write_bytes(json.loads(line)["reply"].encode())
        atheris.Setup([*sys.argv, corpus], check)
        atheris.Fuzz()
