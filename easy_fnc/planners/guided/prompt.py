"""The guided planner's messages. Each prompt extends the one before, so the server reads little that is new."""

from collections import Counter
from datetime import date
from typing import Any

from easy_fnc.backends import Message
from easy_fnc.conversation import Turn
from easy_fnc.plan import Run
from easy_fnc.planners.base import Situation, outcomes
from easy_fnc.planners.guided.expressions import Past, spell
from easy_fnc.planners.markup import defuse
from easy_fnc.schemas import Schema, choices, fields, item_schema, type_name, without_null
from easy_fnc.templating import Template
from easy_fnc.toolbox import Tool
from easy_fnc.values import jsonable, shorten

CHAT = "chat"
_FORMS = {"date": "YYYY-MM-DD", "date-time": "YYYY-MM-DDTHH:MM:SS"}


class Transcript:
    def __init__(self, template: Template, situation: Situation, past: Past) -> None:
        self.template, self.situation, self.past = template, situation, past
        self.opening, self.separator = template.data("call_opening"), template.data("call_separator")
        self.chat = CHAT
        while self.chat in situation.toolbox:
            self.chat += "_only"

    def messages(self, history: list[Turn], request: str) -> list[Message]:
        """Up to the request, and the runs that it has had."""
        say, situation = self.template.say, self.situation
        messages = [_message("system", say("guided_system", defuse(situation.instructions)))]
        listed = say("guided_functions", self.template.data("example_functions"), CHAT)
        for example in self.template.data("examples"):
            messages.append(_message("user", say("guided_request", example["request"], listed)))
            messages.append(self.calls(self.separator.join(example["calls"])))
            if "answer" in example:
                messages.append(_message("user", say("guided_results", example.get("results", []))))
                messages.append(_message("assistant", example["answer"]))
            listed = ""
        listed = say("guided_functions", [defuse(describe(tool)) for tool in situation.toolbox], self.chat)
        for turn in history:
            messages.append(_message("user", say("guided_request", defuse(turn.request), listed)))
            messages += self.runs(turn) or self.no_calls()
            messages.append(_message("assistant", defuse(turn.answer)))
            listed = ""
        return [*messages, _message("user", say("guided_request", defuse(request), listed)), *self.runs(situation.turn)]

    def calls(self, text: str) -> Message:
        return _message("assistant", f"{self.opening} {text}")

    def no_calls(self) -> list[Message]:
        return [self.calls(f"{self.chat}()"), _message("user", self.template.say("guided_results", []))]

    def runs(self, turn: Turn) -> list[Message]:
        messages = []
        for run in turn.runs:
            messages.append(self.calls(self.separator.join(map(spell, self.past.statements(run)))))
            messages.append(_message("user", self.template.say("guided_results", self._results(run))))
        return messages

    def _results(self, run: Run) -> list[dict[str, Any]]:
        """A result's `arguments` are given only where they tell two calls of one function apart."""
        counts, results = Counter(call.name for call in run.calls), outcomes(run, self.situation.result_chars)
        params = {step.call: jsonable(step.params) for step in run.steps if step.call not in run.maps}
        for at, result in enumerate(results):
            values = params.get(at, {}).values() if counts[result["name"]] > 1 else ()
            result["arguments"] = ", ".join(shorten(spell(value), 80) for value in values)
        return results


def _message(role: str, content: str) -> Message:
    return {"role": role, "content": content}


def describe(tool: Tool) -> dict[str, Any]:
    """For templates: a Python `signature`, the `description`, and `notes` on the parameters."""
    parameters = []
    for name in (*tool.required, *(name for name in tool.properties if name not in tool.required)):
        schema = tool.properties[name]
        default = "" if name in tool.required else f" = {spell(schema.get('default'))}"
        parameters.append(f"{name}: {_type(schema)}{default}")
    returns = "" if (kind := _type(tool.returns)) == "Any" else f" -> {kind}"
    signature = f"{tool.name}({', '.join(parameters)}){returns}"
    return {"signature": signature, "description": " ".join(tool.description.split()), "notes": _notes(tool.parameters)}


def _notes(schema: Schema) -> list[str]:
    notes = []
    for name, member in fields(schema).items():
        if text := member.get("description") or without_null(member).get("description"):
            notes.append(f"{name}: {' '.join(str(text).split())}")
        if form := _FORMS.get(without_null(member).get("format", "")):
            notes.append(f"{name}: {form}; today is {date.today():%A %Y-%m-%d}")
        notes += _notes(item_schema(member) or member)
    return notes


def _type(schema: Schema) -> str:
    if allowed := choices(schema):
        return " | ".join(map(spell, allowed))
    if members := fields(schema):
        return f"{{{', '.join(f'{name}: {_type(member)}' for name, member in members.items())}}}"
    if items := item_schema(schema):
        return f"list[{_type(items)}]"
    return type_name(without_null(schema))
