"""A turn that an example settles, with no model."""

from collections.abc import Callable

from easy_fnc.backends import Completion, ModelInfo, OnText, Prompt
from easy_fnc.json_data.values import jsonable, leaves
from easy_fnc.parsing.program import compile_program
from easy_fnc.plan.entries import calls_in
from easy_fnc.planners import Draft
from easy_fnc.records.conversation import Intent, Turn
from easy_fnc.teaching.patterns import Match
from easy_fnc.toolbox import Toolbox

REPLAYED = "example"  # the kind of such a turn's intent


class NoModel:
    """In a model's place. It has no answer to a side question, so what would need one stays in doubt."""

    info = ModelInfo("no model", tools=True)

    def generate(self, prompt: Prompt, on_text: OnText | None = None) -> Completion:
        return Completion()


def is_replayed(turn: Turn) -> bool:
    return bool(turn.intent and turn.intent.kind == REPLAYED)


def begin_replay(turn: Turn, match: Match, toolbox: Toolbox, say: Callable[..., str]) -> Draft:
    calls = [] if match.example.is_refusal else compile_program(match.program, toolbox)
    changes = [call.name for call in calls_in(calls) if toolbox[call.name].effects]
    turn.intent = Intent([], is_whole=True, kind=REPLAYED, possible=list(dict.fromkeys(changes)))
    turn.intent.changes = list(turn.intent.possible)
    turn.why |= {"replayed": match.example.request, "replaced": match.values}
    return Draft(calls, program=match.program) if calls else Draft(text=say("say_cannot", False), is_by_code=True)


def has_missed(turn: Turn) -> bool:
    """Whether nothing was changed, and the new values may not be what the example's program takes them for."""
    run, texts = turn.runs[-1], [value for value in turn.why.get("replaced", []) if isinstance(value, str)]
    if turn.changes or (run.failure and run.failure.status != "failed"):
        return False
    held = [
        leaf for step in run.steps for leaf in leaves(jsonable([step.params, step.result])) if isinstance(leaf, str)
    ]
    is_found = all(any(text in (leaf.lower() if text.islower() else leaf) for leaf in held) for text in texts)
    return bool(turn.why.get("replaced")) and not (run.ok and is_found)
