"""A list of OpenAI messages as a conversation."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from easy_fnc.conversation import Conversation, Turn
from easy_fnc.errors import ParseError
from easy_fnc.parsing.cursor import Cursor
from easy_fnc.parsing.shapes import decode_arguments
from easy_fnc.plan import Call, Run, Step
from easy_fnc.plan.references import escape
from easy_fnc.planners.words import bare_name
from easy_fnc.values import to_json, to_text


@dataclass
class Dialogue:
    instructions: str
    conversation: Conversation  # the turns before the last request
    turn: Turn  # the last request, with the calls that it has had


def as_dict(value: Any) -> dict[str, Any]:
    """A message or a call, from a dict or from the `openai` package's object."""
    if isinstance(value, Mapping):
        return dict(value)
    if not hasattr(value, "__dict__"):
        raise ParseError(f"A message or a call must be an object, not {type(value).__name__}.")
    return dict(vars(value))


def read_messages(messages: Iterable[Any]) -> Dialogue:
    reader = _Reader()
    for at, message in enumerate(messages):
        try:
            reader.read(as_dict(message))
        except ParseError as cause:
            raise ParseError(f"messages[{at}]: {cause}") from cause
        except (LookupError, TypeError) as cause:
            raise ParseError(f"messages[{at}] is not a valid chat message. Check its fields.") from cause
    reader.expect_no_open_call()
    if not reader.turns:
        raise ParseError('The messages hold no request. Add one with the role "user".')
    *earlier, last = reader.turns
    return Dialogue("\n\n".join(reader.instructions), Conversation(earlier), last)


class _Reader:
    def __init__(self) -> None:
        self.instructions: list[str] = []
        self.turns: list[Turn] = []
        self._open: list[tuple[str | None, Step]] = []  # calls that await their result, by id
        self._count = 0

    def read(self, message: dict[str, Any]) -> None:
        role, text = message.get("role"), _text(message.get("content"))
        if role in ("tool", "function"):
            self._result(message.get("tool_call_id"), text)
            return
        self.expect_no_open_call()
        if role in ("system", "developer"):
            self.instructions.append(text)
        elif role == "user" and self.turns and not (self.turns[-1].answer or self.turns[-1].runs):
            self.turns[-1].request += f"\n{text}"
        elif role == "user":
            self.turns.append(Turn(text))
        elif role != "assistant":
            raise ParseError(f"The role {role!r} is unknown. Use system, user, assistant or tool.")
        elif not self.turns:
            self.instructions.append(f"You began by saying: {text}")
        elif calls := message.get("tool_calls") or [{"function": f} for f in [message.get("function_call")] if f]:
            self._calls([as_dict(call) for call in calls])
        else:
            turn = self.turns[-1]
            turn.answer, turn.asked = text, not turn.runs and bool(re.fullmatch(r"What .* should I use for .*\?", text))

    def expect_no_open_call(self) -> None:
        if self._open:
            raise ParseError(f'The call of {self._open[0][1].name} has no result. Follow it with a "tool" message.')

    def _calls(self, calls: list[dict[str, Any]]) -> None:
        self.turns[-1].runs.append(run := Run([]))
        for at, call in enumerate(calls):
            function, self._count = as_dict(call["function"]), self._count + 1
            name = str(function["name"])
            params, output = decode_arguments(function.get("arguments"), name), f"{bare_name(name)}_{self._count}"
            run.calls.append(Call(name, escape(params), output))
            run.steps.append(step := Step(name, params, output, call=at))
            self._open.append((call.get("id"), step))

    def _result(self, call_id: str | None, text: str) -> None:
        if not (waiting := next((entry for entry in self._open if call_id in (None, entry[0])), None)):
            raise ParseError(f"No call awaits the result {call_id!r}. Put it right after the message with its call.")
        self._open.remove(waiting)
        step, result = waiting[1], _decoded(text)
        if isinstance(result, dict) and result.keys() == {*step.params, step.name}:  # as fn_result_content writes it
            result = result[step.name]
        if isinstance(result, dict) and result.get("error"):
            step.status, step.error = "failed", to_text(result["error"])
        elif isinstance(result, str) and re.match(r"(?:[A-Z]\w*)?(?:Error|Exception):|error:", result):
            step.status, step.error = "failed", result
        else:
            step.status, step.result = "done", result
            self.turns[-1].runs[-1].outputs[step.output or ""] = result


def _text(content: Any) -> str:
    if content is None or isinstance(content, str):
        return content or ""
    parts = [as_dict(part) for part in content]
    if other := next((part.get("type") for part in parts if part.get("type") != "text"), None):
        raise ParseError(f"Content of the type {other!r} is not supported. Send text only.")
    return "\n".join(part["text"] for part in parts)


def _decoded(text: str) -> Any:
    """JSON, or Python's spelling of it. Text such as 00100, which would change as a number, stays text."""
    with suppress(ParseError):
        cursor = Cursor(text, 64)
        value = cursor.value()
        if not text[cursor.at :].strip() and (text.lstrip()[0] in '[{"' or to_json(value) == text.strip()):
            return value
    return text
