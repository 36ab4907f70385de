"""`easy-fnc eval`."""

from collections import defaultdict
from dataclasses import asdict
from statistics import fmean
from typing import Any

from easy_fnc.agent import Agent
from easy_fnc.cli.session import Session
from easy_fnc.errors import EasyFncError
from easy_fnc.evaluation import AgentAttempts, Progress, Result, Task, evaluate, load_tasks
from easy_fnc.json_data.values import shorten, to_json
from easy_fnc.terminal import one_line
from easy_fnc.toolbox import Toolbox


def evaluate_tasks(session: Session) -> int:
    options = session.options
    if options.dry_run:
        raise EasyFncError(
            "eval scores the calls that ran, so it has no --dry-run. Use functions that are safe to run."
        )
    tasks = load_tasks(options.path)
    shared = session.toolbox() if any(not task.toolbox for task in tasks) else Toolbox()
    for path in {task.toolbox for task in tasks if task.toolbox}:
        Toolbox.from_file(path)  # a broken one stops the run before any model is fetched
    backend = session.connect(options.model, options.base_url)
    template, planner = session.setting(backend)

    def new_agent(task: Task) -> Agent:
        toolbox = Toolbox.from_file(task.toolbox) if task.toolbox else shared
        told: dict[str, Any] = {"instructions": session.instructions, "options": session.sampling}
        return Agent(toolbox, backend, template=template, planner=planner, approve=lambda call: True, **told)

    kept = options.path.with_suffix(".progress.jsonl")
    if options.fresh:
        kept.unlink(missing_ok=True)
    settings = [backend.info.name, template.path.read_bytes(), planner, shared.openai(), options.system, options.option]
    progress = Progress(kept, to_json(settings))
    if done := sum(bool(progress.get(task)) for task in tasks):
        session.err.say(f"Resuming: {done} of {len(tasks)} tasks are in {kept}. --fresh starts again.", "dim")
    results = []
    session.err.spin("Running the tasks")
    for result in evaluate(tasks, AgentAttempts(new_agent), progress):
        results.append(result)
        mark, style = ("✓", "green") if result.passed else ("✗", "red")
        session.err.say(f"{mark} {len(results)}/{len(tasks)} {result.task.id} {result.outcome.seconds:.1f} s", style)
        session.err.spin("Running the tasks")
    session.err.rest()
    _report(session, results)
    return 0


def _report(session: Session, results: list[Result]) -> None:
    if session.options.json:
        tasks = [{"id": r.task.id, "passed": r.passed, **asdict(r.verdict), **asdict(r.outcome)} for r in results]
        session.print_json({"passed": sum(r.passed for r in results), "total": len(results), "tasks": tasks})
        return
    kinds: dict[str, list[Result]] = defaultdict(list)
    for result in results:
        kinds[result.task.kind].append(result)
        if not result.passed:
            session.out.say(f"\n{result.task.id}: {one_line(result.task.request)}", "bold")
            for problem in result.verdict.problems:
                session.out.say(f"  {problem}", "red")
            session.out.say(f"  answer: {shorten(one_line(result.outcome.answer), 200)}", "dim")
    session.out.say()
    rows = [_row(kind, group) for kind, group in (*kinds.items(), ("all", results))]
    session.out.table(["Kind", "Passed", "Wrong effects", "Mean seconds", "Mean tokens"], rows)


def _row(kind: str, results: list[Result]) -> list[object]:
    return [
        kind,
        f"{sum(result.passed for result in results)} of {len(results)}",
        sum(result.verdict.wrong_effects > 0 for result in results),
        f"{fmean(result.outcome.seconds for result in results):.1f}",
        f"{fmean(result.outcome.tokens for result in results):.0f}",
    ]
