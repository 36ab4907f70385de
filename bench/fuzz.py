"""Fuzz the parser and the compiler with atheris: any text must give a plan that runs, an answer or a clear error."""

import json
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["easy_fnc"]):
    from easy_fnc import ParseError, PlanError, Toolbox, parse_reply, run_plan


def add(a: int, b: int) -> int:
    return a + b


def search(query: str, tags: list[str] | None = None, filters: dict | None = None) -> list[str]:
    return []


TOOLBOX = Toolbox([add, search])
PROGRAMS = [
    "for n in range(3):\n    if n % 2 or search('a'):\n        print(add(n, 1))\n    else:\n        continue",
    "best = max([{'n': add(1, 2)}], key=lambda r: r['n'])\nsearch(f'{best[\"n\"]:>3}'.strip(), [w for w in 'ab'])",
]


def check(data: bytes) -> None:
    with suppress(ParseError, PlanError):
        run_plan(parse_reply(data.decode(errors="surrogateescape"), TOOLBOX).calls, TOOLBOX)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as corpus:
        for at, line in enumerate(Path("tests/data/replies.jsonl").read_bytes().splitlines()):
            Path(corpus, str(at)).write_bytes(json.loads(line)["reply"].encode())
        for at, program in enumerate(PROGRAMS):
            Path(corpus, f"program{at}").write_text(program)
        atheris.Setup([*sys.argv, corpus], check)
        atheris.Fuzz()
