"""A model with a toolbox and a memory. Every way to make a request here drives the one turn loop."""

from collections.abc import AsyncGenerator, Callable, Generator, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from easy_fnc.backends import Backend
from easy_fnc.common.files import StrPath
from easy_fnc.errors import EasyFncError, StateError
from easy_fnc.limits import Limits
from easy_fnc.parsing import Reply
from easy_fnc.plan import Approve
from easy_fnc.plan.host import Host, drive
from easy_fnc.plan.invoke import Invoke, invoke
from easy_fnc.planners import PlanSupervisor, Prompter, TurnContext
from easy_fnc.planners.output import Output
from easy_fnc.provision import DownloadDialog, best_setting, connect
from easy_fnc.records import history
from easy_fnc.records.conversation import Conversation, Listener, Listeners, Speaker, Turn
from easy_fnc.teaching.examples import Examples, Source, shown_as
from easy_fnc.teaching.patterns import Match
from easy_fnc.templating import DEFAULT, Template, load_template
from easy_fnc.toolbox import Toolbox
from easy_fnc.turns.events import Event, EventListener, StreamingHost, TurnEvent
from easy_fnc.turns.loop import TurnLoop
from easy_fnc.turns.replaying import NoModel, begin_replay, is_replayed
from easy_fnc.turns.standing import Standing
from easy_fnc.turns.state import read_state, write_state


