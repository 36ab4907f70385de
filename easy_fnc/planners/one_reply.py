"""The planner for capable models: a whole plan in one reply, and another once it has seen the results."""

import re
import sys
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

from easy_fnc.backends import Completion, Message, OnText
from easy_fnc.errors import FaultyCall, ParseError
from easy_fnc.json_data.values import jsonable, shorten, to_json
from easy_fnc.parsing import parse_reply
from easy_fnc.parsing.program_text import calls_a_function
from easy_fnc.parsing.shapes import calls_from
from easy_fnc.plan import Call, Run
from easy_fnc.plan.calls import EXPRESSION
from easy_fnc.plan.entries import Computed, read_entry
from easy_fnc.plan.references import escape
from easy_fnc.plan.spelling import program_lines
from easy_fnc.planners.base import Draft, Prompter, TurnContext, times_to_tell
from easy_fnc.planners.grammar import plan_schema
from easy_fnc.planners.markup import defuse, restore
from easy_fnc.planners.results import outcomes, result_text, shown
from easy_fnc.planners.streaming import ProseOnly
from easy_fnc.records.conversation import Turn, outputs_of

_CODE_AMONG_PROSE = "The reply mixes words and code. To run the code, send it alone; or else answer without it."


class OneReplyPlanner:
    most_functions: ClassVar[int] = sys.maxsize
    nearest: ClassVar[int] = 12

    def __init__(self, model: Prompter) -> None:
        self.model, self.template = model, model.template
        self.settings = model.template.settings

    def warm_up(self, situation: TurnContext) -> None:
        pass  # a hosted model would charge for it

    def plan(self, situation: TurnContext, on_text: OnText | None = None) -> Draft:
        parts = self._constraint(situation)
        may_be_answer = "schema" not in parts and (self.settings.native or situation.turn.runs)
        stream = ProseOnly(on_text) if may_be_answer and on_text else None
        until = None if self.model.backend.info.scripted else partial(_rambles, situation.toolbox.names)
        try:
            reply = self.model.whole(stream, until=until, messages=self.messages(situation), **parts)
        except FaultyCall as slip:
            return Draft(written="...", problems=[str(slip).removesuffix(" Ask again.")])
        if until and until(reply.text):
            return Draft(written=reply.text, problems=[_CODE_AMONG_PROSE])
        draft = self._read(reply, situation)
        if not draft.calls and not draft.problems:
            code = "".join(re.findall(r"(?s)```(.*?)```", draft.text))
            if calls_a_function(code, situation.toolbox) and not situation.rejected:
                draft.problems = [_CODE_AMONG_PROSE]
            elif stream and stream.passed:
                stream.finish(draft.text)
                draft.streamed = True
        return draft

    def _constraint(self, situation: TurnContext) -> dict[str, Any]:
        if self.settings.native:
            return {"tools": defuse(situation.toolbox.openai()), "require_tool": situation.must_call}
        if not (self.model.backend.info.schemas and self.settings.chains):
            return {}
        # A model that writes tags is left free until it has shown that it needs holding. So is any model once a plan
        # has gone well, as its reply is then most often the answer.
        went_well = bool(situation.turn.runs) and situation.turn.ok
        if (self.settings.constrain and not went_well) or situation.rejected or situation.must_call:
            return {"schema": plan_schema(situation.toolbox, situation.must_call)}
        if went_well and situation.output:
            return {"schema": plan_schema(situation.toolbox, or_else=situation.output.schema)}
        return {}

    def answer(self, situation: TurnContext, on_text: OnText | None = None) -> str:
        messages = self.messages(replace(situation, rejected=[]), is_last=True)
        stream = ProseOnly(on_text) if on_text else None
        # After several plans it writes one more, and its thoughts would stand in for the answer.
        info = self.model.backend.info
        may_start = situation.turn.runs and self._is_prompted(situation) and info.logprobs and not info.url
        draft = self._read(
            self.model.whole(stream, messages=messages, prefill="Answer:" if may_start else ""), situation
        )
        text = draft.text or draft.thoughts
        if not situation.toolbox and (draft.calls or draft.problems):
            text = restore(draft.written.strip())  # with no functions, nothing is a call
        elif draft.calls or draft.problems or not text:
            results = [found for run in situation.turn.runs[-1:] for found in outcomes(run, situation.result_chars)]
            text = restore(self.template.say("no_answer", results))
        if stream:
            stream.finish(text)
        return text

    def _read(self, completion: Completion, situation: TurnContext) -> Draft:
        written = to_json(completion.tool_calls) if completion.tool_calls else completion.text
        known = outputs_of([*situation.history, situation.turn])
        try:
            if completion.tool_calls:
                entries = [{key: call.get(key) for key in ("name", "arguments")} for call in completion.tool_calls]
                draft = Draft(calls_from(entries, situation.toolbox), completion.text.strip())
            else:
                draft = Draft(**vars(parse_reply(written, situation.toolbox, limits=self.model.limits, known=known)))
        except ParseError as error:
            return Draft(written=written, problems=[str(error)])
        calls = [read_entry(restore(call.to_dict())) for call in draft.calls]
        if not self.settings.chains and not draft.program and not any(call.output for call in calls):
            calls = [replace(call, params=escape(call.params)) for call in calls]
        thoughts = "\n".join(filter(None, [completion.thinking.strip(), draft.thoughts]))
        native = {"ids": completion.call_ids, "reasoning": completion.thinking} if completion.tool_calls else {}
        return Draft(
            calls, restore(draft.text), restore(thoughts), written, program=restore(draft.program), native=native
        )

    def opening(self, situation: TurnContext) -> list[Message]:
        *history, turn = (
            Turn(each.request, "...", at=each.at, why=each.why) for each in (*situation.history, situation.turn)
        )
        blind = replace(situation, turn=turn, history=history, forgotten=[])
        return self.messages(replace(blind, rejected=[], withdrawn=None, output=None))

    def messages(self, situation: TurnContext, is_last: bool = False) -> list[Message]:
        """With `is_last`, the model is asked for its answer and for no more calls."""
        box, say, turns = situation.toolbox, self.template.say, [*situation.history, situation.turn]
        clock = self.settings.clock or ("request" if situation.is_time_given else None)
        times = [say("time", text) if text and clock else "" for text in times_to_tell(turns)]
        system = [self.template.system(defuse(box.easyfnc()), defuse(box.openai())) if box else ""]
        system += defuse([situation.instructions, situation.recap(say)])
        if clock == "system" and any(times):
            first = next(at for at, text in enumerate(times) if text)
            system.append(times[first])
            times[first] = ""
        messages: list[Message] = []
        if any(system):
            messages.append({"role": "system", "content": "\n\n".join(filter(None, system))})
        for turn, time in zip(turns, times, strict=True):
            messages += self._turn(turn, time, situation, len(messages))
            if turn is not situation.turn:
                messages.append({"role": "assistant", "content": say("answer", defuse(turn.answer))})
        if self.model.backend.info.vision and (images := situation.images()):
            messages += [{"role": "user", "content": say("images_follow")}] if messages[-1]["role"] == "tool" else []
            messages[-1]["images"] = images
        for written, problems in situation.rejected:
            messages.append({"role": "assistant", "content": shorten(written, 2 * situation.result_chars)})
            messages.append({"role": "user", "content": say("rejected", defuse(problems[:20]))})
        if situation.withdrawn and not situation.rejected:
            messages.append({"role": "assistant", "content": say("answer", defuse(situation.withdrawn[0]))})
            messages.append({"role": "user", "content": say("answer_rejected", defuse(situation.withdrawn[1]))})
        if situation.output and (situation.turn.runs or not box) and not is_last and not self.settings.native:
            messages[-1]["content"] += f"\n{say('ask_for_output', situation.output.schema)}"
        if is_last and self._is_prompted(situation):
            if situation.turn.runs:
                messages[-1]["content"] = messages[-1]["content"].replace(self._go_on(), say("ask_for_answer"))
            else:
                messages.append({"role": "assistant", "content": say("calls", [])})
                messages.append({"role": "user", "content": say("ask_for_answer")})
        return messages

    def _is_prompted(self, situation: TurnContext) -> bool:
        """Whether the model knows the format from our prompt, and not from its training."""
        return self.settings.chains and not self.settings.native and bool(situation.toolbox)

    def _go_on(self) -> str:
        return self.template.say("go_on", self.template.say("ask_for_answer"))

    def _turn(self, turn: Turn, time: str, situation: TurnContext, serial: int) -> list[Message]:
        # Escaped, so that a model which copies a $name$ from the request copies plain text.
        request = situation.noted(turn, self.template.say)
        request = escape(request) if self.settings.chains and situation.toolbox else request
        tools = situation.toolbox.openai() if turn is situation.turn else []
        request = self.template.say(
            "request",
            *defuse(["\n".join(filter(None, [time, situation.taught(turn, self.template.say), request])), tools]),
        )
        messages: list[Message] = [{"role": "user", "content": request}]
        for run in turn.runs:
            if self.settings.native:
                messages += _native_run(run, situation.result_chars, serial + len(messages), turn.request)
                continue
            results = [self.template.say("results", outcomes(run, situation.result_chars, turn.request))]
            results += [self._go_on()] if self._is_prompted(situation) else []
            messages.append({"role": "assistant", "content": self._as_written(run.calls, run.written)})
            messages.append({"role": "user", "content": "\n".join(results)})
        return messages

    def _as_written(self, calls: list[Call], program: str) -> str:
        if any(isinstance(call, Computed) for call in calls):
            return self.template.say("program", defuse(program or "\n".join(program_lines(calls))))
        return self.template.say("calls", defuse([jsonable(call.to_dict()) for call in calls]))


