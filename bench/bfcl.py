"""The Berkeley Function Calling Leaderboard, scored by its own checker. Only even-numbered ids are read."""

import json
import subprocess
import sys
import types
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from easy_fnc import Agent, Toolbox
from easy_fnc.errors import BackendError, LimitError, PlanError
from easy_fnc.plan.references import substitute

CATEGORIES = ("simple_python", "multiple", "parallel", "parallel_multiple", "irrelevance")
_RELEASE = "bfcl-eval==2026.3.23"
_OUT = Path(__file__).with_name("out")


@cache
def _unpacked() -> Path:
    folder = _OUT / "bfcl"
    if not folder.exists():
        subprocess.run([sys.executable, "-m", "pip", "download", "-q", "--no-deps", "-d", _OUT, _RELEASE], check=True)
        zipfile.ZipFile(next(_OUT.glob("bfcl_eval-*.whl"))).extractall(folder)
    return folder


def cases(category: str, kind: str = "") -> list[dict[str, Any]]:
    path = _unpacked() / "bfcl_eval/data" / kind / f"BFCL_v4_{category}.json"
    entries = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return [entry for entry in entries if int(entry["id"].rpartition("_")[2]) % 2 == 0]


def sample(category: str, size: int, offset: int) -> list[dict[str, Any]]:
    """Evenly spaced. Samples at different offsets share no case, so one can be tuned on and another reported."""
    listed = cases(category)
    return listed[offset :: max(len(listed) // size, 1)][:size]


def distractors(taken: Toolbox) -> Toolbox:
    """The functions of the simple_python cases, once for each name."""
    entries = {entry["name"]: entry for case in cases("simple_python") for entry in case["function"]}
    return Toolbox.from_schemas(entry for name, entry in entries.items() if name not in taken)


@cache
def _checker() -> Callable[..., dict[str, Any]]:
    sys.path.append(str(_unpacked()))
    # That module imports every vendor's client, and the checker reads one flag from it.
    models = types.ModuleType("bfcl_eval.constants.model_config")
    models.MODEL_CONFIG_MAPPING = defaultdict(lambda: types.SimpleNamespace(underscore_to_dot=False))
    sys.modules[models.__name__] = models
    from bfcl_eval.constants.enums import Language
    from bfcl_eval.eval_checker.ast_eval.ast_checker import ast_checker

    return lambda functions, calls, answer, category: ast_checker(
        functions, calls, answer, Language.PYTHON, category, ""
    )


def attempts(category: str, chosen: list[dict[str, Any]], new_agent: Callable[[Toolbox], Agent]) -> Iterator[dict]:
    answers = (
        {} if category == "irrelevance" else {a["id"]: a["ground_truth"] for a in cases(category, "possible_answer")}
    )
    for case in chosen:
        request = "\n".join(message["content"] for message in case["question"][0])
        try:
            planned = new_agent(Toolbox.from_schemas(case["function"])).plan(request).calls
        except (PlanError, LimitError, BackendError) as error:
            yield {"id": case["id"], "passed": False, "calls": [], "why": str(error)}
            continue
        calls = [{call.name: substitute(call.params, (), str)} for call in planned]
        if category == "irrelevance":
            verdict = {"valid": not calls}
        else:
            verdict = _checker()(case["function"], calls, answers[case["id"]], category)
        yield {"id": case["id"], "passed": verdict["valid"], "calls": calls, "why": str(verdict.get("error", ""))}
