"""Getting a checked plan, or an answer, out of a planner: retries, and fitting the prompt to the context."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from easy_fnc.backends import OnText
from easy_fnc.conversation import Conversation, Listener, outputs_of
from easy_fnc.errors import ContextError, EasyFncError, PlanError, SetupError, suggest
from easy_fnc.plan.check import check_plan
from easy_fnc.planners.base import Draft, Model, Planner, Situation
from easy_fnc.planners.guided import GuidedPlanner, NoLogprobs
from easy_fnc.planners.one_reply import OneReplyPlanner
from easy_fnc.planners.shortlist import shortlist

T = TypeVar("T")

PLANNERS: dict[str, Callable[[Model], Planner]] = {"guided": GuidedPlanner, "one-reply": OneReplyPlanner}
_SHORTEST_RESULT = 200


class Planning:
    def __init__(self, model: Model, planner: str | None = None) -> None:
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
        """Whether the model sees each result and may then call again, for want of references."""
        return self.name == "one-reply" and not self.model.template.settings.chains

    def propose(
        self, situation: Situation, conversation: Conversation, listener: Listener, on_text: OnText | None = None
    ) -> Draft:
        """A draft whose calls, if any, have passed the check. One that fails goes back to the model."""
        if not situation.toolbox:
            return Draft()
        earlier = outputs_of([*conversation.turns, situation.turn])
        try:
            while True:
                draft = self._fitted(
                    lambda seen: self._plan(seen, listener, on_text), situation, conversation, listener
                )
                if draft.thoughts:
                    listener.thought(draft.thoughts)
                try:
                    check_plan(draft.calls, situation.toolbox, earlier, self.model.limits)
                except PlanError as error:
                    draft.problems = error.problems
                if situation.must_call and not draft.calls and not draft.problems:
                    draft.problems = ["A function call is required, and the reply holds none."]
                if not draft.problems:
                    return draft
                if situation.replans >= self.model.limits.replans or self.name == "guided":
                    raise PlanError([*draft.problems, "The model could not mend that. Rephrase, or use a larger one."])
                situation.replans += 1
                situation.rejected.append((draft.written, draft.problems))
                listener.notice(f"The plan goes back to the model: {' '.join(draft.problems[:3])}")
        finally:
            situation.rejected.clear()

    def answer(
        self, situation: Situation, conversation: Conversation, listener: Listener, on_text: OnText | None
    ) -> str:
        planner = PLANNERS[self.name if situation.toolbox else "one-reply"](self.model)
        return self._fitted(lambda seen: planner.answer(seen, on_text), situation, conversation, listener)

    def _plan(self, situation: Situation, listener: Listener, on_text: OnText | None) -> Draft:
        try:
            return PLANNERS[self.name](self.model).plan(situation, on_text)
        except NoLogprobs:
            if self._forced:
                raise
            listener.notice("This server gives no log-probabilities, so the model plans in one reply.")
            self.name = "one-reply"
            return self._plan(situation, listener, on_text)

    def _fitted(
        self, ask: Callable[[Situation], T], situation: Situation, conversation: Conversation, listener: Listener
    ) -> T:
        """Old turns go first, then results are shortened. The request is never cut."""
        if situation.offered is None:
            requests = [turn.request for turn in (*conversation.remembered[-1:], situation.turn)]
            situation.offered = shortlist(situation.toolbox, requests, self.model.backend.info.context, self.name)
            if len(situation.offered) < len(situation.toolbox):
                listener.notice(
                    f"The model is shown the {len(situation.offered)} of {len(situation.toolbox)} functions "
                    f"nearest to the request: {', '.join(situation.offered.names)}."
                )
        while True:
            try:
                return ask(replace(situation, toolbox=situation.offered, history=conversation.remembered))
            except ContextError:
                if remembered := len(conversation.remembered):
                    conversation.forgotten += (remembered + 1) // 2
                    listener.notice(f"The context is full: the {conversation.forgotten} oldest turn(s) are left out.")
                elif situation.turn.runs and situation.result_chars > _SHORTEST_RESULT:
                    situation.result_chars //= 3
                    listener.notice("The context is full: the model is shown less of each result.")
                else:
                    raise
