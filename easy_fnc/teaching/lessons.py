"""A turn as the program of an example."""

import re

from easy_fnc.json_data.values import jsonable, to_json
from easy_fnc.plan.rows import Row
from easy_fnc.plan.saving import standalone
from easy_fnc.plan.spelling import call_text, identifier, literal, program_lines
from easy_fnc.readings.text import telling_words, words
from easy_fnc.records.conversation import Turn, outputs_of
from easy_fnc.toolbox.names import is_identifier


def program_of(turns: list[Turn], request: str) -> str:
    """Of the last turn. A row is found by the word that names it, as its place and its id would go stale."""
    turn, values = turns[-1], outputs_of(turns)
    if turn.edits:  # the plan still holds what the user replaced
        return "\n".join(call_text(identifier(step.name), step.params) for step in turn.changes)
    runs = [run for run in turn.runs if run.ok]
    lines = [line for run in runs for line in run.written.splitlines()]
    is_own = {name for run in runs for name in run.outputs} >= set(re.findall(r"\w+", "\n".join(lines))) & set(values)
    if not (is_own and all(run.written for run in runs)):
        lines = list(program_lines(standalone([run for each in turns for run in each.runs], len(turn.runs))))
    program = "\n".join(lines)
    for line, name, table in re.findall(r"(?m)^((\w+) = (\w+)\[\d+\])$", program):
        row = jsonable(values.get(name))
        fields = row.items() if isinstance(row, dict) else ()
        named = [(k, w) for w in telling_words(request) for k, v in fields if isinstance(v, str) and w in words(v)]
        for key, word in named[:1]:
            for field, value in ((k, v) for k, v in fields if is_identifier(k) and str(v) == Row(row).id):
                given = rf"(\w*(?<![a-z])id=){re.escape(literal(value))}(?=[,)])"
                program = re.sub(given, rf"\1{name}[{to_json(field)}]", program) if field.isidentifier() else program
            test = f"{to_json(word)} in x[{to_json(key)}].lower()"
            program = program.replace(line, f"[{name}] = [x for x in {table} if {test}]")
    return _without_unused(program.split("\n"))


def _without_unused(lines: list[str]) -> str:
    """A lookup that nothing went on to use is only a wait."""
    kept = lines[-1:]
    for line in reversed(lines[:-1]):
        made = re.match(r"\[?(\w+)\]? = (?:\[x for|\w+\[\d+\]$|(?:list|get|find|search)_\w+\([^()]*\)$)", line)
        if not made or re.search(rf"\b{made[1]}\b", "\n".join(kept)):
            kept.insert(0, line)
    return "\n".join(kept)
