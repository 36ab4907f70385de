"""The guided planner's messages. Each prompt extends the one before, so the server reads little that is new."""

from typing import Any

from easy_fnc.backends import Message
from easy_fnc.json_data.schemas import Schema, choices, fields, item_schema, type_name, without_null
from easy_fnc.json_data.values import shorten
from easy_fnc.plan import Run
from easy_fnc.plan.spelling import identifier, literal, program_lines
from easy_fnc.planners.base import TurnContext, times_to_tell
from easy_fnc.planners.markup import defuse
from easy_fnc.planners.results import outcomes
from easy_fnc.records.conversation import Turn
from easy_fnc.templating import Template
from easy_fnc.toolbox import Tool
from easy_fnc.toolbox.formats import abridged

_FORMS = {"date": "YYYY-MM-DD", "date-time": "YYYY-MM-DDTHH:MM:SS"}


def message(role: str, content: str) -> Message:
    return {"role": role, "content": content}


def worksheet_messages(template: Template, situation: TurnContext) -> list[Message]:
    """Up to the request. The examples come first, so that one reading of them serves every toolbox."""
    say, turns = template.say, [*situation.history, situation.turn]
    messages, functions = [message("system", say("worksheet_system"))], template.data("worksheet_functions")
    for example in template.data("worksheet_examples"):
        messages.append(message("user", say("worksheet_request", example["request"], functions, "", "")))
        messages.append(message("assistant", example["reply"]))
        functions = []
    functions, instructions = [describe(tool, with_result=False) for tool in situation.toolbox], situation.instructions
    for turn, now in zip(turns, times_to_tell(turns), strict=True):
        messages.append(
            message("user", say("worksheet_request", *defuse([turn.request, functions, now, instructions])))
        )
        if turn is not situation.turn:
            messages.append(message("assistant", _worksheet_of(turn, situation.result_chars)))
        functions, instructions = [], ""
    return messages


def _worksheet_of(turn: Turn, limit: int) -> str:
    if sheet := turn.notes.get("worksheet"):
        text = sheet["text"]
    else:  # another planner or a client made the turn
        kind = "change" if turn.changes else "question" if turn.runs else "talk"
        text = "\n".join([f"Kind: {kind}", *(run_text(run, limit) for run in turn.runs)])
    return f"{text}\nAnswer: {defuse(turn.answer)}"


def run_text(run: Run, limit: int) -> str:
    program = shorten("\n".join(f">>> {line}" for line in program_lines(run.calls)), limit)
    results = (found["error"] or found["result"].removeprefix("this table:\n") for found in outcomes(run, limit))
    return "\n".join([defuse(program), shorten("\n".join(results), 2 * limit)])


def describe(tool: Tool, with_result: bool = True) -> dict[str, Any]:
    """For templates: a `name`, a Python `signature`, the `description`, and `notes` on the parameters."""
    parameters = []
    for name, schema in tool.properties.items():
        kind = "" if (kind := _type(abridged(schema))) == "Any" else f": {kind}"
        default = "" if name in tool.required else f"{' = ' if kind else '='}{literal(schema.get('default'))}"
        parameters.append(f"{identifier(name)}{kind}{default}")
    returns = f" -> {kind}" if with_result and (kind := _type(abridged(tool.returns))) != "Any" else ""
    return {
        "name": identifier(tool.name),
        "signature": f"{identifier(tool.name)}({', '.join(parameters)}){returns}",
        "description": " ".join(tool.description.split()),
        "notes": [note for name, schema in tool.properties.items() for note in _notes(name, abridged(schema))],
    }


def _notes(name: str, schema: Schema) -> list[str]:
    plain = without_null(schema)
    texts = schema.get("description") or plain.get("description"), _FORMS.get(plain.get("format", ""))
    notes = [f"{name}: {' '.join(str(text).split())}" for text in texts if text]
    return notes + [note for inner in fields(item_schema(schema) or schema).items() for note in _notes(*inner)]


def _type(schema: Schema) -> str:
    if allowed := choices(schema):
        return " | ".join(map(literal, allowed))
    if members := fields(schema):
        return f"{{{', '.join(f'{name}: {_type(member)}' for name, member in members.items())}}}"
    if items := item_schema(schema):
        return f"list[{_type(items)}]"
    return type_name(without_null(schema))
