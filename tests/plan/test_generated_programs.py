"""Seeded programs over awkward values: beside CPython, and across a restart at every change."""

import json
import random
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal

from easy_fnc import Agent, EasyFncError, ScriptedBackend, Toolbox, parse_reply, run_plan, tool
from easy_fnc.json_data.values import snapshot


@dataclass
class Part:
    price: Decimal
    due: date
    tags: list


def get_data() -> dict:
    tags = [1, 2]
    return {
        "amounts": [Decimal("10"), Decimal("2.50"), Decimal("0.1")],
        "days": [date(2025, 3, 1), date(2024, 12, 31)],
        "moments": [datetime(2025, 3, 1, 9), datetime(2025, 3, 1, 19, 30)],
        "blobs": [b"\x00\xff", b"ab"],
        "parts": [Part(Decimal("7.25"), date(2025, 1, 2), tags), Part(Decimal(3), date(2025, 5, 6), tags)],
        "by_number": {2: 5, 1: 7},
    }


FORMS = {
    "int": ["3", "0", "-7", "len({list})", "sum({list})", "{int} * {int}", "({int} - {int})", "d['by_number'][2]",
            "({day} - {day}).days", "{blob}[0]", "len({blob})", "{day}.month", "int({amount})", "n"],
    "amount": ["d['amounts'][0]", "d['amounts'][2]", "{part}.price", "({amount} + {amount})", "{amount} * {int}",
               "sum(d['amounts'])", "round({amount}, 1)", "max({amount}, {amount})", "a"],
    "day": ["d['days'][0]", "min(d['days'])", "{part}.due", "({day} + timedelta({int}))", "d['moments'][1].date()"],
    "blob": ["d['blobs'][0]", "d['blobs'][1]", "({blob} + {blob})", "{blob}[1:]"],
    "part": ["d['parts'][0]", "max(d['parts'], key=lambda p: p.due)"],
    "list": ["xs", "ys", "zs", "[]", "[{int}]", "({list} + {list})", "{list}[:1]", "sorted({list})", "{part}.tags",
             "list(d['by_number'])", "({list} if {bool} else {list})", "[v + 1 for v in {list}]", "box[0]"],
    "bool": ["True", "{amount} > {amount}", "{day} <= {day}", "{blob} == {blob}", "{list} == {list}", "{int} in {list}",
             "{part} == {part}", "d['moments'][0] < d['moments'][1]", "{list} is {list}", "not {list}"],
    "text": ["'t'", "str({amount})", "str({day})", "str([({int}, {int})])", "str(d['moments'][0])", "str({list})"],
    "any": ["{int}", "{amount}", "{day}", "{blob}", "{part}", "{list}", "{bool}", "{text}", "({amount}, {blob})"],
    "name": ["xs", "ys", "zs"],
    "line": ["keep({any})", "keep({any})", "{name} = {list}", "{name} += [{int}]", "{name}.append({int})", "n += {int}",
             "a += {amount}", "box = [{name}]", "if {bool}:\n    keep({any})\nelse:\n    {name} = {name}",
             "for v in {list}[:3]:\n    keep(v)\n    {name}.append(v)",
             "for v in {name}:\n    if len({name}) < 4 and v < 3:\n        {name}.append(v + 1)"],
}  # fmt: skip
START = "d = get_data()\nxs = [1]\nys = []\nzs = [2]\nbox = [[]]\nn = 1\na = d['amounts'][1]\n"


class Forms(dict):
    def __init__(self, chance, depth=0):
        self.chance, self.depth = chance, depth

    def __getitem__(self, kind):
        forms = [form for form in FORMS[kind] if self.depth < 4 or "{" not in form]
        return self.chance.choice(forms).format_map(Forms(self.chance, self.depth + 1))


def program_for(seed):
    forms = Forms(random.Random(seed))
    return START + "\n".join(forms["line"] for _ in range(5)) + "\nkeep([xs, ys, zs, box, n, a])"


def keeper():
    kept = []

    @tool(confirm=True)
    def keep(value) -> None:
        kept.append(repr(snapshot(value)))

    return kept, keep


def test_a_program_gives_what_python_gives_or_is_refused():
    agreed = 0
    for program in map(program_for, range(400)):
        (expected, in_python), (kept, keep) = keeper(), keeper()
        try:
            exec(program, {"get_data": get_data, "keep": in_python, "timedelta": timedelta})
        except (IndexError, OverflowError):
            continue
        box = Toolbox([get_data, keep])
        with suppress(EasyFncError):
            run = run_plan(parse_reply(program, box).calls, box, approve=lambda _: True)
            assert kept == (expected if run.ok else expected[: len(kept)]), program
            agreed += run.ok
    assert agreed > 150


def outcome(program, restarts):
    kept, keep = keeper()
    agent = Agent([get_data, keep], ScriptedBackend([program, *["Done."] * 5]), approve="pause")
    with suppress(EasyFncError):
        turn = agent.ask("Go")
        while turn.pending:
            if restarts:
                saved = json.dumps(agent.state(), sort_keys=True, allow_nan=False)
                agent = Agent([get_data, keep], ScriptedBackend(["Done."] * 5), approve="pause")
                agent.restore(json.loads(saved))
            turn = agent.resume(True)
        return kept, repr(turn.runs[0].outputs if turn.runs else None), turn.ok
    return kept, "refused", False


def test_a_restart_at_any_change_alters_nothing():
    finished = 0
    for program in map(program_for, range(60)):
        straight = outcome(program, restarts=False)
        assert outcome(program, restarts=True) == straight, program
        finished += straight[2]
    assert finished > 20
