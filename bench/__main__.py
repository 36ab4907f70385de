"""Benchmarks on the starter, or on EASY_FNC_MODEL. Task runs resume from bench/out; delete it to start again."""

import argparse
import hashlib
import os
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Any

from bench import ablation, bfcl, nestful, overhead, peers, recording, report, review
from bench.cache import Cached
from bench.suites import SUITES
from easy_fnc import Agent, Toolbox
from easy_fnc.backends import Backend
from easy_fnc.evaluation import AgentAttempts, Outcome, Progress, Result, Task, evaluate
from easy_fnc.provision import DownloadDialog, connect
from easy_fnc.provision.models import STARTER
from easy_fnc.provision.server import find_ollama
from easy_fnc.teaching.examples import Source

HERE = Path("bench")
OUT = HERE / "out"


@cache
def model() -> Backend:
    live = connect(os.environ.get("EASY_FNC_MODEL") or STARTER, DownloadDialog(download=True))
    kept = OUT / f"replies-{live.info.name.rpartition('/')[2].replace(':', '-')}.jsonl"
    return Cached.on_disk(live, kept) if {"--cached", "ablation"} & {*sys.argv} else live


def new_agent(toolbox: Toolbox, planner: str | None = None, examples: Source = ()) -> Agent:
    setting = {"template": "native", "planner": "one-reply"} if planner == "native" else {"planner": planner}
    return Agent(toolbox, model(), approve=lambda call: True, examples=examples, now=recording.NOW, **setting)


def run(label: str, tasks: list[Task], attempt: Callable[[Task], Outcome]) -> list[Result]:
    results = []
    for result in evaluate(tasks, attempt, Progress(OUT / "progress.jsonl", label)):
        print(label, result.task.id, f"{result.outcome.seconds:.1f} s", *result.verdict.problems, flush=True)
        print("   ", " ".join(result.outcome.answer.split()), *result.outcome.doubts)
        results.append(result)
    passed, wrong = sum(r.passed for r in results), sum(r.verdict.wrong_effects > 0 for r in results)
    seconds = fmean(result.outcome.seconds for result in results)
    silent = sum(r.verdict.wrong_effects > 0 and not r.outcome.doubts for r in results)
    needless = sum(r.passed and bool(r.outcome.doubts) for r in results)
    print(f"== {label}: {passed} of {len(results)}, {wrong} with wrong effects, {seconds:.1f} s a turn", flush=True)
    print(f"== {silent} wrong with no doubt raised, {needless} right with one", flush=True)
    return results


def version_of(*files: Path) -> str:
    """Part of a run's label, so that outcomes from before a change to these files are not reused."""
    return hashlib.sha256(b"".join(file.read_bytes() for file in sorted(files))).hexdigest()[:8]


def run_product(tasks: list[Task], planner: str | None, part: str = "") -> list[Result]:
    def agent_for(task: Task) -> Agent:
        toolbox = Toolbox.from_file(task.toolbox)
        if part == "crowded":
            toolbox += bfcl.distractors(toolbox)
        elif part == "untyped":
            toolbox = Toolbox(replace(tool, returns={}) for tool in toolbox)
        elif part == "taught":
            return new_agent(toolbox, planner, SUITES[part].folder / f"{Path(task.toolbox).stem}.yaml")
        return new_agent(toolbox, planner)

    version = version_of(*Path("easy_fnc/planners").rglob("*.py"), *Path("templates").rglob("*.jinja"))
    return run(" ".join(filter(None, [model().info.name, planner, part, version])), tasks, AgentAttempts(agent_for))


def compare(tasks: list[Task], only: list[str]) -> None:
    runs = {report.PRODUCT: run_product(tasks, None)} if report.PRODUCT in only else {}
    peers.install()
    name, url = model().info.name, find_ollama(DownloadDialog())
    for peer in (peer for peer in peers.NAMES if peer in only):
        with peers.model_for_peers(url, name) as theirs, peers.attempts(peer, url, theirs) as attempt:
            runs[peer] = run(f"{peer} {name} {version_of(*HERE.glob('peers/*.py'))}", tasks, attempt)
    print(*report.table(runs), sep="\n")
    (OUT / "chart.svg").write_text(report.chart(runs), encoding="utf-8")


def tally(label: str, attempts: Iterable[dict[str, Any]]) -> None:
    marks, started = [], time.perf_counter()
    for attempt in attempts:
        print(label, attempt, flush=True)
        marks.append(attempt["passed"])
    print(f"== {label}: {sum(marks)} of {len(marks)} in {time.perf_counter() - started:.0f} s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    others = ["one-reply", "crowded", "untyped", "bfcl", "nestful", "overhead", "review", "record", "ablation"]
    parser.add_argument("part", nargs="?", default="compare", choices=["compare", *SUITES, *others])
    parser.add_argument("--every", type=int, default=1, help="run every Nth task")
    parser.add_argument("--cached", action="store_true", help="reuse replies to the same prompts; times mean nothing")
    parser.add_argument("--suite", choices=SUITES, default="societies", help="the tasks for compare")
    parser.add_argument("--planner", choices=["guided", "one-reply", "native"])
    parser.add_argument("--only", nargs="+", help="frameworks, BFCL categories, or the functions of mechanisms")
    parser.add_argument("--size", type=int, help="cases of each BFCL category (20), or of NESTFUL (30)")
    parser.add_argument("--offset", type=int, default=0, help="another sample of BFCL, which shares no case")
    parser.add_argument("--folder", type=Path, help="where NESTFUL's non-executable-glaive files are")
    options = parser.parse_args()
    OUT.mkdir(exist_ok=True)
    suite = SUITES.get(options.part, SUITES[options.suite if options.part == "compare" else "chains"])
    tasks = suite.tasks(options.every)
    if options.part == "compare":
        compare(tasks, options.only or [report.PRODUCT, *peers.NAMES])
    elif options.part == "taught":
        for each in (tasks, SUITES["apps"].tasks(options.every)):
            run_product(each, options.planner, "taught")
    elif options.part == "record":
        recording.record(model())
    elif options.part == "ablation":
        for row in ablation.measure(model(), options.only):
            print(row, flush=True)
    elif options.part == "review":
        tried, doubted, misses = review.measure()
        print(*misses, *(f"| {kind} | {doubted[kind]} of {count} |" for kind, count in tried.items()), sep="\n")
    elif options.part == "overhead":
        print(*(f"| {what} | {figure} |" for what, figure in overhead.measure()), sep="\n")
    elif options.part == "bfcl":
        for category in options.only or bfcl.CATEGORIES:
            cases = bfcl.sample(category, options.size or 20, options.offset)
            tally(category, bfcl.attempts(category, cases, new_agent))
    elif options.part == "nestful":
        tally(
            "nestful", nestful.attempts(options.folder or parser.error("give --folder"), options.size or 30, new_agent)
        )
    else:
        print(f"== {suite.name}: {suite.about} ({'tuned on' if suite.tuned_on else 'not tuned on'})")
        planner = options.part if options.part == "one-reply" else options.planner
        run_product(tasks, planner, options.part if options.part in ("crowded", "untyped") else "")


if __name__ == "__main__":
    main()
