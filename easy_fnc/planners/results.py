"""Results as a model reads them."""

from collections import defaultdict
from typing import Any

from easy_fnc.json_data.values import jsonable, shorten, to_json
from easy_fnc.plan import Run, Step
from easy_fnc.plan.entries import Computed, Value, is_temporary, walk
from easy_fnc.planners.markup import defuse

DONE = "done (it returns nothing)"
_NOT_CALLED = "nothing: it was not called, as its condition did not hold or there were no items"


def shown(value: Any, limit: int) -> str:
    """A list of records is a table, and anything else one line of JSON."""
    plain = jsonable(value)
    if isinstance(plain, dict):  # as in {"total": 2, "items": [...]}
        lists = [key for key, item in plain.items() if is_table(item) and len(item) > 2]
        if len(lists) == 1:
            rest = shorten(to_json(plain | {lists[0]: "(the table below)"}), limit // 2)
            return str(defuse(f"{rest}\n{_table(plain[lists[0]], limit - len(rest))}"))
    if is_table(plain):
        return str(defuse(_table(plain, limit)))
    text = to_json(plain)
    count = f" [{len(plain):,} items in all]" if isinstance(plain, list) and len(text) > limit else ""
    return str(defuse(shorten(text, limit) + count))


def is_table(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(row, dict) and row for row in value)


def _table(rows: list[dict[str, Any]], limit: int) -> str:
    columns = list(dict.fromkeys(key for row in rows for key in row))
    lines = [shorten("|".join(key if key.isidentifier() else to_json(key) for key in columns), limit)]
    room = limit - len(lines[0])
    for row in rows:
        line = "|".join(to_json(row[key]) if key in row else "" for key in columns)
        if len(line) > room and lines[1:]:
            return "\n".join(
                [*lines, f"[shortened: {len(lines) - 1:,} of {len(rows):,} rows shown; code gets them all]"]
            )
        lines.append(shorten(line, limit))
        room -= len(line) + 1
    return "\n".join(lines)


def result_text(step: Step, limit: int) -> str:
    return DONE if step.result is None and step.effects else shown(step.result, limit)


def outcomes(run: Run, limit: int) -> list[dict[str, Any]]:
    """For templates: each call's `name` and `output`, and its `result` as text or its `error`. Values come as calls."""
    steps, printed = defaultdict[int, list[Step]](list), defaultdict[int, list[Any]](list)
    for step in run.steps:
        steps[step.call].append(step)
    for place, value in run.shown:
        printed[place].append(value)
    found, entries = [], list(walk(run.calls))
    last_set = {entry.output: place for place, entry in enumerate(entries)}
    for place, entry in enumerate(entries):
        output = None if is_temporary(entry.output or "") else entry.output
        if place in steps or not isinstance(entry, Computed):
            found.append(_outcome(entry.name or "computing", output, steps[place], place in run.maps, limit))
        elif values := printed.get(place):
            found.append(_entry("print", None, shown(values if values[1:] else values[0], limit)))
        elif isinstance(entry, Value) and output in run.outputs and last_set[output] == place and not run.shown:
            found.append(_entry("computing", output, shown(run.outputs[output], limit)))
    return found


def _outcome(name: str, output: str | None, steps: list[Step], is_many: bool, limit: int) -> dict[str, Any]:
    done = [step for step in steps if step.ok]
    if error := next((step.error or step.status for step in steps if not step.ok), None):
        error = f"{len(done)} of {len(steps)} items finished, then: {error}" if done else error
        return _entry(name, output, None, defuse(shorten(" ".join(error.split()), limit)))
    if not is_many:
        return _entry(name, output, result_text(done[0], limit) if done else _NOT_CALLED)
    if done and (done[0].effects or not output):  # the arguments say which item each result belongs to
        rows = [{**s.params, "result": "done" if s.result is None and s.effects else s.result} for s in done]
        return _entry(name, output, shown(rows, limit))
    return _entry(name, output, shown([step.result for step in done], limit))


def _entry(name: str, output: str | None, result: str | None, error: str | None = None) -> dict[str, Any]:
    is_lines = result and "\n" in result
    return {"name": name, "output": output, "result": f"this table:\n{result}" if is_lines else result, "error": error}
