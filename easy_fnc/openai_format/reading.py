"""A list of OpenAI messages as a conversation."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from easy_fnc.errors import ParseError
from easy_fnc.json_data.values import to_json, to_text
from easy_fnc.parsing.cursor import Cursor
from easy_fnc.parsing.shapes import decode_arguments
from easy_fnc.plan import Call, Run, Step
from easy_fnc.plan.references import escape
from easy_fnc.planners.words import bare_name
from easy_fnc.records.conversation import Conversation, Turn

# How clients spell a failed tool: a Python error, the OpenAI Agents SDK, LangChain, pydantic-ai's retry, MCP.
_FAILURE = re.compile(
    r"(?:[A-Z][\w.]*)?(?:Error|Exception):|error:|An error occurred while (?:running the tool|parsing tool)|"
    r"Error (?:executing|calling|invoking) tool|(?s:.*)\n\nFix the errors and try again\.\Z"
)
_OUR_QUESTION = re.compile(
    r"(?m)^(?:What .* should I use|Which .* do you mean|I could not tell which|Shall I go ahead)"
)
_TEXT_PARTS = {"text": "text", "input_text": "text", "output_text": "text", "refusal": "refusal"}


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
    if reader.unread and reader.unread[0] is last:
        raise ParseError(f"Content of the type {reader.unread[1]!r} is not supported in the request. Send text only.")
    return Dialogue("\n\n".join(reader.instructions), Conversation(earlier), last)


class _Reader:
    def __init__(self) -> None:
        self.instructions: list[str] = []
        self.turns: list[Turn] = []
        self._open: list[tuple[str | None, Step]] = []  # calls that await their result, by id
        self._count = 0
        self.unread: tuple[Turn, str] | None = None  # the latest request with content that is not text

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
            turn.answer, turn.asked = text, bool(_OUR_QUESTION.search(text))
        if role == "user":
            kinds = (
                [as_dict(part).get("type") for part in message["content"]]
                if isinstance(message.get("content"), list)
                else []
            )
            self.unread = next(((self.turns[-1], str(kind)) for kind in kinds if kind not in _TEXT_PARTS), None)

    def expect_no_open_call(self) -> None:
        if self._open:
            raise ParseError(f'The call of {self._open[0][1].name} has no result. Follow it with a "tool" message.')

    def _calls(self, calls: list[dict[str, Any]]) -> None:
        turn = self.turns[-1]
        turn.answer = ""  # words before a call are not the answer
        turn.runs.append(run := Run([]))
        if stamp := re.fullmatch(r"call_\w+_t([0-9a-f]{8})", str(calls[0].get("id"))):
            turn.at = turn.at or datetime.fromtimestamp(int(stamp[1], 16)).astimezone()
        for at, call in enumerate(calls):
            function, self._count = as_dict(call["function"]), self._count + 1
            name = str(function["name"])
            params, output, error = {}, f"{bare_name(name)}_{self._count}", None
            try:
                params = decode_arguments(function.get("arguments"), name)
            except (
                ParseError
            ) as cause:  # clients send their history for good, so refusing it would end the conversation
                error = str(cause)
            run.calls.append(Call(name, escape(params), output))
            run.steps.append(step := Step(name, params, output, error=error, call=at))
            self._open.append((call.get("id"), step))

    def _result(self, call_id: str | None, text: str) -> None:
        if not (waiting := next((entry for entry in self._open if call_id in (None, entry[0])), None)):
            raise ParseError(f"No call awaits the result {call_id!r}. Put it right after the message with its call.")
        self._open.remove(waiting)
        step, result = waiting[1], _decoded(text)
        if isinstance(result, dict) and result.keys() == {*step.params, step.name}:  # as fn_result_content writes it
            result = result[step.name]
        if isinstance(result, dict) and result.get("error"):
            step.status = "failed"
            step.error = ": ".join(to_text(result[key]) for key in ("error", "error_text") if result.get(key))
        elif step.error or (isinstance(result, str) and _FAILURE.match(result)):
            step.status, step.error = "failed", text
        else:
            step.status, step.result = "done", result
            self.turns[-1].runs[-1].outputs[step.output or ""] = result


def _text(content: Any) -> str:
    if content is None or isinstance(content, str):
        return content or ""
    parts = [as_dict(part) for part in content]
    texts = (
        part[_TEXT_PARTS[kind]] if (kind := part["type"]) in _TEXT_PARTS else f"<{kind} content>" for part in parts
    )
    return "\n".join(texts)


def _decoded(text: str) -> Any:
    """JSON, or Python's spelling of it. Text such as 00100, which would change as a number, stays text."""
    with suppress(ParseError):
        cursor = Cursor(text, 64)
        value = cursor.value()
        if not text[cursor.at :].strip() and (text.lstrip()[0] in '[{"' or to_json(value) == text.strip()):
            return value
    return text
