"""What is so, in plain words that code writes."""

import ast
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from easy_fnc.json_data.values import jsonable, leaves, shorten, to_json
from easy_fnc.plan import Run, Step
from easy_fnc.plan.entries import Value, calls_in, walk
from easy_fnc.plan.expressions import expression
from easy_fnc.plan.rows import Row, Rows
from easy_fnc.readings.figures import spelt
from easy_fnc.readings.text import words
from easy_fnc.records.conversation import Turn, outputs_of
from easy_fnc.review.conditions import tested
from easy_fnc.toolbox import Toolbox
from easy_fnc.toolbox.names import in_words, is_identifier, noun_of, split_name

_MOST_LISTED = 12
_WIDEST = 200
_WORDS_OF_ASSENT = 2


def account(turn: Turn, earlier: list[Turn], toolbox: Toolbox, say: Callable[..., str]) -> str:
    """What the turn changed, what failed, and what was wanted and not done."""
    rows, made = Rows(step for each in (*earlier, turn) for step in each.steps if step.ok), turn.changes
    lines = [say("say_done", spoken(step.name, step.params, rows), _outcome(step)) for step in made[:_MOST_LISTED]]
    lines += [say("say_more", len(made) - _MOST_LISTED)] if made[_MOST_LISTED:] else []
    failures = [step for step in reversed(turn.steps) if step.status == "failed" and step.identity]
    if failed := max(failures, key=lambda step: step.effects, default=None):  # a change, before a lookup for it
        is_mended = any(step.ok and step.name == failed.name for step in turn.steps[turn.steps.index(failed) :])
        reason = shorten(" ".join((failed.error or "").split()).partition(": ")[2] or failed.error or "", _WIDEST)
        lines += [] if is_mended else [say("say_failed", spoken(failed.name, failed.params, rows), reason)]
    told = {step.name for step in turn.steps if step.status in ("done", "reused") or step is failed}
    passed_over = {call.name for run in turn.runs if run.ok for call in calls_in(run.calls)}
    for name in (name for name in (turn.intent.changes if turn.intent else []) if name not in told):
        if name not in passed_over:
            lines.append(say("say_not_done", in_words(name)))
        elif name in toolbox:
            lines.append(say("say_unmet", in_words(name)))
    if turn.runs and turn.runs[-1].ok and (not made or (turn.intent and turn.intent.condition)):
        lines += [say("say_tested", tests)] if (tests := tested(turn.runs[-1])) else []
    return "\n".join([*lines, *([] if made else [say("say_unchanged")])])


def findings(turn: Turn, say: Callable[..., str]) -> str:
    """The last thing that the turn found or worked out."""
    searched = turn.intent.searched if turn.intent else []
    for run in reversed(turn.runs):
        reads = [step for step in run.steps if step.ok and not step.effects and step.name not in searched]
        field = _lone_field(run, turn) or _lone_column(run, turn) if len(run.shown) == 1 else ""
        found = [field] if field else [_traced(value, turn) for _, value in run.shown]
        found = found or [_about(step) for step in reads[-1:]]
        if found:
            plain = jsonable(found[0] if len(found) == 1 else found)
            if all(leaf in (None, "") for leaf in leaves(plain)):
                return _nothing(turn, run, plain, say)
            items = plain if isinstance(plain, list) and not (len(found) == 1 and _is_a_tuple(plain)) else [plain]
            lines = [shorten(_spoken_value("", item, Rows(())), 5 * _WIDEST) for item in items[:_MOST_LISTED]]
            return say("say_found", lines, len(items[_MOST_LISTED:]))
    return say("say_found", [], 0)


def _is_a_tuple(values: list[Any]) -> bool:
    """Texts beside figures are the fields of one row."""
    return {isinstance(value, str) for value in values} == {True, False} and list(leaves(values)) == values


def _nothing(turn: Turn, run: Run, found: Any, say: Callable[..., str]) -> str:
    """With what was looked for, as a bare "nothing" would pass for the answer to what the user asked."""
    emptied = (each for each in turn.runs if each is run or [] in jsonable(each.outputs).values())
    if found == [] and (tests := tested(run) or tested(next(emptied))):
        return say("say_no_match", tests)
    empty = [step for step in turn.steps if step.ok and not step.effects and jsonable(step.found) == found]
    return say("say_empty", spoken(empty[-1].name, empty[-1].params, Rows(()))) if empty else say("say_found", [], 0)


