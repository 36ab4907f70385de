"""The turn loop: plan, run, look at the results, and go on or answer. It reaches the world only through its host."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Literal, TypeVar

from easy_fnc.common import tracing
from easy_fnc.errors import LimitError
from easy_fnc.limits import variable
from easy_fnc.plan import Approve, Interpreter, Run, Step
from easy_fnc.plan.consent import Gate, Paused
from easy_fnc.plan.host import Host
from easy_fnc.plan.runner import Execution
from easy_fnc.plan.suspects import Sources, Trust, new_calls
from easy_fnc.planners import Draft, PlanSupervisor, TurnContext
from easy_fnc.records.conversation import Conversation, Listener, Listeners, Turn, outputs_of, results_of
from easy_fnc.turns.receipt import write_receipt

T = TypeVar("T")


@dataclass
class Standing:
    """What the loop knows beyond the turn itself. With the turn, it is all that a pause has to keep."""

    trust: Trust = field(default_factory=Trust)
    gate: Gate = field(default_factory=Gate)
    interpreter: Interpreter | None = None  # of a plan that is under way
    awaited: list[bytes] = field(default_factory=list)  # the identities of the calls in `turn.pending`

    def decide(self, is_approved: bool) -> None:
        (self.gate.granted if is_approved else self.gate.denied).update(self.awaited)


@dataclass
class TurnLoop:
    planning: PlanSupervisor
    conversation: Conversation
    situation: TurnContext
    host: Host
    listener: Listener
    approve: Approve | Literal["pause"] | None = None
    standing: Standing = field(default_factory=Standing)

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
            with tracing.turn_span(self.planning.model.backend.info.name):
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

    async def _work(self) -> str:
        situation, limits = self.situation, self.planning.model.limits
        while True:
            if not self.standing.interpreter:
                draft = await self.propose()
                situation.turn.thoughts = "\n".join(filter(None, [situation.turn.thoughts, draft.thoughts]))
                if not draft.calls:
                    return await self._answer(draft)
                if len(situation.turn.runs) - situation.replans >= limits.rounds:
                    raise LimitError(
                        f"The model was still calling functions after {limits.rounds} rounds. "
                        f"Ask for less at once, or raise {variable('rounds')}."
                    )
                await self._begin(draft)
            run = await self._run()
            failure, situation.must_call = run.failure, self.must_call_again(run)
            if failure and failure.status != "failed":
                return await self._say(f"Stopped at {failure.name}: {failure.error}.")
            if failure and situation.replans < limits.replans:
                situation.replans += 1
            elif failure or (self._is_repeat(run) and not situation.must_call):
                return await self._answer(Draft())

    def may_stream(self) -> bool:
        return not self.situation.output

    async def propose(self) -> Draft:
        return await self._think(self.planning.propose)

    def must_call_again(self, run: Run) -> bool:
        return False

    def execution(self, interpreter: Interpreter) -> Execution:
        return Execution(interpreter, self.host, self.standing.gate, self.approve, self.listener.step)

    def _is_repeat(self, run: Run) -> bool:
        return any(earlier.calls == run.calls for earlier in self.situation.turn.runs[:-1]) and all(
            step.status == "reused" for step in run.steps
        )

    async def _think(self, work: Callable[..., T]) -> T:
        listener = Listeners(self.listener, through=self.host.notify)
        on_text = listener.answering if self.may_stream() else None
        self.situation.check = self.host.check
        return await self.host.wait_for(partial(work, self.situation, self.conversation, listener, on_text))

    async def _begin(self, draft: Draft) -> None:
        turn, standing = self.situation.turn, self.standing
        turns = [*self.conversation.turns, turn]
        interpreter = Interpreter(
            draft.calls,
            self.situation.toolbox,
            earlier=outputs_of(turns),
            finished=turn.steps,
            limits=self.planning.model.limits,
        )
        run = interpreter.run
        run.written = draft.program
        if standing.trust.calls is None:
            has_read = self.conversation.quotes_results or any(earlier.runs for earlier in turns)
            standing.trust.calls, standing.trust.is_blind = ([], False) if has_read else (run.calls, True)
        for name, values in draft.named.items() if standing.trust.is_blind else ():
            if not turn.runs or name in standing.trust.named:  # only the first plan can name an effect
                standing.trust.named.setdefault(name, []).extend(values)
        standing.gate = Gate(new_calls(run.calls, standing.trust.calls))
        await self.host.tell(self.listener.planned, draft.calls)
        turn.runs.append(run)
        standing.interpreter = interpreter

    async def _run(self) -> Run:
        standing, turn = self.standing, self.situation.turn
        assert (interpreter := standing.interpreter)
        said = "\n".join(earlier.request for earlier in (*self.conversation.turns, turn))
        sources = Sources(said, results_of([turn]))

        def clears(step: Step) -> bool:
            return standing.trust.clears(step, sources)

        standing.gate.clears, standing.interpreter = clears, None
        try:
            return await self.execution(interpreter).run()
        except Paused:
            standing.interpreter = interpreter
            raise
        finally:
            if not standing.interpreter:
                await self.host.tell(self.listener.ran, interpreter.run)

    async def _answer(self, draft: Draft) -> str:
        turn = self.situation.turn
        turn.asked = draft.asks
        if self.situation.output and not draft.asks:
            text, turn.output = await self._think(partial(self.planning.typed_answer, draft.text))
            return await self._say(text)
        if not draft.text:
            return await self._think(self.planning.answer)
        return draft.text if draft.streamed else await self._say(draft.text)

    async def _say(self, text: str) -> str:
        await self.host.tell(self.listener.answering, text)
        return text
