"""The planner for capable models: the whole plan in one reply."""

import re
from dataclasses import replace
from typing import Any

from easy_fnc.backends import Completion, Message, OnText
from easy_fnc.conversation import Turn
from easy_fnc.errors import ParseError
from easy_fnc.parsing import parse_reply
from easy_fnc.parsing.shapes import calls_from
from easy_fnc.plan import Run
from easy_fnc.plan.references import escape
from easy_fnc.planners.base import Draft, Model, Situation, outcomes, shown
from easy_fnc.planners.grammar import plan_schema
from easy_fnc.planners.markup import defuse, restore
from easy_fnc.values import jsonable, shorten, to_json


class OneReplyPlanner:
    def __init__(self, model: Model) -> None:
        self.model, self.template = model, model.template
        self.settings = model.template.settings

    def plan(self, situation: Situation, on_text: OnText | None = None) -> Draft:
        messages, parts = self._messages(situation), dict[str, Any]()
        if self.settings.native:
            parts = {"tools": defuse(situation.toolbox.openai()), "require_tool": situation.must_call}
        elif self.model.backend.info.schemas and self.settings.chains:
            # A model that writes tags is left free until it has shown that it needs holding.
            held = self.settings.constrain or situation.rejected or situation.must_call
            parts = {"schema": plan_schema(situation.toolbox, situation.must_call)} if held else {}
        # Text that may turn out to be calls is not streamed, unless the backend keeps the two apart.
        stream = _ProseOnly(on_text) if self.settings.native and on_text else None
        completion = self.model.whole(stream, messages=messages, **parts)
        draft = self._read(completion, situation)
        if stream and stream.passed and not draft.calls and not draft.problems:
            stream.finish(draft.text)
            draft.streamed = True
        return draft

    def answer(self, situation: Situation, on_text: OnText | None = None) -> str:
        messages = self._messages(replace(situation, rejected=[]))
        if not self.settings.native and self.settings.chains and situation.toolbox:
            if situation.turn.runs:
                messages[-1]["content"] += f"\n{self.template.say('ask_for_answer')}"
            else:
                messages.append({"role": "assistant", "content": self.template.say("calls", [])})
                messages.append({"role": "user", "content": self.template.say("ask_for_answer")})
        stream = _ProseOnly(on_text) if on_text else None
        draft = self._read(self.model.whole(stream, messages=messages), situation)
        text = draft.written.strip() if draft.calls or draft.problems else draft.text or draft.thoughts
        if stream:
            stream.finish(text)
        return text

    def _read(self, completion: Completion, situation: Situation) -> Draft:
        written = to_json(completion.tool_calls) if completion.tool_calls else completion.text
        try:
            if completion.tool_calls:
                entries = [
                    {"name": call.get("name"), "arguments": call.get("arguments")} for call in completion.tool_calls
                ]
                draft = Draft(calls_from(entries, situation.toolbox), completion.text.strip())
            else:
                draft = Draft(**vars(parse_reply(written, situation.toolbox, limits=self.model.limits)))
        except ParseError as error:
            return Draft(written=written, problems=[str(error)])
        calls = [replace(call, params=restore(call.params)) for call in draft.calls]
        if not self.settings.chains:
            calls = [replace(call, params=escape(call.params)) for call in calls]
        thoughts = "\n".join(filter(None, [completion.thinking.strip(), draft.thoughts]))
        return Draft(calls, restore(draft.text), thoughts, written)

    def _messages(self, situation: Situation) -> list[Message]:
        box, say = situation.toolbox, self.template.say
        system = self.template.system(defuse(box.easyfnc()), defuse(box.openai())) if box else ""
        system = "\n\n".join(filter(None, [system, defuse(situation.instructions)]))
        messages: list[Message] = [{"role": "system", "content": system}] if system else []
        for turn in situation.history:
            messages += self._turn(turn, situation, len(messages))
            messages.append({"role": "assistant", "content": say("answer", defuse(turn.answer))})
        messages += self._turn(situation.turn, situation, len(messages))
        for written, problems in situation.rejected:
            messages.append({"role": "assistant", "content": shorten(written, 2 * situation.result_chars)})
            messages.append({"role": "user", "content": say("rejected", defuse(problems[:20]))})
        return messages

    def _turn(self, turn: Turn, situation: Situation, serial: int) -> list[Message]:
        # Escaped, so that a model which copies a $name$ from the request copies plain text.
        request = escape(turn.request) if self.settings.chains and situation.toolbox else turn.request
        tools = situation.toolbox.openai() if turn is situation.turn else []
        messages: list[Message] = [{"role": "user", "content": self.template.say("request", *defuse([request, tools]))}]
        for run in turn.runs:
            if self.settings.native:
                messages += _native_run(run, situation.result_chars, serial + len(messages))
                continue
            calls = defuse([jsonable(call.to_dict()) for call in run.calls])
            results = outcomes(run, situation.result_chars)
            messages.append({"role": "assistant", "content": self.template.say("calls", calls)})
            messages.append({"role": "user", "content": self.template.say("results", results)})
        return messages


def _native_run(run: Run, limit: int, serial: int) -> list[Message]:
    steps = {f"call_{serial}_{at}": step for at, step in enumerate(run.steps)}
    calls = [{"id": key, "name": s.name, "arguments": defuse(jsonable(s.params))} for key, s in steps.items()]
    messages: list[Message] = [{"role": "assistant", "content": "", "tool_calls": calls}] if calls else []
    for key, step in steps.items():
        content = shown(step.result if step.ok else {"error": step.error}, limit)
        messages.append({"role": "tool", "content": content, "tool_call_id": key, "name": step.name})
    return messages


class _ProseOnly:
    """Streams a reply up to its first sign of markup. `finish` sends the rest, once the reply has been parsed."""

    def __init__(self, on_text: OnText) -> None:
        self.on_text, self.passed, self.pending = on_text, "", ""

    def __call__(self, piece: str) -> None:
        self.pending += piece
        if not self.passed:
            self.pending = re.sub(r"\A\s*(?:<\|answer\|>\s*)?", "", self.pending)
        markup = r"<(?![\s\d])|\[TOOL" if self.passed else r"<|\A[\[{`]"
        prose = re.split(markup, self.pending, maxsplit=1)[0].rstrip()
        if prose:
            self.passed, self.pending = self.passed + prose, self.pending[len(prose) :]
            self.on_text(prose)

    def finish(self, text: str) -> None:
        if rest := text[len(self.passed) :] if text.startswith(self.passed) else f"\n{text}":
            self.on_text(rest)
