"""The guided planner's messages. Each prompt extends the one before, so the server reads little that is new."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from easy_fnc.backends import Message
from easy_fnc.json_data.schemas import Schema, choices, fields, item_schema, type_name, without_null
from easy_fnc.plan.spelling import identifier, literal
from easy_fnc.planners.base import TurnContext, times_to_tell
from easy_fnc.planners.markup import defuse
from easy_fnc.records.conversation import Intent, Turn
from easy_fnc.templating import Template
from easy_fnc.toolbox import Tool, Toolbox
from easy_fnc.toolbox.formats import abridged
from easy_fnc.toolbox.names import in_words

CHANGE, QUESTION, TALK, CANNOT = "action", "question", "chat", "none"
CONDITIONAL, CORRECTION = "conditional", "correction"
FENCE = "```python"
_FORMS = {"date": "YYYY-MM-DD", "date-time": "YYYY-MM-DDTHH:MM:SS"}


def message(role: str, content: str) -> Message:
    return {"role": role, "content": content}


def messages_for(
    template: Template, situation: TurnContext, data: str = "", is_for_words: bool = False, images: Sequence[bytes] = ()
) -> list[Message]:
    """Up to the request, before which `data` stands. The examples come first, so one reading serves every toolbox."""
    say, turns = template.say, [*situation.history, situation.turn]
    messages, functions = [message("system", _system(template))], _example_functions(template)
    for example in _examples(template):
        asked = _request(template, example["request"], functions, example.get("data", ""))
        messages, functions = [*messages, message("user", asked), message("assistant", example["reply"])], []
    functions = [describe(tool, with_result=situation.is_blind) for tool in situation.toolbox]
    instructions = situation.instructions
    for taught in situation.examples:  # as turns: merely told of them, it goes its own way
        asked = _request(template, *defuse([taught["request"], functions, instructions]))
        messages += [message("user", asked), message("assistant", _reply_of(taught, situation.toolbox))]
        functions, instructions = [], ""
    for turn, now in zip(turns, times_to_tell(turns), strict=True):
        in_view = data if turn is situation.turn else ""
        before = [instructions, now and say("time", now), in_view and f"\n{in_view}\n"]
        request = situation.noted(turn, say, in_view)
        request = say("in_words", request, bool(turn.runs)) if is_for_words and turn is situation.turn else request
        told = defuse([request, functions, "\n".join(filter(None, before))])
        messages.append(message("user", _request(template, *told)))
        if turn is not situation.turn:
            messages.append(
                message("assistant", head(turn.intent if turn.intent and turn.intent.kind else _shown_by(turn)))
            )
        functions, instructions = [], ""
    if images:
        messages[-1]["images"] = list(images)
    return messages


def head(intent: Intent) -> str:
    """The lines that hold the choice."""
    kind = intent.kind if intent.kind in (QUESTION, TALK) else CHANGE
    return f"Kind: {kind}\n{defuse(intent.goal)}".strip()


def aims(intent: Intent) -> dict[str, str]:
    """What the model said that each chosen function is for, when it first named it."""
    return {name: aim for aim, name in reversed(re.findall(r"(?m)^To (.+), call (\S+)$", intent.goal))}


def goal_without(intent: Intent, name: str) -> str:
    return "\n".join(line for line in intent.goal.split("\n") if not line.endswith(f" {identifier(name)}"))


def _shown_by(turn: Turn) -> Intent:
    """For a turn that another planner or a client made."""
    names = list(dict.fromkeys(step.name for step in turn.steps))
    return Intent(kind=CHANGE if turn.changes else QUESTION if names else TALK, goal=goal_of(names))


def goal_of(names: list[str]) -> str:
    return "\n".join(f"To {in_words(name)}, call {identifier(name)}" for name in names)


def _reply_of(taught: dict[str, Any], toolbox: Toolbox) -> str:
    if not (names := taught["functions"]):
        return head(Intent(kind=CHANGE, goal=f"To do that, call {CANNOT}"))
    changes = [name for name in names if name in toolbox and toolbox[name].effects]
    if not taught.get("is_near"):  # its program would be copied into a request that it does not fit
        return head(Intent(kind=CHANGE if changes else QUESTION, goal=goal_of(changes or names)))
    # Code runs the plain lists anyway, and among the steps they draw the model away from the change.
    reads = [name for name in names if name not in changes and f"{identifier(name)}()" not in taught["program"]]
    goal = goal_of([*reads, *changes] or names)
    return f"{head(Intent(kind=CHANGE if changes else QUESTION, goal=goal))}\n{FENCE}\n{defuse(taught['program'])}\n```"


# Templates of earlier releases word the same parts under other names.


def _system(template: Template) -> str:
    return (
        template.say("guided_system", "") if "guided_system" in template.defines else template.say("worksheet_system")
    )


def _request(template: Template, text: str, functions: list[Any], before: str) -> str:
    if functions and "guided_functions" in template.defines:
        before, functions = f"{template.say('guided_functions', functions, TALK)}\n{before}", []
    whole = template.say("worksheet_request", text, functions, "", before)
    if "guided_request" in template.defines:
        return template.say("guided_request", text, whole.rpartition("Request: ")[0].strip())
    return whole


def example_names(template: Template) -> list[str]:
    return [
        str(function.get("signature", "")).partition("(")[0] or function["name"]
        for function in _example_functions(template)
    ]


def example_data(template: Template) -> str:
    return "\n".join(example.get("data", "") for example in _examples(template))


def _example_functions(template: Template) -> list[Any]:
    return list(
        template.data("example_functions" if "example_functions" in template.defines else "worksheet_functions")
    )


def _examples(template: Template) -> Iterator[dict[str, str]]:
    yield from template.data("worksheet_examples")
    for example in template.data("examples") if "examples" in template.defines else ():
        calls = [call for call in example["calls"] if call != "chat()"]
        steps = "".join(f"\nTo {in_words(name)}, call {name}" for name in re.findall(r"(\w+)\(", " ".join(calls)))
        reply = "\n".join([f"Kind: {CHANGE}{steps}", FENCE, *calls, "```"]) if calls else f"Kind: {TALK}"
        yield {"request": example["request"], "reply": reply}


def describe(tool: Tool, with_result: bool = True) -> dict[str, Any]:
    """For templates: a `name`, a Python `signature`, the `description`, and `notes` on the parameters."""
    returns = f" -> {kind}" if with_result and (kind := _type(abridged(tool.returns), True)) != "Any" else ""
    parameters = _parameters(tool.parameters), "**fields" * tool.accepts("")
    return {
        "name": identifier(tool.name),
        "signature": f"{identifier(tool.name)}({', '.join(filter(None, parameters))}){returns}",
        "description": " ".join(tool.description.split()),
        "notes": [note for name, schema in tool.properties.items() for note in _notes(name, abridged(schema))],
    }


def _notes(name: str, schema: Schema) -> list[str]:
    plain = without_null(schema)
    texts = schema.get("description") or plain.get("description"), _FORMS.get(plain.get("format", ""))
    notes = [f"{name}: {' '.join(str(text).split())}" for text in texts if text]
    return notes + [note for inner in fields(item_schema(schema) or schema).items() for note in _notes(*inner)]


def _parameters(schema: Schema, is_result: bool = False) -> str:
    written = []
    for name, member in fields(schema).items():
        kind = "" if (kind := _type(abridged(member), is_result)) == "Any" else f": {kind}"
        is_optional = name not in schema.get("required", ()) and not is_result
        default = f"{' = ' if kind else '='}{literal(member.get('default'))}" if is_optional else ""
        written.append(f"{identifier(name)}{kind}{default}")
    return ", ".join(written)


def _type(schema: Schema, is_result: bool) -> str:
    if allowed := choices(schema):
        return " | ".join(map(literal, allowed))
    if fields(schema):
        return f"dict({_parameters(without_null(schema), is_result)})"
    if items := item_schema(schema):
        return f"list[{_type(items, is_result)}]"
    return type_name(without_null(schema))
