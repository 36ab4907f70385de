"""`easy-fnc doctor`."""

from dataclasses import asdict, dataclass
from typing import Any

from easy_fnc.agent import Agent
from easy_fnc.backends import Backend
from easy_fnc.cli.session import Session
from easy_fnc.evaluation import AgentAttempts, score
from easy_fnc.evaluation.checkup import checkup_tasks, checkup_toolbox
from easy_fnc.provision import remember_setting
from easy_fnc.templating import DEFAULT


@dataclass
class Trial:
    name: str
    template: str | None  # None: the one that is picked for the model
    planner: str
    passed: int = 0
    wrong_effects: int = 0
    seconds: float = 0.0


def doctor(session: Session) -> int:
    options = session.options
    backend = session.connect(options.model, options.base_url)
    facts, trials = _facts(backend), _trials(session, backend)
    if not options.json:
        session.out.table(["", ""], facts.items())
    for trial in trials:
        _run(session, backend, trial)
    best = min(trials, key=lambda trial: (trial.wrong_effects - trial.passed, trial.seconds))
    path = (
        remember_setting(backend.info.name, best.template, best.planner)
        if best.passed and not options.no_history
        else None
    )
    if options.json:
        session.print_json(facts | {"trials": list(map(asdict, trials)), "best": best.name if best.passed else None})
        return 0 if best.passed else 1
    count = len(checkup_tasks())
    rows = [(t.name, f"{t.passed} of {count}", t.wrong_effects, f"{t.seconds / count:.1f}") for t in trials]
    session.out.say()
    session.out.table(["Planner", "Passed", "Wrong effects", "Seconds a turn"], rows)
    if not best.passed:
        session.out.say("\nNo planner passed a task. Try a larger model, or one that is trained for tools.", "red")
        return 1
    session.out.say(f"\nBest: {best.name}." + (f" It is now this model's default, saved in {path}." if path else ""))
    return 0


def _facts(backend: Backend) -> dict[str, Any]:
    from easy_fnc.backends.ollama import OllamaBackend

    info, server, device = backend.info, backend.info.url or "in this process, or hosted", "unknown"
    if isinstance(backend, OllamaBackend):
        server, share = f"Ollama {backend.version}", backend.share_on_gpu()
        device = {None: "unknown", 0.0: "CPU", 1.0: "GPU"}.get(share) or f"{share:.0%} GPU, the rest CPU"
    abilities = {
        "tools": info.tools,
        "schemas": info.schemas,
        "log-probabilities": info.logprobs,
        "pictures": info.vision,
    }
    can = ", ".join(name for name, is_able in abilities.items() if is_able) or "text only"
    return {"model": info.name, "server": server, "runs on": device, "context": info.context, "can do": can}


def _trials(session: Session, backend: Backend) -> list[Trial]:
    named = session.options.template
    prompted = DEFAULT if session.template(named, backend).settings.native else named
    return [
        *[Trial("guided", named, "guided")] * backend.info.logprobs,
        Trial("one-reply", prompted, "one-reply"),
        *[Trial("native", "native", "one-reply")] * backend.info.tools,
    ]


def _run(session: Session, backend: Backend, trial: Trial) -> None:
    setting: dict[str, Any] = {"template": session.template(trial.template, backend), "planner": trial.planner}
    attempt = AgentAttempts(
        lambda _: Agent(checkup_toolbox(), backend, approve=lambda call: True, options=session.sampling, **setting)
    )
    tasks = checkup_tasks()
    for number, task in enumerate(tasks, 1):
        session.err.spin(f"Trying {trial.name}: task {number} of {len(tasks)}")
        outcome = attempt(task)
        verdict = score(task, outcome)
        trial.passed += not verdict.problems
        trial.wrong_effects += verdict.wrong_effects > 0
        trial.seconds += outcome.seconds
    session.err.rest()