class Agent:
    """A model with a toolbox and a memory of the conversation. It takes one request at a time.

    Args:
        toolbox: A Toolbox, or a list of functions.
        model: A model's name, or a backend. With none, it is chosen as the command line does.
        template: A template's name or path. With none, it is picked for the model.
        approve: Asked about calls that need consent. "pause" ends the turn there instead; with none, they are refused.
        planner: "guided" or "one-reply", in place of the template's choice.
        instructions: Added to the system prompt.
        options: Sampling options, on top of the template's.
        download: Allow Ollama and the model to be downloaded.
        listener: Hears each part of a turn as it happens.
        now: The time that the model is told, or a function that gives it.
        review: With False, no change and no answer is doubted. Functions with `confirm` still ask.
        examples: A list of {"request": ..., "program": ...}, or the path of an examples.yaml. With any, a model that
            is given by name is not started until a request needs it.
    """

    def __init__(
        self,
        toolbox: Toolbox | Iterable[Any],
        model: str | Backend | None = None,
        *,
        template: StrPath | Template | None = None,
        approve: Approve | Literal["pause"] | None = None,
        planner: str | None = None,
        instructions: str = "",
        options: Mapping[str, Any] | None = None,
        base_url: str | None = None,
        download: bool = False,
        listener: Listener | None = None,
        limits: Limits | None = None,
        now: datetime | Callable[[], datetime] | None = None,
        review: bool = True,
        examples: Source | Examples | None = None,
    ) -> None:
        if isinstance(approve, str) and approve != "pause":
            raise EasyFncError(f'approve={approve!r} is unknown. Pass a function, or "pause".')
        self.toolbox = toolbox if isinstance(toolbox, Toolbox) else Toolbox(toolbox)
        self.approve, self.instructions, self.now, self.review = approve, instructions, now, review
        self.listener = listener or Listener()
        self.limits = limits or Limits.from_env()
        self.conversation = Conversation()
        self.invoke: Invoke = invoke
        self._options = dict(options or {})
        self._paused: tuple[Standing, TurnContext] | None = None
        self._is_busy = False
        self._connected: Backend | None = None
        self.examples = examples if isinstance(examples, Examples) else Examples(examples or ())
        self.examples.refresh(self.toolbox)

        def start() -> None:
            if model is None or isinstance(model, str):
                self._connected = connect(model, DownloadDialog(download), base_url=base_url, limits=self.limits)
            self.use(self._connected or model, template, planner)  # type: ignore[arg-type]

        self.start_later(start)
        if not self.examples.all or not (model is None or isinstance(model, str)):
            start()

    def start_later(self, start: Callable[[], None]) -> None:
        """Do without a model until one is needed. `start` must then call `use`."""
        self._planning: PlanSupervisor | None = None
        self._start = start

    @property
    def planning(self) -> PlanSupervisor:
        if not self._planning:
            self._start()
        assert self._planning
        return self._planning

    @planning.setter
    def planning(self, planning: PlanSupervisor) -> None:
        self._planning = planning

    @property
    def backend(self) -> Backend:
        return self.planning.model.backend

    @backend.setter
    def backend(self, backend: Backend) -> None:
        self.planning.model.backend = backend

    @property
    def template(self) -> Template:
        return self.planning.model.template

    @template.setter
    def template(self, template: Template) -> None:
        self.planning.model.template = template

    def teach(self, request: str, program: str) -> None:
        """Add an example, to the file if they come from one. An ExampleError means that it does not fit."""
        self.examples.teach(request, program, self.toolbox)

    def use(self, backend: Backend, template: StrPath | Template | None = None, planner: str | None = None) -> None:
        """Switch the model, the template or the planner, and keep the conversation."""
        if template is None and planner is None:
            template, planner = best_setting(backend.info.name)
        template = template if isinstance(template, Template) else load_template(template, backend.info)
        self.planning = PlanSupervisor(Prompter(backend, template, self.limits, self._options), planner)

    def warm_up(self) -> None:
        """Have the model read its functions now, so that the first request need not wait for that."""
        with suppress(EasyFncError):  # the first request will report it
            self.planning.warm_up(self.situation(Turn("Hello")))

    def plan(self, request: str) -> Reply:
        """What the model would do: checked calls, or else its answer. Nothing runs, and nothing is remembered."""
        situation = replace(self.situation(Turn(request)), is_blind=True)
        if match := self._taught(situation.turn):
            taught = begin_replay(situation.turn, match, self.toolbox, self._without_a_model().model.template.say)
            return Reply(taught.calls, taught.text)
        listener = Listeners(self.listener, through=Host().notify)
        draft = self.planning.propose(situation, self.conversation, listener)
        if not draft.calls and not draft.text:
            draft.text = self.planning.answer(situation, self.conversation, listener, None)
        return Reply(draft.calls, draft.text, draft.thoughts)

    def ask(self, request: str, *, output: Any = None) -> Turn:
        """Plan, run and answer. A call that fails is reported in the turn's steps, and is not raised.

        With a type as `output`, such as a pydantic model, `turn.output` holds the answer as that type.
        """
        return drive(self._play(self._new(Turn(request), output), Host(self.invoke)))

    async def ask_async(self, request: str, *, output: Any = None) -> Turn:
        """Like `ask`. Async functions run on this loop, and all that blocks runs beside it."""
        return await self._play(self._new(Turn(request), output), _async_host())

    def finish(self, turn: Turn, *, must_call: bool = False, output: Any = None) -> Turn:
        """Like `ask`, for a turn that may already hold runs."""
        standing, situation = self._new(turn, output)
        return drive(self._play((standing, replace(situation, must_call=must_call)), Host(self.invoke)))

    def stream(self, request: str, *, output: Any = None) -> Generator[Event, None, None]:
        """The turn as events. The last one holds the turn itself."""
        start, host = self._new(Turn(request), output), StreamingHost(self.invoke)
        yield from host.events(self._play(start, host, EventListener(host.send)))

    async def stream_async(self, request: str, *, output: Any = None) -> AsyncGenerator[Event, None]:
        import asyncio

        start, events = self._new(Turn(request), output), asyncio.Queue[Event | None]()
        task = asyncio.ensure_future(self._play(start, _async_host(), EventListener(events.put_nowait)))
        task.add_done_callback(lambda _: events.put_nowait(None))
        try:
            while event := await events.get():
                yield event
            yield TurnEvent(task.result())
        finally:
            if task.cancel():
                await asyncio.wait([task])

    def resume(self, approved: bool, *, output: Any = None) -> Turn:
        """Answer all of `turn.pending` and go on. Only True is a yes. After `restore`, give `output` again."""
        return drive(self._play(self._resumed(approved, output), Host(self.invoke)))

    async def resume_async(self, approved: bool, *, output: Any = None) -> Turn:
        return await self._play(self._resumed(approved, output), _async_host())

    def state(self) -> dict[str, Any]:
        """The conversation and any paused turn, as a dict that json.dumps takes."""
        standing, situation = self._paused or (None, None)
        return write_state(self.conversation, standing, situation.replans if situation else 0)

    def restore(self, state: Mapping[str, Any]) -> None:
        """Take over what `state` gave, in any process. After a StateError this agent is unchanged."""
        self.conversation, standing, replans = read_state(state, self.toolbox, self.limits)
        self._paused = (
            (standing, replace(self.situation(self.conversation.turns[-1]), replans=replans)) if standing else None
        )

    def load(self, saved: StrPath = "last") -> None:
        """Go on from a conversation that a Recorder saved: its file, its id, or "last"."""
        path = Path(saved) if Path(saved).is_file() else history.find_saved(str(saved))
        self.conversation, self._paused = history.load_whole(path).conversation, None

    def clear(self) -> None:
        """Forget the conversation."""
        self.conversation, self._paused = Conversation(), None

    def close(self) -> None:
        """Let go of the model's server, if this agent connected to it. A toolbox or a backend that you gave stays."""
        if close := getattr(self._connected, "close", None):
            close()

    def __enter__(self) -> "Agent":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def __aenter__(self) -> "Agent":
        return self

    async def __aexit__(self, *_: object) -> None:
        self.close()

    def situation(self, turn: Turn) -> TurnContext:
        if not turn.request.strip():
            raise EasyFncError("The request is empty. Say what you want done.")
        if not turn.at:
            turn.at = self.now() if callable(self.now) else self.now or datetime.now().astimezone()
        if not isinstance(turn.at, datetime):
            raise EasyFncError(f"now= gave {turn.at!r}. Pass a datetime, or a function that gives one.")
        return TurnContext(
            self.toolbox,
            turn,
            instructions=self.instructions,
            result_chars=self.limits.result_chars,
            is_reviewed=self.review,
            is_time_given=self.now is not None,
        )

    def _taught(self, turn: Turn) -> Match | None:
        """The example that the request equals. The nearest are noted on the turn, for the model."""
        assert turn.at
        self.examples.refresh(self.toolbox)
        match = self.examples.match(turn.request, turn.at.date())
        if shown := [shown_as(match.example, match.functions)] if match else self.examples.nearest(turn.request):
            turn.why["examples"] = shown
        return match

    def _without_a_model(self) -> PlanSupervisor:
        template = self._planning.model.template if self._planning else load_template(DEFAULT, NoModel.info)
        return PlanSupervisor(Prompter(NoModel(), template, self.limits), "one-reply")

    def _new(self, turn: Turn, output: Any) -> tuple[Standing, TurnContext]:
        if self._paused:
            raise StateError("The last turn waits for approval. Answer it first with resume(True) or resume(False).")
        self.toolbox = self.toolbox.current()
        return Standing(), replace(self.situation(turn), output=_wanted(output))

    def _resumed(self, approved: bool, output: Any) -> tuple[Standing, TurnContext]:
        if not self._paused:
            raise StateError("No turn waits for approval. Call resume only when turn.pending holds something.")
        (standing, situation), self._paused = self._paused, None
        standing.decide(approved is True, situation.turn.pending)
        return standing, situation if output is None else replace(situation, output=_wanted(output))

    async def _play(self, start: tuple[Standing, TurnContext], host: Host, *more: Listener) -> Turn:
        if self._is_busy:
            raise StateError("This agent is in the middle of a turn. Use one agent for each conversation.")
        standing, situation = start
        listener, self._is_busy = Listeners(self.listener, *more, through=Speaker().tell), True
        try:
            is_fresh = not (standing.interpreter or situation.turn.runs)
            match = self._taught(situation.turn) if is_fresh else None
            match = None if situation.output else match
            planning = self._without_a_model() if match or is_replayed(situation.turn) else self._planning
            planning = planning or self.planning
            loop = TurnLoop(planning, self.conversation, situation, host, listener, self.approve, standing, match)
            loop.wake = lambda: self.planning
            return await loop.play()
        finally:
            self._is_busy, self._paused = False, start if standing.interpreter else None


def _wanted(output: Any) -> Output | None:
    return output if output is None or isinstance(output, Output) else Output(output)


def _async_host() -> Host:
    from easy_fnc.plan.async_host import AsyncHost

    return AsyncHost()