def _first_printed(run: Run) -> ast.expr | None:
    entry = list(walk(run.calls))[run.shown[0][0]]
    return expression(entry.source).tree if isinstance(entry, Value) else None


def _lone_field(run: Run, turn: Turn) -> str:
    """The one thing that it printed, with its name and its row, as it may be the wrong one of either."""
    match _first_printed(run):
        case ast.Subscript(ast.Name(name), ast.Constant(str(key))):
            fields = jsonable(outputs_of([turn]).get(name))
            if isinstance(fields, dict) and isinstance(fields.get(key), str | int | float) and fields[key] != "":
                own = Row(fields).name
                return ", ".join([*[own] * (own not in ("", fields[key])), *_members({key: fields[key]}, Rows(()))])
    return ""


def _lone_column(run: Run, turn: Turn) -> list[str]:
    """Bare figures or days say little. Each gets its row, if it is plain which rows they are from."""
    match _first_printed(run):
        case ast.ListComp(ast.Subscript(ast.Name(), ast.Constant(str(key)))):
            values = jsonable(run.shown[0][1])
            rows = [row for row in Rows(turn.steps).all if row.name and key in row.fields and row.fields[key] in values]
            if [row.fields[key] for row in rows] == values and all(row.name != row.fields[key] for row in rows):
                return [", ".join([row.name, *_members({key: row.fields[key]}, Rows(()))]) for row in rows]
    return []


def _traced(value: Any, turn: Turn) -> Any:
    """A result that was merely printed is still about the arguments of its read."""
    reads, printed = (step for step in turn.steps if step.ok and not step.effects), jsonable(value)
    return next((_about(step) for step in reads if jsonable(step.found) == printed), value)


def _about(step: Step) -> Any:
    """A record, with the arguments that say what it is about."""
    result = jsonable(step.found)
    return jsonable(step.params) | result if isinstance(result, dict) else result


def spoken(name: str, params: Mapping[str, Any], rows: Rows) -> str:
    """A call as a person might say it, with names in place of ids."""
    given = ", ".join(_members(jsonable(params), rows))
    return f"{in_words(name)} ({given})" if given else in_words(name)


def _members(record: dict[str, Any], rows: Rows) -> Iterator[str]:
    for name, value in record.items():
        if isinstance(value, dict):
            yield from _members(value, rows)
        elif is_identifier(name) and not split_name(name)[1:] and (label := rows.name_of(name, value)):
            yield label  # "id: Fern" would misname it
        elif value is not None:
            yield f"{noun_of(name)}: {_spoken_value(name, value, rows)}"


def _spoken_value(name: str, value: Any, rows: Rows) -> str:
    if isinstance(value, dict):
        return ", ".join(_members(value, rows))
    if isinstance(value, list):
        return (" and " if len(value) == 2 else ", ").join(_spoken_value(name, v, rows) for v in value) or "nothing"
    if (label := rows.name_of(name, value)) and label != value:
        return label if is_identifier(name) else f"{value} ({label})"  # people do speak of a tag or a room number
    if isinstance(value, bool):
        return "yes" if value else "no"
    return spelt(value) if isinstance(value, float) else "nothing" if value is None else str(value)


def _outcome(step: Step) -> str:
    """What an effect gave, if that is news: a booking code, or the id of what it made."""
    result = jsonable(step.found)
    if isinstance(result, dict):
        own = Row(result).id
        return own if own and not any(is_identifier(name) or name == Row(result).key for name in step.params) else ""
    given = set(words(to_json(step.params)))
    is_short = isinstance(result, str) and len(result) < _WIDEST
    is_news = type(result) in (int, float) or (is_short and len(set(words(result)) - given) > _WORDS_OF_ASSENT)
    is_news |= is_short and any(word[0].isdecimal() for word in set(words(result)) - given)
    return _spoken_value("", result, Rows(())) if is_news else ""
