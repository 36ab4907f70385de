"""The turn loop: plan, run, look at the results, and go on or answer. It reaches the world only through its host."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Literal, TypeVar

from easy_fnc.common import tracing
from easy_fnc.errors import LimitError
from easy_fnc.json_data.values import to_text
from easy_fnc.limits import variable
from easy_fnc.plan import Approve, Interpreter, Run, Step
from easy_fnc.plan.consent import Doubt, Doubted, Gate, Paused
from easy_fnc.plan.entries import calls_in
from easy_fnc.plan.host import Host
from easy_fnc.plan.runner import Execution
from easy_fnc.plan.suspects import new_calls
from easy_fnc.planners import Draft, PlanSupervisor, TurnContext
from easy_fnc.records.conversation import Conversation, Intent, Listener, Listeners, Turn, outputs_of
from easy_fnc.teaching.patterns import Match
from easy_fnc.turns.receipt import write_receipt
from easy_fnc.turns.replaying import begin_replay, has_missed, is_replayed
from easy_fnc.turns.reviewing import Reviewer
from easy_fnc.turns.speech import Speech
from easy_fnc.turns.standing import Standing

__all__ = ["Standing", "TurnLoop"]

T = TypeVar("T")

_UNRUN = ("doubted", "skipped")


@dataclass
class TurnLoop:
    planning: PlanSupervisor
    conversation: Conversation
    situation: TurnContext
    host: Host
    listener: Listener
    approve: Approve | Literal["pause"] | None = None
    standing: Standing = field(default_factory=Standing)
    match: Match | None = None  # the example that the request equals
    wake: Callable[[], PlanSupervisor] | None = None  # gives the model, if `planning` has none and the example misses

    async def play(self) -> Turn:
        """Start the turn, or go on with a paused one. What ran before an error is not forgotten."""
        turn, started = self.situation.turn, time.perf_counter()
        if self.standing.interpreter:
            await self.host.tell(self.listener.turn_resumed, turn)
            self.conversation.turns[:] = [other for other in self.conversation.turns if other is not turn]
            turn.pending = []
        else:
            await self.host.tell(self.listener.turn_started, turn.request)
        for earlier in self.conversation.turns[-1:]:
            earlier.model_calls = []
        try:
            with tracing.turn_span(self.planning.model.backend.info.name, self.conversation.id):
                try:
                    turn.answer = await self._work()
                except Paused as pause:
                    turn.pending, self.standing.awaited = pause.questions, pause.identities
        finally:
            turn.seconds += time.perf_counter() - started
            if turn.answer or turn.runs:
                self.conversation.turns.append(turn)
            turn.receipt = write_receipt(
                turn, self.conversation.turns, self.planning.model.template, self.situation.toolbox
            )
            await self.host.tell(self.listener.turn_ended, turn)
        return turn

    @cached_property
    def _reviewer(self) -> Reviewer:
        listener = Listeners(self.listener, through=self.host.notify)
        return Reviewer(self.planning, self.conversation, self.situation, self.standing, listener)

    @cached_property
    def _speech(self) -> Speech:
        return Speech(partial(self.host.notify, self.listener.answering), self._reviewer.may_be_said)

    async def _work(self) -> str:
        situation, limits = self.situation, self.planning.model.limits
        draft = None if self.standing.interpreter else self._reviewer.agreed_plan()
        if self.match:
            draft = begin_replay(situation.turn, self.match, situation.toolbox, self._reviewer.say)
            self.standing.sent_back = {"changes"}
        while True:
            if not self.standing.interpreter:
                draft = draft or await self.propose()
                situation.turn.thoughts = "\n".join(filter(None, [situation.turn.thoughts, draft.thoughts]))
                if not draft.calls:
                    if isinstance(ending := await self._answer(draft), str):
                        return ending
                    draft = ending
                    continue
                if len(situation.turn.runs) - situation.replans >= limits.rounds:
                    raise LimitError(
                        f"The model was still calling functions after {limits.rounds} rounds. "
                        f"Ask for less at once, or raise {variable('rounds')}."
                    )
                await self._begin(draft)
            draft = None
            try:
                run = await self._run()
            except Doubted as doubted:
                if question := await self.host.wait_for(partial(self._reviewer.question_for, doubted)):
                    return await self._say(question)
                continue
            failure, situation.must_call = run.failure, self.must_call_again(run)
            if failure and failure.status != "failed":
                return await self._say(f"Stopped at {failure.name}: {failure.error}.")
            if is_replayed(situation.turn):
                if not (self.wake and has_missed(situation.turn)):
                    return await self._say(self._reviewer.in_words_of_code())
                await self._hand_to_the_model(self.wake)
            elif failure and situation.replans < limits.replans:
                situation.replans += 1
            elif failure or (self._is_repeat(run) and not situation.must_call):
                draft, self.standing.sent_back = Draft(), self.standing.sent_back | {"answer"}

    async def _hand_to_the_model(self, wake: Callable[[], PlanSupervisor]) -> None:
        """The example only read, so the turn begins again."""
        turn, standing = self.situation.turn, self.standing
        await self.host.tell(self.listener.notice, "The example does not fit these values, so the model is asked.")
        self.planning = self._reviewer.planning = await self.host.wait_for(wake)
        turn.runs, turn.intent, standing.sent_back, standing.trusted = [], None, set(), None

    def may_stream(self) -> bool:
        return not self.situation.output

    async def propose(self) -> Draft:
        if self._reviewer.is_intent_due(is_ending=False):  # asked now, an answer need not wait for it
            await self.host.wait_for(self._reviewer.settle)
        return await self._think(self.planning.propose)

    def must_call_again(self, run: Run) -> bool:
        return False

    def execution(self, interpreter: Interpreter) -> Execution:
        results = [step for turn in (*self.conversation.turns, self.situation.turn) for step in turn.steps if step.ok]
        return Execution(interpreter, self.host, self.standing.gate, self.approve, self.listener.step, results)

    def _is_repeat(self, run: Run) -> bool:
        return any(earlier.calls == run.calls for earlier in self.situation.turn.runs[:-1]) and all(
            step.status == "reused" for step in run.steps
        )

    async def _think(self, work: Callable[..., T]) -> T:
        listener = Listeners(self.listener, through=self.host.notify)
        self._speech.begin(is_watched=self._reviewer.is_on)
        self.situation.check = self.host.check
        on_text = self._speech if self.may_stream() else None
        return await self.host.wait_for(partial(work, self.situation, self.conversation, listener, on_text))

    async def _begin(self, draft: Draft) -> None:
        situation, standing = self.situation, self.standing
        turn, agreed = situation.turn, self._reviewer.agreed_turn
        turns = [*self.conversation.turns, turn]
        interpreter = Interpreter(
            draft.calls,
            situation.toolbox,
            earlier=outputs_of(turns),
            finished=[*(agreed.steps if agreed else ()), *turn.steps],
            limits=self.planning.model.limits,
        )
        run = interpreter.run
        run.written, run.native, situation.withdrawn = draft.program, draft.native, None
        runs = [earlier for each in turns for earlier in each.runs]
        is_blind = not self.conversation.quotes_results and all(step.status in _UNRUN for r in runs for step in r.steps)
        if standing.trusted is None:
            standing.trusted = run.calls if is_blind else []
        changes = [call.name for call in calls_in(run.calls) if situation.toolbox[call.name].effects]
        if self._reviewer.is_on and is_blind and changes and not (turn.intent and turn.intent.is_whole):
            turn.intent = Intent(list(dict.fromkeys([*(turn.intent.changes if turn.intent else ()), *changes])))
        is_scripted = situation.is_reviewed and self.planning.model.backend.info.scripted
        standing.gate = Gate(new_calls(run.calls, standing.trusted) if is_scripted else ())
        standing.gate.accepted.update(agreed.open_doubts if agreed and not turn.runs else ())
        await self.host.tell(self.listener.planned, draft.calls)
        turn.runs.append(run)
        standing.interpreter = interpreter

    async def _run(self) -> Run:
        standing = self.standing
        assert (interpreter := standing.interpreter)
        standing.gate.review, standing.interpreter = self._review if self._reviewer.is_on else None, None
        try:
            return await self.execution(interpreter).run()
        except Paused:
            standing.interpreter = interpreter
            raise
        except Doubted as doubted:
            step = next(step for step in interpreter.run.steps if step.status == "doubted")
            step.error = self._reviewer.explain(doubted)
            await self.host.tell(self.listener.step, step)
            raise
        finally:
            edited = (to_text(value) for params in standing.gate.edits.values() for value in params.values())
            self.situation.turn.edits = list(dict.fromkeys([*self.situation.turn.edits, *edited]))
            if not standing.interpreter:
                await self.host.tell(self.listener.ran, interpreter.run)

    async def _review(self, steps: list[Step], is_first: bool) -> list[Doubt]:
        return await self.host.wait_for(partial(self._reviewer.doubts, steps, is_first))

    async def _answer(self, draft: Draft) -> str | Draft | None:
        """The answer; or else what to do in its place, which is None if the model is to try again."""
        turn, reviewer = self.situation.turn, self._reviewer
        turn.asked = draft.asks
        turn.why["is_by_code"] = draft.is_by_code
        if self.situation.output and not draft.asks:
            text, turn.output = await self._think(partial(self.planning.typed_answer, draft.text))
            return await self._say(text)
        if reviewer.is_intent_due(is_ending=True):
            await self.host.wait_for(reviewer.settle)
        text = draft.text or await self._think(self.planning.answer)
        if reviewer.is_on and not draft.is_by_code:
            verdict = await self.host.wait_for(partial(reviewer.judge, text))
            if verdict != text:
                self._speech.withdraw()
            if not isinstance(verdict, str):
                return verdict
            text = verdict
        elif not reviewer.is_on and (draft.streamed or not draft.text):
            return text
        return await self._say(text)

    async def _say(self, text: str) -> str:
        whole, pieces = self._speech.finish(text)
        for piece in pieces:
            await self.host.tell(self.listener.answering, piece)
        return whole