def _rambles(names: Iterable[str], text: str) -> bool:
    """Whether it talks its way through calls, and begins a third block of them. It would go on for minutes."""
    parts = text.split("```")
    blocks = [
        code
        for code in parts[1:-1:2]
        if any(re.search(rf'"{re.escape(name)}"|\b{re.escape(name)}\(', code) for name in names)
    ]
    return len(parts) % 2 == 0 and len(blocks) > 1 and bool(parts[0].strip())


def _native_run(run: Run, limit: int, serial: int, request: str) -> list[Message]:
    made = [step for step in run.steps if step.name != EXPRESSION]
    ids = list(run.native.get("ids", ()))
    if len(set(filter(None, ids))) != len(made):
        ids = [f"c{serial:04x}{at:04x}" for at in range(len(made))]  # Mistral's templates take only nine characters
    steps = dict(zip(ids, made, strict=False))
    calls = [{"id": key, "name": s.name, "arguments": defuse(jsonable(s.params))} for key, s in steps.items()]
    messages: list[Message] = [{"role": "assistant", "content": "", "tool_calls": calls}] if calls else []
    if calls and run.native.get("reasoning"):
        messages[0]["reasoning"] = run.native["reasoning"]
    for key, step in steps.items():
        content = result_text(step, limit, request) if step.ok else shown({"error": step.error}, limit)
        messages.append({"role": "tool", "content": content, "tool_call_id": key, "name": step.name})
    values = [found for found in outcomes(run, limit) if found["name"] in ("print", "computing")]
    if values:
        lines = (f"{found['output'] or found['name']}: {found['error'] or found['result']}" for found in values)
        messages.append({"role": "user", "content": "\n".join(lines)})
    return messages
