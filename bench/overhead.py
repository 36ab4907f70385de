"""The framework's own cost, without a model."""

import asyncio
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from statistics import median
from tempfile import TemporaryDirectory
from timeit import repeat

from easy_fnc import Agent, Limits, ParseError, ScriptedBackend, Toolbox, parse_reply, run_plan, tool
from easy_fnc.json_data.values import to_json


def successor(number: int) -> int:
    return number + 1


@tool(parallel=True)
def nap() -> None:
    time.sleep(0.2)


async def fetch() -> str:
    await asyncio.sleep(0.2)
    return "fetched"


def _filter_and_map(count: int) -> None:
    def rows() -> list[dict]:
        return [{"id": at, "size": at % 100} for at in range(count)]

    box = Toolbox([rows, successor])
    program = "for row in rows():\n    if row['size'] > 98:\n        successor(row['id'])"
    assert len(run_plan(parse_reply(program, box).calls, box).steps) == 1 + count // 100


def _runaway(program: str) -> None:
    box = Toolbox([successor])
    assert not run_plan(parse_reply(program, box).calls, box).ok


async def _concurrent_turns(count: int) -> None:
    box = Toolbox([fetch])
    await asyncio.gather(*(Agent(box, ScriptedBackend(["fetch()", "Done."])).ask_async("Go") for _ in range(count)))


def _seconds(work: Callable[[], object]) -> float:
    return median(repeat(work, number=1, repeat=5))


def _chain(length: int) -> list[dict]:
    return [
        {"name": "successor", "params": {"number": f"$n{n - 1}$" if n else 0}, "output": f"n{n}"} for n in range(length)
    ]


def _import_seconds() -> float:
    """With its bytecode written, as an installed package has it."""
    script = "import time; start = time.perf_counter(); import easy_fnc; print(time.perf_counter() - start)"
    with TemporaryDirectory() as cache:
        env = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": cache}
        runs = [float(subprocess.check_output([sys.executable, "-c", script], env=env)) for _ in range(6)]
    return median(runs[1:])


def _parse(text: str) -> None:
    with suppress(ParseError):
        parse_reply(text)


def measure() -> Iterator[tuple[str, str]]:
    box, roomy = Toolbox([successor, nap]), Limits(calls=10_000)
    for length in (1_000, 10_000):
        seconds = _seconds(partial(run_plan, _chain(length), box, limits=roomy))
        yield f"Check and run a chain of {length:,} calls", f"{1e3 * seconds / length:.3f} ms a call"
    for count in (10_000, 100_000):
        yield f"Filter {count:,} rows, and call for each match", f"{_seconds(partial(_filter_and_map, count)):.2f} s"
    nested = "successor(len([1 for a in range(9999) for b in range(9999) if a < 0]))"
    yield "Stop two nested loops at the limit", f"{_seconds(partial(_runaway, nested)):.2f} s"
    yield (
        "100 turns at once, each with a 0.2 s async tool",
        f"{_seconds(lambda: asyncio.run(_concurrent_turns(100))):.2f} s",
    )
    yield "import easy_fnc", f"{1e3 * _import_seconds():.0f} ms"
    yield "8 parallel calls of 0.2 s", f"{_seconds(partial(run_plan, [{'name': 'nap'}] * 8, box)):.3f} s"
    small, large = (_seconds(partial(_parse, to_json(_chain(length)))) for length in (1_000, 10_000))
    yield "Parse 1,000 and 10,000 calls", f"{1e3 * small:.0f} and {1e3 * large:.0f} ms"
    for unit in ("[", "{", '"', "['", '[{"name": "', "f(", "<tool_call>", "```", "<think>", "$a"):
        small, large = (_seconds(partial(_parse, unit * (size // len(unit)))) for size in (100_000, 1_000_000))
        yield f"Parse 0.1 and 1 MB of {unit}", f"{1e3 * small:.0f} and {1e3 * large:.0f} ms"
