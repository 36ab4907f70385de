"""Plans against NESTFUL's Glaive set, compared by their functions and references."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from easy_fnc import Agent, EasyFncError, Toolbox


def _toolbox(specs: list[dict[str, Any]]) -> Toolbox:
    def described(members: dict[str, Any]) -> dict[str, Any]:
        required = [name for name, member in members.items() if member.get("required") is True]
        return {"type": "object", "properties": members, "required": required}

    def schema(spec: dict[str, Any]) -> dict[str, Any]:
        parameters = spec.get("query_parameters", spec.get("parameters", {}))
        return spec | {"parameters": described(parameters), "returns": described(spec["output_parameters"])}

    return Toolbox.from_schemas(map(schema, {spec["name"]: spec for spec in specs}.values()))


def _shape(calls: list[tuple[str, dict[str, Any], str]]) -> Counter[Any]:
    """Each call's function, and which field of which function each of its arguments takes."""
    made_by = {label: name for name, _, label in calls}
    pattern = r"\$(\w+)([^$\s]*)\$"
    return Counter(
        (name, frozenset((k, made_by.get(v), p) for k in args for v, p in re.findall(pattern, json.dumps(args[k]))))
        for name, args, _ in calls
        if name != "var_result"
    )


def attempts(folder: Path, size: int, new_agent: Callable[[Toolbox], Agent]) -> Iterator[dict[str, Any]]:
    """The model is offered the functions that the case's own plan uses."""
    specs, cases = (
        json.loads((folder / f"non-executable-glaive-{part}.json").read_bytes()) for part in ("spec", "data")
    )
    for case in cases[:size]:
        expected = [(call["name"], call["arguments"], call.get("label", "")) for call in case["output"]]
        toolbox = _toolbox([spec for spec in specs if spec["name"] in {name for name, _, _ in expected}])
        try:
            planned = [(c.name, c.params, c.output or "") for c in new_agent(toolbox).plan(case["input"]).calls]
        except EasyFncError:
            planned = []
        yield {"passed": _shape(planned) == _shape(expected), "calls": planned}
