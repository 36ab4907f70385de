"""A whole plan at once, with no result in view. `Agent.plan` needs this, as it runs nothing."""

import ast

from easy_fnc.backends import Message, OnText
from easy_fnc.errors import ParseError
from easy_fnc.json_data.values import shorten
from easy_fnc.parsing.program import compile_program
from easy_fnc.plan.expressions.walker import parse
from easy_fnc.plan.spelling import identifier, program_lines
from easy_fnc.plan.suspects import Sources
from easy_fnc.planners.base import Draft, Prompter, TurnContext, times_to_tell
from easy_fnc.planners.guided.grounding import Grounding
from easy_fnc.planners.guided.oracle import ANSWER, POSSIBLE, NoLogprobs, Oracle
from easy_fnc.planners.guided.prompt import describe, message
from easy_fnc.planners.guided.worksheet import in_words
from easy_fnc.planners.markup import defuse, restore
from easy_fnc.planners.results import outcomes
from easy_fnc.planners.streaming import ProseOnly
from easy_fnc.records.conversation import Turn, outputs_of, results_of
from easy_fnc.toolbox.names import is_locator

_CHAT = "chat"


class BlindPlanner:
    def __init__(self, model: Prompter, situation: TurnContext) -> None:
        self.model, self.template, self.situation = model, model.template, situation
        self.opening, self.separator = model.template.data("call_opening"), model.template.data("call_separator")
        self.chat = _CHAT
        while self.chat in situation.toolbox:
            self.chat += "_only"

    def plan(self) -> Draft:
        situation = self.situation
        if situation.turn.runs and situation.turn.ok and not situation.must_call:
            return Draft()
        oracle = Oracle(self.model, self._messages())
        chances = oracle.chances(
            self.opening, [f" {identifier(name)}(" for name in (self.chat, *situation.toolbox.names)]
        )
        if not any(chances.values()) and not self.model.backend.info.scripted:
            raise NoLogprobs("The model does not continue a started reply, which guided planning needs. Use one-reply.")
        talk = chances.pop(f" {self.chat}(")
        if talk >= sum(chances.values()) and not situation.must_call:
            return Draft()
        start = next(iter(chances))[:-1]
        reply = oracle.write(self.opening + start, ("\n\n", f"\n{ANSWER}"))
        if reply.cut:
            return Draft(written=start + reply.text, problems=["The plan is cut off at its length limit."])
        lines = [line.removeprefix(self.opening).strip() for line in (start + reply.text).split(self.separator)]
        written = "\n".join(line for line in lines if line != f"{self.chat}()")
        return self._checked(written, oracle, may_be_talk=talk > POSSIBLE)

    def _checked(self, written: str, oracle: Oracle, may_be_talk: bool) -> Draft:
        situation, turns = self.situation, [*self.situation.history, self.situation.turn]
        said = "\n".join([situation.instructions, *(turn.request for turn in turns)])
        try:
            tree = parse(written, "exec")
            plan = Grounding(tree, situation.toolbox, Sources(said, results_of(turns)))
            plan.tidy()
            program, made_up = ast.unparse(tree), plan.made_up()
        except (SyntaxError, RecursionError):  # the compiler mends it, or says what is wrong
            program, made_up, plan = written, [], None
        if plan and (made_up or may_be_talk) and not situation.must_call and not self.model.backend.info.scripted:
            used = {tool.name: defuse(describe(tool)) for _, tool in plan.calls()}
            question = self.template.say("probe_fit", defuse(situation.turn.request), list(used.values()))
            if oracle.aside(f"{self.opening} {defuse(written)}", question).share("No", "Yes") > 1 / 2:
                return Draft()
        if missing := next(((tool, name) for tool, name in made_up if tool.effects and is_locator(name)), None):
            return Draft(text=self.template.say("guided_question", missing[0].name, [in_words(missing[1])]), asks=True)
        if any(run.written == program for run in situation.turn.runs):  # it would only fail again
            return Draft()
        try:
            return Draft(
                compile_program(program, situation.toolbox, outputs_of(turns)), written=written, program=program
            )
        except ParseError as error:
            return Draft(written=written, problems=[str(error)])

    def answer(self, on_text: OnText | None) -> str:
        messages = self._messages() + ([] if self.situation.turn.runs else self._no_calls())
        stream = ProseOnly(on_text) if on_text else None
        text = str(restore(self.model.whole(stream, messages=messages).text.strip()))
        if text.startswith(self.opening):
            results = [
                found for run in self.situation.turn.runs[-1:] for found in outcomes(run, self.situation.result_chars)
            ]
            text = restore(self.template.say("no_answer", results))
        if stream:
            stream.finish(text)
        return text

    def _messages(self) -> list[Message]:
        say, situation = self.template.say, self.situation
        messages = [message("system", say("guided_system", defuse(situation.instructions)))]
        listed = say("guided_functions", self.template.data("example_functions"), _CHAT)
        for example in self.template.data("examples"):
            messages.append(message("user", say("guided_request", example["request"], listed)))
            messages.append(self._calls(self.separator.join(example["calls"])))
            if "answer" in example:
                messages.append(message("user", say("guided_results", example.get("results", []))))
                messages.append(message("assistant", example["answer"]))
            listed = ""
        listed = say("guided_functions", [defuse(describe(tool)) for tool in situation.toolbox], self.chat)
        turns = [*situation.history, situation.turn]
        for turn, now in zip(turns, times_to_tell(turns), strict=True):
            before = "\n".join(filter(None, [listed, now and say("time", now)]))
            messages += [message("user", say("guided_request", defuse(turn.request), before)), *self._runs(turn)]
            if turn is not situation.turn:
                messages += [*([] if turn.runs else self._no_calls()), message("assistant", defuse(turn.answer))]
            listed = ""
        for written, problems in situation.rejected:
            messages += [self._calls(defuse(written)), message("user", say("rejected", defuse(problems[:5])))]
        return messages

    def _calls(self, text: str) -> Message:
        return message("assistant", f"{self.opening} {text}")

    def _no_calls(self) -> list[Message]:
        return [self._calls(f"{self.chat}()"), message("user", self.template.say("guided_results", []))]

    def _runs(self, turn: Turn) -> list[Message]:
        messages, limit = [], self.situation.result_chars
        for run in turn.runs:
            messages.append(self._calls(defuse(shorten(run.written or "\n".join(program_lines(run.calls)), limit))))
            results = [found | {"arguments": ""} for found in outcomes(run, limit)]
            messages.append(message("user", self.template.say("guided_results", results)))
        return messages
