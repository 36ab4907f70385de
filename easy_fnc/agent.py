"""One turn: plan, run, recover, answer."""

import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from easy_fnc.backends import Backend
from easy_fnc.conversation import Conversation, Listener, Turn, outputs_of
from easy_fnc.errors import EasyFncError, LimitError
from easy_fnc.files import StrPath
from easy_fnc.limits import Limits, variable
from easy_fnc.parsing import Reply
from easy_fnc.plan import Approve, Call, Interpreter, Run, Runner
from easy_fnc.plan.invoke import Invoke, invoke
from easy_fnc.plan.suspects import new_calls
from easy_fnc.planners import Draft, Model, Planning, Situation
from easy_fnc.provision import Setup, connect
from easy_fnc.templating import Template, load_template
from easy_fnc.toolbox import Toolbox


class Agent:
    """A model with a toolbox and a memory of the conversation. Use one agent from one thread at a time.

    Args:
        toolbox: A Toolbox, or a list of functions.
        model: A model's name, or a backend. With none, it is chosen as the command line does.
        template: A template's name or path. With none, it is picked for the model.
        approve: Asked about calls that need consent. With none, they are refused.
        planner: "guided" or "one-reply", in place of the template's choice.
        instructions: Added to the system prompt.
        options: Sampling options, on top of the template's.
        download: Allow Ollama and the model to be downloaded.
        listener: Hears each part of a turn as it happens.
    """

    def __init__(
        self,
        toolbox: Toolbox | Iterable[Any],
        model: str | Backend | None = None,
        *,
        template: StrPath | Template | None = None,
        approve: Approve | None = None,
        planner: str | None = None,
        instructions: str = "",
        options: Mapping[str, Any] | None = None,
        base_url: str | None = None,
        download: bool = False,
        listener: Listener | None = None,
        limits: Limits | None = None,
    ) -> None:
        self.toolbox = toolbox if isinstance(toolbox, Toolbox) else Toolbox(toolbox)
        self.approve, self.instructions = approve, instructions
        self.listener = listener or Listener()
        self.limits = limits or Limits.from_env()
        self.conversation = Conversation()
        self.invoke: Invoke = invoke
        if model is None or isinstance(model, str):
            model = connect(model, Setup(download), base_url=base_url, limits=self.limits)
        self._options = dict(options or {})
        self.use(model, template, planner)

    def use(self, backend: Backend, template: StrPath | Template | None = None, planner: str | None = None) -> None:
        """Switch the model, the template or the planner, and keep the conversation."""
        template = template if isinstance(template, Template) else load_template(template, backend.info)
        self.planning = Planning(Model(backend, template, self.limits, self._options), planner)
        self.backend, self.template = backend, template

    def warm_up(self) -> None:
        """Have a guided model read its functions now, so that the first request need not wait for that."""
        if self.planning.name == "guided":
            with suppress(EasyFncError):  # the first request will report it
                self.planning.propose(self.situation(Turn("Hello")), Conversation(), Listener())

    def plan(self, request: str) -> Reply:
        """What the model would do: checked calls, or else its answer. Nothing runs, and nothing is remembered."""
        situation = self.situation(Turn(request))
        draft = self.planning.propose(situation, self.conversation, self.listener)
        if not draft.calls and not draft.text:
            draft.text = self.planning.answer(situation, self.conversation, self.listener, None)
        return Reply(draft.calls, draft.text, draft.thoughts)

    def ask(self, request: str) -> Turn:
        """Plan, run and answer. A call that fails is reported in the turn's steps, and is not raised."""
        return self.finish(Turn(request))

    def finish(self, turn: Turn, *, must_call: bool = False) -> Turn:
        """Like `ask`, for a turn that may already hold runs."""
        situation, started = self.situation(turn), time.perf_counter()
        situation.must_call = must_call
        self.listener.turn_started(turn.request)
        try:
            turn.answer = self._work(situation)
        finally:
            turn.seconds = time.perf_counter() - started
            if turn.answer or turn.runs:  # what ran before an error is not forgotten
                self.conversation.turns.append(turn)
            self.listener.turn_ended(turn)
        return turn

    def clear(self) -> None:
        """Forget the conversation."""
        self.conversation = Conversation()

    def situation(self, turn: Turn) -> Situation:
        if not turn.request.strip():
            raise EasyFncError("The request is empty. Say what you want done.")
        return Situation(self.toolbox, turn, instructions=self.instructions, result_chars=self.limits.result_chars)

    def _work(self, situation: Situation) -> str:
        turn, listener = situation.turn, self.listener
        has_read = any(earlier.runs for earlier in (*self.conversation.turns, turn))
        trusted: list[Call] | None = [] if has_read else None
        for _ in range(self.limits.rounds + self.limits.replans + 1):
            draft = self.planning.propose(situation, self.conversation, listener, listener.answering)
            turn.thoughts = "\n".join(filter(None, [turn.thoughts, draft.thoughts]))
            if not draft.calls:
                return self._answer(situation, draft)
            if len(turn.runs) - situation.replans >= self.limits.rounds:
                break
            run, trusted = self._run(turn, draft.calls, trusted)
            failure, situation.must_call = run.failure, False
            if failure and failure.status != "failed":
                return self._answer(situation, Draft(text=f"Stopped at {failure.name}: {failure.error}."))
            if failure and situation.replans < self.limits.replans:
                situation.replans += 1
            elif failure or not self.planning.loops or all(step.status == "reused" for step in run.steps):
                return self._answer(situation, Draft())
        raise LimitError(
            f"The model was still calling functions after {self.limits.rounds} rounds. "
            f"Ask for less at once, or raise {variable('rounds')}."
        )

    def _run(self, turn: Turn, calls: list[Call], trusted: list[Call] | None) -> tuple[Run, list[Call]]:
        """`trusted` holds the calls planned before the model read any result; None, if it has read none yet."""
        earlier = outputs_of([*self.conversation.turns, turn])
        interpreter = Interpreter(calls, self.toolbox, earlier=earlier, finished=turn.steps, limits=self.limits)
        run = interpreter.run
        trusted = run.calls if trusted is None else trusted
        self.listener.planned(calls)
        turn.runs.append(run)
        Runner(self.approve, self.listener.step, self.invoke).run(interpreter, new_calls(run.calls, trusted))
        return run, trusted

    def _answer(self, situation: Situation, draft: Draft) -> str:
        situation.turn.asked = draft.asks
        if not draft.text:
            return self.planning.answer(situation, self.conversation, self.listener, self.listener.answering)
        if not draft.streamed:
            self.listener.answering(draft.text)
        return draft.text
