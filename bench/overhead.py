"""The framework's own cost, without a model."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from statistics import median
from timeit import repeat

from easy_fnc import Limits, ParseError, Toolbox, parse_reply, run_plan, tool
from easy_fnc.values import to_json


def successor(number: int) -> int:
    return number + 1


@tool(parallel=True)
def nap() -> None:
    time.sleep(0.2)


def _seconds(work: Callable[[], object]) -> float:
    return median(repeat(work, number=1, repeat=5))


def _chain(length: int) -> list[dict]:
    return [
        {"name": "successor", "params": {"number": f"$n{n - 1}$" if n else 0}, "output": f"n{n}"} for n in range(length)
    ]


def _parse(text: str) -> None:
    with suppress(ParseError):
        parse_reply(text)


def measure() -> Iterator[tuple[str, str]]:
    box, roomy = Toolbox([successor, nap]), Limits(calls=10_000)
    for length in (1_000, 10_000):
        seconds = _seconds(partial(run_plan, _chain(length), box, limits=roomy))
        yield f"Check and run a chain of {length:,} calls", f"{1e3 * seconds / length:.3f} ms a call"
    script = "import time; start = time.perf_counter(); import easy_fnc; print(time.perf_counter() - start)"
    imports = [float(subprocess.check_output([sys.executable, "-c", script])) for _ in range(5)]
    yield "import easy_fnc", f"{1e3 * median(imports):.0f} ms"
    yield "8 parallel calls of 0.2 s", f"{_seconds(partial(run_plan, [{'name': 'nap'}] * 8, box)):.3f} s"
    small, large = (_seconds(partial(_parse, to_json(_chain(length)))) for length in (1_000, 10_000))
    yield "Parse 1,000 and 10,000 calls", f"{1e3 * small:.0f} and {1e3 * large:.0f} ms"
    for unit in ("[", "{", '"', "['", '[{"name": "', "f(", "<tool_call>", "```", "<think>", "$a"):
        small, large = (_seconds(partial(_parse, unit * (size // len(unit)))) for size in (100_000, 1_000_000))
        yield f"Parse 0.1 and 1 MB of {unit}", f"{1e3 * small:.0f} and {1e3 * large:.0f} ms"
