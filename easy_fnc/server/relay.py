"""The turn loop for tools that the client runs. The messages are the state: each request plays the turn again from
its start, with the results that they hold, up to the first call that has none."""

from collections import defaultdict, deque
from contextlib import suppress
from dataclasses import dataclass, field, replace

from easy_fnc.agent import Agent
from easy_fnc.plan import Interpreter, Run, Step
from easy_fnc.plan.host import Host, drive
from easy_fnc.plan.reuse import identity
from easy_fnc.plan.runner import Execution
from easy_fnc.planners import Draft
from easy_fnc.planners.output import Output
from easy_fnc.records.conversation import Turn
from easy_fnc.toolbox import Tool
from easy_fnc.turns.loop import TurnLoop


class _Ready(Exception):
    """These calls are the client's to make."""

    def __init__(self, steps: list[Step]) -> None:
        self.steps = steps


class _Diverged(Exception):
    """The messages hold calls that playing the turn again does not arrive at."""


class Relay:
    def __init__(self, agent: Agent, turn: Turn, must_call: bool, parallel: bool, output: Output | None = None) -> None:
        """`turn` holds the calls that the messages show."""
        self.agent, self.turn, self.must_call, self.parallel, self.output = agent, turn, must_call, parallel, output
        self.played = turn

    def advance(self) -> tuple[str, list[Step]]:
        """The answer, or else the calls that are ready."""
        agent, turn = self.agent, self.turn
        agent.limits.enforce("calls", len(turn.steps), "The number of calls in this turn")
        for step in turn.steps:
            tool = agent.toolbox.get(step.name)
            step.identity, step.effects = identity(step.name, step.params, tool), bool(tool and tool.effects)
        agent.situation(turn)  # sets its time
        try:
            if not agent.planning.loops:
                with suppress(_Diverged):
                    return self._play(Turn(turn.request, at=turn.at), turn.steps), []
            return self._play(turn, []), []
        except _Ready as ready:
            return "", ready.steps if self.parallel else ready.steps[:1]

    def _play(self, turn: Turn, recorded: list[Step]) -> str:
        agent = self.agent
        situation = replace(agent.situation(turn), must_call=self.must_call, output=self.output)
        loop = _Replay(
            agent.planning,
            replace(agent.conversation, turns=[*agent.conversation.turns]),
            situation,
            Host(),
            agent.listener,
        )
        loop.is_call_required = self.must_call
        loop.errors = {step.identity: step.error for step in self.turn.steps if not step.ok}
        for step in recorded:
            loop.recorded[step.identity].append(step)
        self.played = drive(loop.play())
        return self.played.answer


@dataclass
class _Replay(TurnLoop):
    recorded: dict[bytes, deque[Step]] = field(default_factory=lambda: defaultdict(deque))  # not yet arrived at
    errors: dict[bytes, str | None] = field(default_factory=dict)
    is_call_required: bool = False

    @property
    def is_behind(self) -> bool:
        return any(self.recorded.values())

    def may_stream(self) -> bool:
        return super().may_stream() and not self.is_behind

    async def propose(self) -> Draft:
        draft = await super().propose()
        if not draft.calls and self.is_behind:
            raise _Diverged
        return draft

    def must_call_again(self, run: Run) -> bool:
        return self.is_call_required and any(step.status != "reused" for step in run.steps or [Step("", {})])

    def execution(self, interpreter: Interpreter) -> Execution:
        return _HandOver(interpreter, self.host, self.standing.gate, replay=self)

    def settle(self, step: Step) -> None:
        """Give the step the outcome that the client reported. A call that failed is not handed out again."""
        if self.recorded[step.identity]:
            known = self.recorded[step.identity].popleft()
            step.status, step.result, step.error = known.status, known.result, known.error
        elif step.identity in self.errors:
            step.status, step.error = "failed", self.errors[step.identity]


@dataclass
class _HandOver(Execution):
    replay: _Replay = field(kw_only=True)

    def _require_functions(self) -> None:
        pass  # they are the client's

    def _may_overlap(self, first: Tool, second: Tool) -> bool:
        """A client may run a batch in any order, so a call with effects goes only with others of its function."""
        return first is second or not (first.effects or second.effects)

    async def _run_batch(self, steps: list[Step]) -> None:
        for step in steps:
            if step.status == "reused" and self.replay.is_call_required and not step.effects:
                step.status = "pending"  # the client insists on a call, and a read does no harm
        pending = [step for step in steps if step.status == "pending"]
        if self.gate.review and pending and not self.replay.is_call_required:
            await self._cleared(pending, await self._reviewed(pending))
        for step in pending:
            self.replay.settle(step)
        pending = [step for step in steps if step.status == "pending"]
        if pending and not any(step.error for step in steps):
            raise _Diverged if self.replay.is_behind else _Ready(pending)

    async def _drain(self, queue: deque[Step]) -> None:
        pass  # nothing can be read ahead
