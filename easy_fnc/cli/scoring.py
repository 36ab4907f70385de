"""`easy-fnc eval`."""

import json
from collections import defaultdict
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from statistics import fmean

from easy_fnc.agent import Agent
from easy_fnc.cli.session import Session
from easy_fnc.errors import EasyFncError
from easy_fnc.evaluation import AgentAttempts, Progress, Result, Task, evaluate, load_tasks
from easy_fnc.evaluation.pretending import pretended, task_of
from easy_fnc.json_data.values import shorten, to_json
from easy_fnc.terminal import one_line
from easy_fnc.toolbox import Toolbox


def evaluate_tasks(session: Session) -> int:
    options = session.options
    of_examples = options.path.suffix.lower() in (".yaml", ".yml")
    options.examples, is_pretended = options.path if of_examples else options.examples, of_examples or options.dry_run
    tasks = [] if of_examples else load_tasks(options.path)
    shared = session.toolbox() if of_examples or any(not task.toolbox for task in tasks) else Toolbox()
    if shared:
        session.refresh_examples(shared)
        tasks = _tasks_of_examples(session, shared) if of_examples else tasks
    # A broken file stops the run before any model is fetched.
    boxes = [shared, *map(Toolbox.from_file, dict.fromkeys(task.toolbox for task in tasks if task.toolbox))]
    if effects := ", ".join(dict.fromkeys(tool.name for box in boxes for tool in box if tool.effects)):
        way = "are noted, and do not run" if is_pretended else "really run, unasked (--dry-run only notes them)"
        session.err.say(f"These {way}: {effects}", "yellow")
    backend = session.connect(options.model, options.base_url)
    template, planner = session.setting(backend)
    taught = [{"request": each.request, "program": each.program} for each in session.examples.all]

    def new_agent(task: Task) -> Agent:
        toolbox = Toolbox.from_file(task.toolbox) if task.toolbox else shared
        others = [each for each in taught if not task.toolbox and not (of_examples and each["request"] == task.request)]
        return Agent(
            pretended(toolbox) if is_pretended else toolbox,
            backend,
            template=template,
            planner=planner,
            approve=lambda call: True,
            instructions=session.instructions,
            options=session.sampling,
            review=not options.no_review,
            examples=others,
        )

    kept = options.path.with_suffix(".progress.jsonl")
    if options.fresh:
        kept.unlink(missing_ok=True)
    sources = [file.path.read_bytes() for file in session.watched_files] if shared else []
    settings = [backend.info.name, template.path.read_bytes(), planner, shared.openai(), options.system, options.option]
    progress = Progress(kept, to_json([*settings, sources, taught, is_pretended, options.no_review]))
    if done := sum(bool(progress.get(task)) for task in tasks):
        session.err.say(f"Resuming: {done} of {len(tasks)} tasks are in {kept}. --fresh starts again.", "dim")
    results = []
    session.err.spin("Running the tasks")
    for result in evaluate(
        tasks, AgentAttempts(new_agent, session.watched.path if shared and session.watched else None), progress
    ):
        results.append(result)
        mark, style = ("✓", "green") if result.passed else ("✗", "red")
        session.err.say(f"{mark} {len(results)}/{len(tasks)} {result.task.id} {result.outcome.seconds:.1f} s", style)
        session.err.spin("Running the tasks")
    session.err.rest()
    _report(session, results, _since_last_run(options.path.with_suffix(".last.json"), results))
    return int(not all(result.passed for result in results))


def _tasks_of_examples(session: Session, toolbox: Toolbox) -> list[Task]:
    tasks = []
    for number, example in enumerate(session.examples.all, 1):
        try:
            tasks.append(task_of(example, number, toolbox))
        except EasyFncError as error:
            session.err.say(error, "yellow")
    if not tasks:
        raise EasyFncError(f"{session.options.path} holds no example to try. Add one with /teach.")
    return tasks


def _since_last_run(path: Path, results: list[Result]) -> dict[str, list[str]]:
    before, now = dict[str, bool](), {result.task.id: result.passed for result in results}
    with suppress(OSError, ValueError, TypeError):
        before = dict(json.loads(path.read_bytes()))
    path.write_text(to_json(now), encoding="utf-8")
    changed = [name for name, passed in now.items() if before.get(name, passed) != passed]
    return {"mended": [name for name in changed if now[name]], "broken": [name for name in changed if not now[name]]}


def _report(session: Session, results: list[Result], changed: dict[str, list[str]]) -> None:
    if session.options.json:
        tasks = [{"id": r.task.id, "passed": r.passed, **asdict(r.verdict), **asdict(r.outcome)} for r in results]
        session.print_json({"passed": sum(r.passed for r in results), "total": len(results), "tasks": tasks, **changed})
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
    session.out.table(["Kind", "Passed", "Wrong effects", "Doubted", "Mean seconds", "Mean tokens"], rows)
    for way, style in (("mended", "green"), ("broken", "red")):
        if changed[way]:
            session.out.say(f"{way.capitalize()} since the last run: {', '.join(changed[way])}", style)


def _row(kind: str, results: list[Result]) -> list[object]:
    return [
        kind,
        f"{sum(result.passed for result in results)} of {len(results)}",
        sum(result.verdict.wrong_effects > 0 for result in results),
        sum(bool(result.outcome.doubts) for result in results),
        f"{fmean(result.outcome.seconds for result in results):.1f}",
        f"{fmean(result.outcome.tokens for result in results):.0f}",
    ]
