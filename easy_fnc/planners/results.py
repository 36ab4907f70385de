"""Results as a model reads them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from easy_fnc.json_data.values import jsonable, leaves, rows_of, shorten, to_json
from easy_fnc.plan import Run, Step
from easy_fnc.plan.entries import Computed, Value, is_temporary, walk
from easy_fnc.planners.markup import defuse
from easy_fnc.readings.text import fold, stem, telling_words

DONE = "done (it returns nothing)"
_NOT_CALLED = "nothing: it was not called, as its condition did not hold or there were no items"
_PART = re.compile(r"\n+(?=\S)|(?<=[^\n]{200}[.!?]) (?=[A-Z])")  # an indented line belongs to the one before
_MOST_SEARCHED, _MOST_WORDS = 20_000, 20


def shown(value: Any, limit: int, near: str = "") -> str:
    """A list of records is a table, and anything else one line of JSON. Of a long one, what is `near` is kept."""
    plain = jsonable(rows_of(value))
    if (key := wrapped_table(plain)) is not None:
        rest = shorten(to_json(plain | {key: "(the table below)"}), limit // 2)
        return str(defuse(f"{rest}\n{_table(plain[key], limit - len(rest), near)}"))
    if is_table(plain):
        return str(defuse(_table(plain, limit, near)))
    text = to_json(plain)
    longest = max((leaf for leaf in leaves(plain) if isinstance(leaf, str)), key=len, default="")
    if near and len(text) > limit and 2 * len(longest) > len(text) and len(parts := _PART.split(longest)) > 2:
        kept = _nearest([shorten(part, limit) for part in parts], limit, near)
        return str(defuse("\n".join([*kept, f"[shortened: {len(kept):,} of {len(parts):,} parts shown]"])))
    count = f" [{len(plain):,} items in all]" if isinstance(plain, list) and len(text) > limit else ""
    return str(defuse(shorten(text, limit) + count))


def is_table(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(row, dict) and row for row in value)


def wrapped_table(value: Any, least_rows: int = 3) -> str | None:
    """The key of the one table in an envelope, such as {"total": 3, "items": [...]}."""
    if not isinstance(value, dict):
        return None
    keys = [key for key, item in value.items() if is_table(item) and len(item) >= least_rows]
    return keys[0] if len(keys) == 1 else None


def _table(rows: list[dict[str, Any]], limit: int, near: str) -> str:
    columns = list(dict.fromkeys(key for row in rows for key in row))
    header = shorten("|".join(key if key.isidentifier() else to_json(key) for key in columns), limit)
    searched = rows[: _MOST_SEARCHED if near else limit]
    lines = [shorten("|".join(to_json(row[key]) if key in row else "" for key in columns), limit) for row in searched]
    kept = _nearest(lines, limit - len(header), near)
    cut = [f"[shortened: {len(kept):,} of {len(rows):,} rows shown; code gets them all]"] * (len(kept) < len(rows))
    return "\n".join([header, *kept, *cut])


def _nearest(parts: list[str], room: int, near: str) -> list[str]:
    """As many as fit, in their order. Those that share rare words with `near` are taken first."""
    order: Iterable[int] = range(len(parts))
    if near and sum(map(len, parts)) + len(parts) > room:
        folded, scores = list(map(fold, parts)), Counter[int]()
        for word in telling_words(near)[:_MOST_WORDS]:
            pattern = re.compile(rf"\b{re.escape(stem(word) if word[4:] else word)}")
            places = [at for at, part in enumerate(folded) if pattern.search(part)]
            scores.update(dict.fromkeys(places, len(parts) // max(len(places), 1)))
        order = sorted(order, key=lambda at: -scores[at])
    kept: list[int] = []
    for at in order:
        if (room := room - len(parts[at]) - 1) < -1 and kept:
            break
        kept.append(at)
    return [parts[at] for at in sorted(kept)]


def result_text(step: Step, limit: int, near: str = "") -> str:
    return DONE if step.result is None and step.effects else shown(step.result, limit, near)


def outcomes(run: Run, limit: int, near: str = "") -> list[dict[str, Any]]:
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
            found.append(_outcome(entry.name or "computing", output, steps[place], place in run.maps, limit, near))
        elif values := printed.get(place):
            found.append(_entry("print", None, shown(values if values[1:] else values[0], limit, near)))
        elif isinstance(entry, Value) and output in run.outputs and last_set[output] == place and not run.shown:
            found.append(_entry("computing", output, shown(run.outputs[output], limit, near)))
    return found


def _outcome(name: str, output: str | None, steps: list[Step], is_many: bool, limit: int, near: str) -> dict[str, Any]:
    done = [step for step in steps if step.ok]
    if error := next((step.error or step.status for step in steps if not step.ok), None):
        error = f"{len(done)} of {len(steps)} items finished, then: {error}" if done else error
        return _entry(name, output, None, defuse(shorten(" ".join(error.split()), limit)))
    if not is_many:
        return _entry(name, output, result_text(done[0], limit, near) if done else _NOT_CALLED)
    if done and (done[0].effects or not output):  # the arguments say which item each result belongs to
        rows = [{**s.params, "result": "done" if s.result is None and s.effects else s.result} for s in done]
        return _entry(name, output, shown(rows, limit))
    return _entry(name, output, shown([step.result for step in done], limit))


def _entry(name: str, output: str | None, result: str | None, error: str | None = None) -> dict[str, Any]:
    is_lines = result and "\n" in result
    return {"name": name, "output": output, "result": f"this table:\n{result}" if is_lines else result, "error": error}
