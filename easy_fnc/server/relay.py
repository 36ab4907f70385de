"""Planning for tools that the client runs. Nothing is kept between requests: the messages are the state."""

from contextlib import closing

from easy_fnc.agent import Agent
from easy_fnc.conversation import Turn, outputs_of
from easy_fnc.plan import Interpreter, Step
from easy_fnc.plan.interpreter import identity
from easy_fnc.planners import Situation
from easy_fnc.toolbox import Tool


class Relay:
    def __init__(self, agent: Agent, turn: Turn, must_call: bool, parallel: bool) -> None:
        """`turn` holds the calls that the messages show."""
        self.agent, self.turn, self.must_call, self.parallel = agent, turn, must_call, parallel
        self._errors = {identity(step.name, step.params): step.error for step in turn.steps if not step.ok}

    def advance(self) -> tuple[str, list[Step]]:
        """The answer, or else the calls that are ready."""
        agent, planning = self.agent, self.agent.planning
        agent.limits.enforce("calls", len(self.turn.steps), "The number of calls in this turn")
        # The plan is made as if nothing had run, so that every request of the turn arrives at the same one.
        replay = self.turn if planning.loops else Turn(self.turn.request)
        situation = agent.situation(replay)
        situation.must_call = self.must_call
        for _ in range(agent.limits.replans + 1):
            on_text = agent.listener.answering if replay.runs == self.turn.runs else None
            draft = planning.propose(situation, agent.conversation, agent.listener, on_text)
            if draft.text and not draft.calls and on_text:
                if not draft.streamed:
                    on_text(draft.text)
                return draft.text, []
            if not draft.calls:
                break
            earlier = outputs_of([*agent.conversation.turns, replay])
            # When a call is required and all are done, the model sees their results and calls anew.
            finished = [] if self.must_call and replay.runs else self.turn.steps
            interpreter = Interpreter(
                draft.calls, agent.toolbox, earlier=earlier, finished=finished, limits=agent.limits
            )
            if ready := self._ready(interpreter):
                return "", ready if self.parallel else ready[:1]
            replay.runs.append(interpreter.run)
            if interpreter.run.ok and not self.must_call:
                break
        return self._answer(situation), []

    def _ready(self, interpreter: Interpreter) -> list[Step]:
        with closing(interpreter.batches(_may_go_together)) as batches:
            for steps in batches:
                for step in steps:
                    if step.status == "pending" and step.identity in self._errors:
                        step.status, step.error = "failed", self._errors[step.identity]
                pending = [step for step in steps if step.status == "pending"]
                if pending and not any(step.error for step in steps):
                    return pending
        return []

    def _answer(self, situation: Situation) -> str:
        agent = self.agent
        replayed = {step.identity for step in situation.turn.steps}
        if any(identity(step.name, step.params) not in replayed for step in self.turn.steps):
            situation.turn = self.turn  # the client has made calls of its own, and their results count
        return agent.planning.answer(situation, agent.conversation, agent.listener, agent.listener.answering)


def _may_go_together(first: Tool, second: Tool) -> bool:
    """A client may run a batch in any order, so a call with effects goes only with others of its function."""
    return first is second or not (first.effects or second.effects)
