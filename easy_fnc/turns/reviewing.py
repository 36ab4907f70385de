"""The review's part in a turn: what goes back to the model, what goes to the user, and what code says."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from typing import Any

from easy_fnc.plan import Step
from easy_fnc.plan.consent import Doubt, Doubted
from easy_fnc.planners import Draft, PlanSupervisor, TurnContext
from easy_fnc.readings.text import words
from easy_fnc.records.conversation import Conversation, Listener, Turn
from easy_fnc.review.account import account, findings, spoken
from easy_fnc.review.answers import AnswerReview
from easy_fnc.review.changes import ChangeReview, settle
from easy_fnc.review.origins import Origins
from easy_fnc.toolbox import Tool
from easy_fnc.toolbox.names import in_words
from easy_fnc.turns.standing import Standing

_MOST_SHOWN = 20  # calls in a question; with more, it gives their count


@dataclass
class Reviewer:
    """Its methods block, as they may ask the model."""

    planning: PlanSupervisor
    conversation: Conversation
    situation: TurnContext
    standing: Standing
    listener: Listener

    def __post_init__(self) -> None:
        self.turn, self.say = self.situation.turn, self.planning.model.template.say
        self._answers: tuple[Any, AnswerReview] | None = None

    @property
    def is_on(self) -> bool:
        is_real = not self.planning.model.backend.info.scripted
        return self.situation.is_reviewed and is_real and bool(self.situation.toolbox)

    def _origins(self) -> Origins:
        return Origins(self.conversation, self.turn, self.situation.instructions)

    # The side questions

    def wanted(self) -> list[str]:
        effects = [tool for tool in self.situation.offered or self.situation.toolbox if tool.effects]
        names = [tool.name for tool in effects]
        listed = {"type": "array", "items": {"enum": names}, "maxItems": min(len(names), 8)}
        described = [{"name": tool.name, "description": " ".join(tool.description.split())[:200]} for tool in effects]
        chosen = self._aside("changes", listed, self.say("ask_for_changes", described)) if effects else []
        return [name for name in names if isinstance(chosen, list) and name in chosen]

    def words_for(self, tool: Tool, parameter: str, value: str) -> str:
        question = self.say("ask_for_words", tool.name, in_words(parameter), value)
        return given if isinstance(given := self._aside("words", {"type": "string"}, question), str) else ""

    def _aside(self, key: str, member: dict[str, Any], question: str) -> Any:
        schema = {"type": "object", "properties": {key: member}, "required": [key], "additionalProperties": False}
        return self.planning.aside(question, schema, self.situation, self.conversation, self.listener).get(key)

    def is_intent_due(self, is_ending: bool) -> bool:
        """After a read it is needed either way: for a change, or for an end without one."""
        has_effects = self.is_on and any(tool.effects for tool in self.situation.toolbox)
        is_open = has_effects and not self.turn.intent and not self.turn.changes and not self.situation.must_call
        return is_open and (is_ending or (bool(self.turn.runs) and not self.planning.chooses))

    def settle(self) -> None:
        settle(self.turn, self)

    # Changes

    def doubts(self, steps: list[Step], is_first: bool) -> list[Doubt]:
        """Those for the user. Raises Doubted if the plan is to go back, or holds an identifier from nowhere."""
        turn, standing = self.turn, self.standing
        review = ChangeReview(self._as_asked(), self.situation.toolbox, self._origins(), self, self.say, standing.gave)
        doubts = review.doubts(steps, is_whole=is_first and not self.planning.loops)
        doubts = [doubt for doubt in doubts if doubt.text not in standing.gate.accepted]
        turn.doubts = list(dict.fromkeys([*turn.doubts, *(doubt.text for doubt in doubts)]))
        may_go_back = "changes" not in standing.sent_back and not self.agreed_turn
        if any(doubt.unknown or (may_go_back and not doubt.is_for_the_user) for doubt in doubts):
            raise Doubted(doubts)
        return doubts

    def _as_asked(self) -> Turn:
        """After a "yes", the turn with the request that it goes on with, so that the same doubts read the same."""
        waiting = list(takewhile(lambda turn: turn.open_doubts, reversed(self.conversation.turns)))
        if not self.agreed_turn:
            return self.turn
        return replace(self.turn, request=next((t for t in waiting if not self._is_a_yes(t)), waiting[-1]).request)

    def explain(self, doubted: Doubted) -> str:
        """What the model reads in place of the call's result."""
        texts = [*(doubt.text for doubt in doubted.doubts), *(t for q in doubted.questions for t in q.doubts)]
        return self.say("doubted", list(dict.fromkeys(texts))[:_MOST_SHOWN])

    def question_for(self, doubted: Doubted) -> str:
        """The question that ends the turn; or nothing, if the plan goes back to the model."""
        turn = self.turn
        if not doubted.questions and "changes" not in self.standing.sent_back and not self.agreed_turn:
            self.standing.sent_back.add("changes")
            self.listener.notice(f"The plan goes back to the model: {' '.join(d.text for d in doubted.doubts[:3])}")
            if turn.intent and not turn.intent.is_whole and not all(doubt.is_omission for doubt in doubted.doubts):
                turn.intent = replace(turn.intent, changes=[step.name for step in turn.changes])
            return ""
        turn.asked, done = True, [self._account()] if turn.changes else []
        if not doubted.questions:
            nouns = list(dict.fromkeys(doubt.unknown for doubt in doubted.doubts if doubt.unknown))
            return "\n".join([*done, self.say("ask_which_one", nouns)])
        turn.open_doubts = [
            *self.standing.gate.accepted,
            *(t for question in doubted.questions for t in question.doubts),
        ]
        rows = self._origins().found.rows
        calls = [spoken(q.name, params, rows) for q in doubted.questions for params in q.items or [q.params]]
        calls[_MOST_SHOWN:] = [f"{len(calls) - _MOST_SHOWN:,} more"] if calls[_MOST_SHOWN:] else []
        texts = list(dict.fromkeys(text for question in doubted.questions for text in question.doubts))
        return "\n".join([*done, self.say("ask_to_go_on", texts, calls)])

    @cached_property
    def agreed_turn(self) -> Turn | None:
        """The turn before, if it ended in a question about its doubts and this request says yes and no more."""
        before = self.conversation.turns[-1:]
        is_open = self.is_on and before and before[0].open_doubts and before[0].runs
        return before[0] if is_open and self._is_a_yes(self.turn) else None

    def _is_a_yes(self, turn: Turn) -> bool:
        yes, polite = (set(words(self.planning.model.template.data(name))) for name in ("yes_words", "polite_words"))
        said = set(words(turn.request))
        return bool(said & yes) and said <= yes | polite and "?" not in turn.request

    def agreed_plan(self) -> Draft | None:
        if not (agreed := self.agreed_turn):
            return None
        self.turn.intent = agreed.intent
        return None if self.turn.runs else Draft(agreed.runs[-1].calls, program=agreed.runs[-1].written)

    # The answer

    def _of_answers(self) -> AnswerReview:
        key = len(self.turn.runs), self.turn.intent
        if not self._answers or self._answers[0] != key:
            earlier, toolbox = self.conversation.turns, self.situation.toolbox
            self._answers = key, AnswerReview(self.turn, earlier, toolbox, self._origins(), self.say)
        return self._answers[1]

    def may_be_said(self, sentence: str) -> bool:
        """While the reply is still being written."""
        if self.is_intent_due(is_ending=True) and not self.planning.chooses:
            return False
        review = self._of_answers()
        return not (review.missing or review.false_claims(sentence) or review.false_figures(sentence))

    def judge(self, text: str) -> str | Draft | None:
        """The answer as it may stand; or a plan to put to the user; or None, if it goes back to the model."""
        review, turn = self._of_answers(), self.turn
        claims, figures = review.false_claims(text), review.false_figures(text)
        if turn.runs and turn.runs[-1].is_doubted and (claims or figures or not review.says_it_is_not_done(text)):
            return Draft(turn.runs[-1].calls, program=turn.runs[-1].written)  # its doubts stand
        if not (claims or figures):
            return text
        if "answer" not in self.standing.sent_back:
            self.standing.sent_back.add("answer")
            self.situation.withdrawn = text, [*claims, *figures]
            self.listener.notice("The answer goes back to the model, as the results do not bear it out.")
            return None
        if claims or turn.changes:
            is_asked = not claims and turn.runs[-1].shown and not any(step.effects for step in turn.runs[-1].steps)
            return "\n".join([self._account(), *[findings(turn, self.say)] * bool(is_asked)])
        return findings(turn, self.say) if turn.runs else self.say("say_found", [], 0)

    def in_words_of_code(self) -> str:
        run, wants = self.turn.runs[-1], self.turn.intent and self.turn.intent.changes
        if not run.ok and not wants:
            return self.say("say_found", [], 0) + f" {run.failure and run.failure.error}"
        return "\n".join(
            [*[self._account()] * bool(wants), *[findings(self.turn, self.say)] * bool(run.shown or not wants)]
        )

    def _account(self) -> str:
        return account(self.turn, self.conversation.turns, self.situation.toolbox, self.say)
