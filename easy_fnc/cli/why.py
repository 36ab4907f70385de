"""`/why` and `easy-fnc why`: how a turn came to do what it did."""

import textwrap
from collections.abc import Iterator
from itertools import takewhile

from easy_fnc.cli.session import Session
from easy_fnc.errors import EasyFncError
from easy_fnc.json_data.values import shorten, to_json
from easy_fnc.plan.spelling import program_lines
from easy_fnc.records.conversation import Turn
from easy_fnc.records.prompts import MOST_BYTES, exchanges_of
from easy_fnc.terminal import Screen


def why(session: Session) -> int:
    name, _, number = (session.options.conversation or "last").partition(":")
    turns = session.open_saved(name or "last").conversation.turns
    if not turns or (number and not (number.isdecimal() and 1 <= int(number) <= len(turns))):
        raise EasyFncError(f"That conversation has {len(turns)} turn(s). Name one by its number, as in {name}:1.")
    turn = turns[int(number or 0) - 1]
    if session.options.json:
        facts = {"request": turn.request, "intent": turn.intent, **turn.why, **turn.to_dict()}
        session.print_json(facts | ({"prompts": exchanges_of(turn)} if session.options.prompts else {}))
    else:
        explain(session.out, turn, session.options.prompts)
    return 0


def explain(screen: Screen, turn: Turn, with_prompts: bool = False) -> None:
    for heading, lines in (*_parts(turn), ("Prompts", list(_prompts(turn)) if with_prompts else [])):
        if lines:
            screen.say(heading, "bold")
            screen.say(textwrap.indent("\n".join(lines), "  "))


def _parts(turn: Turn) -> Iterator[tuple[str, list[str]]]:
    known = turn.why
    yield "Request", [turn.request]
    yield "Notes", known.get("notes", [])
    yield "Run from the example", [known["replayed"]] if "replayed" in known else []
    shown = "Examples set aside, as the choice followed none" if known.get("examples_set_aside") else "Examples shown"
    yield shown, [example["request"] for example in known.get("examples", [])]
    if intent := turn.intent:
        chances = ", ".join(f"{name} {chance:.0%}" for name, chance in intent.chances.items())
        wanted = f"Changes wanted: {', '.join(intent.changes) or 'none'}"
        yield "Chosen", [*intent.goal.splitlines(), wanted, *[f"How sure: {chances}"] * bool(chances)]
    yield "Could not run", [f"{program}\n✗ {' '.join(problems)}" for program, problems in known.get("rejected", [])]
    for number, run in enumerate(turn.runs, 1):
        errors = ["? in doubt" if s.status == "doubted" else f"✗ {s.error}" for s in run.steps if s is run.failure]
        yield f"Program {number}", [run.written or "\n".join(program_lines(run.calls)), *errors]
    yield "Origins", [
        f"{each['call']}: {each['parameter']} = {shorten(to_json(each['value']), 80)}: {each['origin']}"
        + f' ("{each["words"]}")' * bool(each["words"])
        for each in known.get("origins", [])
    ]  # fmt: skip
    yield "Doubts", turn.doubts
    yield "Answer", turn.answer.splitlines()
    yield "Model calls", [
        f"{number}. {seconds:.1f} s, {read:,} tokens in the prompt, {wrote:,} written"
        for number, (seconds, read, wrote) in enumerate(known.get("calls", []), 1)
    ]  # fmt: skip
    yield "In all", [f"{turn.seconds:.1f} s"]


def _prompts(turn: Turn) -> Iterator[str]:
    before: list[str] = []
    if not (exchanges := exchanges_of(turn)):
        yield f"None are kept for this turn. The latest turns' are, up to {MOST_BYTES // 2**20} MiB in all."
    for number, exchange in enumerate(exchanges, 1):
        tools = [f"[tools] {to_json(exchange['tools'])}"] * bool(exchange["tools"])
        lines = "\n".join([*tools, *(f"[{m['role']}] {m['content']}" for m in exchange["messages"])]).split("\n")
        same, before = len(list(takewhile(bool, map(str.__eq__, before, lines[:-1])))), lines
        yield from (
            f"--- {number}",
            *[f"({same:,} lines as before)"] * bool(same),
            *lines[same:],
            f"→ {exchange['reply']}",
        )
