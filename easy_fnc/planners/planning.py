"""Getting a checked plan, or an answer, out of a planner: retries, and fitting the prompt to the context."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from typing import Any, TypeVar

from easy_fnc.backends import OnText
from easy_fnc.errors import ContextError, EasyFncError, OutputError, ParseError, PlanError, SetupError, suggest
from easy_fnc.json_data.schemas import Schema
from easy_fnc.limits import variable
from easy_fnc.parsing.cursor import Cursor
from easy_fnc.plan.check import check_plan
from easy_fnc.plan.entries import calls_in, written_out
from easy_fnc.planners.base import Draft, Planner, Prompter, TurnContext
from easy_fnc.planners.guided import GuidedPlanner, NoLogprobs
from easy_fnc.planners.markup import defuse, restore
from easy_fnc.planners.one_reply import OneReplyPlanner
from easy_fnc.planners.shortlist import nearest_tools
from easy_fnc.records.conversation import Conversation, Listener, outputs_of
from easy_fnc.review.origins import Origins
from easy_fnc.toolbox import Toolbox
from easy_fnc.toolbox.names import noun_of

T = TypeVar("T")

PLANNERS: dict[str, Any] = {"guided": GuidedPlanner, "one-reply": OneReplyPlanner}
_SHORTEST_RESULT = 200
_SHORT_REPLY = 120
_MOST_OPENING_READS = 5


class PlanSupervisor:
    def __init__(self, model: Prompter, planner: str | None = None) -> None:
        """`planner` overrides the template's choice."""
        if planner is not None and planner not in PLANNERS:
            raise EasyFncError(f"There is no planner {planner!r}. {suggest(planner, PLANNERS)}")
        self.model, self._forced = model, planner is not None
        info, settings = model.backend.info, model.template.settings
        if settings.native and not info.tools:
            raise SetupError(f"{info.name} has no tool support of its own. Use another template, such as easyfnc.")
        self.name = planner or (settings.planner if info.logprobs else "one-reply")

    @property
    def loops(self) -> bool:
        """Whether the model makes one step at a time, for want of references."""
        return isinstance(self._planner(), OneReplyPlanner) and not self.model.template.settings.chains

    @property
    def chooses(self) -> bool:
        """Whether the planner settles the intent itself."""
        return isinstance(self._planner(), GuidedPlanner)

    def _planner(self) -> Planner:
        planner: Planner = PLANNERS[self.name](self.model)
        return planner

    def warm_up(self, situation: TurnContext) -> None:
        planner = PLANNERS[self.name](replace(self.model, situation=None))
        if len(situation.toolbox) <= planner.most_functions:
            planner.warm_up(situation)

    def propose(
        self, situation: TurnContext, conversation: Conversation, listener: Listener, on_text: OnText | None = None
    ) -> Draft:
        """A draft whose calls, if any, have passed the check. One that fails goes back to the model."""
        if not situation.toolbox:
            return Draft()
        try:
            while True:
                draft = self._fitted(
                    lambda seen: self._plan(seen, listener, on_text), situation, conversation, listener
                )
                if draft.thoughts:
                    listener.thought(draft.thoughts)
                if not (problems := draft.problems or self._problems(draft, situation, conversation)):
                    return draft
                if look := self._opening_reads(draft, situation, conversation):
                    return look
                if situation.replans >= self.model.limits.replans:
                    remedy = f"Rephrase, use a larger one, or raise {variable('replans')}."
                    raise PlanError([*problems, f"The model could not mend that. {remedy}"])
                situation.replans += 1
                situation.rejected.append((draft.written, problems))
                situation.turn.why.setdefault("rejected", []).append([draft.written, problems])
                listener.notice(f"The plan goes back to the model: {' '.join(problems[:3])}")
        finally:
            situation.rejected.clear()

    def _opening_reads(self, draft: Draft, situation: TurnContext, conversation: Conversation) -> Draft | None:
        """The new reads with which a faulty plan begins. Until it has seen their results, a model repeats its guess."""
        if self.chooses or self.loops or situation.is_blind or self.model.backend.info.scripted:
            return None
        readers = {tool.name for tool in situation.toolbox if not tool.effects}
        readers -= {step.name for step in situation.turn.steps}
        reads = list(takewhile(lambda call: call.name in readers, draft.calls[:_MOST_OPENING_READS]))
        looks = (Draft(reads[:end]) for end in range(len(reads), 0, -1))
        return next((look for look in looks if not self._problems(look, situation, conversation)), None)

    def _problems(self, draft: Draft, situation: TurnContext, conversation: Conversation) -> list[str]:
        turns = [*conversation.turns, situation.turn]
        try:
            calls = check_plan(draft.calls, situation.toolbox, outputs_of(turns), self.model.limits)
        except PlanError as error:
            return error.problems
        if situation.must_call and not calls:
            return ["A function call is required, and the reply holds none."]
        if not (situation.is_blind and situation.is_reviewed) or self.model.backend.info.scripted:
            return []
        # Such a plan never comes to the review, and whoever runs it would send these.
        origins, say = Origins(conversation, situation.turn, situation.instructions), self.model.template.say
        return [
            say("doubt_identifier", noun_of(traced.parameter), traced.value)
            for call in calls_in(calls)
            if (tool := situation.toolbox[call.name]).effects
            for traced in origins.trace(tool, written_out(call))
            if (traced.kind, traced.origin) == ("identifier", "nowhere")
        ]

    def aside(
        self, question: str, schema: Schema, situation: TurnContext, conversation: Conversation, listener: Listener
    ) -> dict[str, Any]:
        """The reply to a side question, which is asked with no result in view. One that cannot be read is empty."""

        def ask(seen: TurnContext) -> str:
            *messages, last = self._planner().opening(seen)
            messages.append({"role": "user", "content": f"{last['content']}\n\n{defuse(question)}"})
            held = schema if self.model.backend.info.schemas else None
            return self.model.generate(messages=messages, schema=held, max_tokens=self._aside_tokens).text

        text = restore(self._fitted(ask, situation, conversation, listener))
        with suppress(ParseError):
            return dict(Cursor("{" + text.rpartition("</think>")[2].partition("{")[2]).value())
        return {}

    @property
    def _aside_tokens(self) -> int:
        info = self.model.backend.info
        return _SHORT_REPLY if info.logprobs and not info.url else self.model.limits.reply_tokens  # it may think first

    def answer(
        self, situation: TurnContext, conversation: Conversation, listener: Listener, on_text: OnText | None
    ) -> str:
        planner = self._planner() if situation.toolbox else OneReplyPlanner(self.model)
        return self._fitted(lambda seen: planner.answer(seen, on_text), situation, conversation, listener)

    def typed_answer(
        self, text: str, situation: TurnContext, conversation: Conversation, listener: Listener, _: OnText | None
    ) -> tuple[str, Any]:
        """The answer and its value, as `situation.output` wants it. `text` is the planner's own answer, if any."""
        assert (output := situation.output)
        say, failed = self.model.template.say, list[tuple[str, str]]()

        def ask(seen: TurnContext) -> str:
            messages = OneReplyPlanner(self.model).messages(replace(seen, toolbox=type(seen.toolbox)(), output=None))
            if messages[-1]["role"] != "user":
                messages.append({"role": "user", "content": ""})
            messages[-1]["content"] = f"{messages[-1]['content']}\n{say('ask_for_output', output.schema)}".strip()
            for written, problem in failed:
                messages.append({"role": "assistant", "content": defuse(written)})
                messages.append({"role": "user", "content": say("output_rejected", defuse(problem))})
            schema = output.schema if self.model.backend.info.schemas else None
            return str(restore(self.model.whole(messages=messages, schema=schema).text.strip()))

        while len(failed) <= self.model.limits.replans:
            text = text or self._fitted(ask, situation, conversation, listener)
            try:
                return text, output.read(text)
            except ValueError as error:
                failed.append((text, str(error)))
                text = ""
        raise OutputError(
            f"The answer does not fit the output type: {failed[-1][1]}. Simplify it, or use a larger model."
        )

    def _plan(self, situation: TurnContext, listener: Listener, on_text: OnText | None) -> Draft:
        try:
            return self._planner().plan(situation, on_text)
        except NoLogprobs:
            if self._forced:
                raise
            listener.notice(
                "This server gives no log-probabilities for a started reply, so the model plans in one reply."
            )
            self.name = "one-reply"
            return self._plan(situation, listener, on_text)

    def _fitted(
        self, ask: Callable[[TurnContext], T], situation: TurnContext, conversation: Conversation, listener: Listener
    ) -> T:
        """Old turns go first, then results are shortened. The request is never cut."""
        self.model.situation, situation.report, forgotten = situation, listener.working, conversation.forgotten
        if situation.offered is None:
            requests = [turn.request for turn in (*conversation.remembered[-1:], situation.turn)]
            planner = self._planner()
            context = self.model.context
            situation.offered = nearest_tools(
                situation.toolbox, requests, context, planner.nearest, planner.most_functions
            )
            if len(situation.offered) < len(situation.toolbox):
                kept = {name for each in situation.turn.why.get("examples", ()) for name in each["functions"]}
                kept.update(situation.offered.names)
                situation.offered = Toolbox(tool for tool in situation.toolbox if tool.name in kept)
                listener.notice(
                    f"The model is shown the {len(situation.offered)} of {len(situation.toolbox)} functions "
                    f"nearest to the request: {', '.join(situation.offered.names)}."
                )
        has_recap = True
        while True:
            self.model.may_forget = bool(conversation.remembered) and not self.model.backend.info.scripted
            seen = replace(situation, toolbox=situation.offered, history=conversation.remembered)
            try:
                return ask(replace(seen, forgotten=conversation.turns[: conversation.forgotten * has_recap]))
            except ContextError:
                if remembered := len(conversation.remembered):
                    if not conversation.forgotten:
                        listener.notice("The context is full: of the oldest turns, only requests and receipts stay.")
                    conversation.forgotten += (remembered + 1) // 2
                elif has_recap and conversation.forgotten:
                    has_recap = False
                elif situation.turn.runs and situation.result_chars > _SHORTEST_RESULT:
                    situation.result_chars //= 3
                    listener.notice("The context is full: the model is shown less of each result.")
                else:
                    conversation.forgotten = forgotten  # leaving them out did not help
                    raise


Planning = PlanSupervisor  # its earlier name
