"""From the options to a toolbox, an agent and a saved conversation."""

import json
import os
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from easy_fnc.agent import Agent
from easy_fnc.backends import Backend
from easy_fnc.cli.approving import Approver
from easy_fnc.cli.arguments import Options
from easy_fnc.cli.display import Display
from easy_fnc.common.files import read_text
from easy_fnc.errors import BackendError, ExampleError, ToolboxError, suggest
from easy_fnc.json_data.values import to_json
from easy_fnc.limits import Limits
from easy_fnc.provision import best_setting, connect, remember_model
from easy_fnc.provision.setup import DOWNLOAD_VARIABLE
from easy_fnc.records import history
from easy_fnc.records.conversation import Listener, Listeners
from easy_fnc.records.prompts import PromptKeeper
from easy_fnc.teaching import Examples
from easy_fnc.templating import Template, load_template
from easy_fnc.terminal import Screen, ScreenDialog
from easy_fnc.toolbox import Toolbox, WatchedFile
from easy_fnc.toolbox.choosing import distinct
from easy_fnc.tools.core import CORE_TOOLS
from easy_fnc.turns.replaying import NoModel


class Session:
    def __init__(self, options: Options, stdout: IO[str], stderr: IO[str]) -> None:
        self.options, self._stdout = options, stdout
        self.out, self.err = Screen(stdout), Screen(stderr)
        self.printed_json = False

    def print_json(self, value: Any) -> None:
        # Only ASCII controls are escaped by JSON itself, and a terminal acts on the others too.
        text = "".join(c if c.isprintable() or c == "\n" else _escaped(c) for c in to_json(value))
        print(text, file=self._stdout, flush=True)
        self.printed_json = True

    @cached_property
    def watched(self) -> WatchedFile | None:
        """The default functions file is optional when tools come from elsewhere, and the server never assumes it."""
        options = self.options
        others = options.openapi or options.mcp or options.core
        if not options.functions and (
            options.command == "serve" or (others and not options.default_functions.exists())
        ):
            return None
        return WatchedFile(options.functions or options.default_functions)

    @cached_property
    def watched_files(self) -> list[WatchedFile]:
        return [*([self.watched] if self.watched else []), *map(WatchedFile, self.options.more_functions)]

    @cached_property
    def _other_tools(self) -> Toolbox:
        options, own = self.options, [name for file in self.watched_files for name in file.toolbox.names]
        apis = {
            f"api{number}": list(Toolbox.from_openapi(source, server=options.openapi_server))
            for number, source in enumerate(options.openapi, 1)
        }
        others = Toolbox(CORE_TOOLS if options.core else [])
        others += Toolbox(distinct(apis, [*own, *others.names]))
        for path in options.mcp:
            others += Toolbox.from_mcp(path, taken=[*own, *others.names])
        return others

    @cached_property
    def approve(self) -> Approver:
        """One for the whole chat, which remembers each "always"."""
        is_chat = self.options.command == "chat"
        return Approver(self.out if is_chat and not self.options.json else self.err, self.options.allow, is_chat)

    @cached_property
    def examples(self) -> Examples:
        beside = (self.options.functions or self.options.default_functions).with_name("examples.yaml")
        if self.options.examples and not self.options.examples.exists() and self.options.command != "chat":
            raise ExampleError(f"There is no file {self.options.examples}. Check the path.")
        return Examples(self.options.examples or beside)

    def refresh_examples(self, toolbox: Toolbox) -> None:
        """The chat goes on without an example that does not fit. So does a run that was told to leave functions out."""
        try:
            self.examples.refresh(toolbox)
        except ExampleError as error:
            if not (self.options.command == "chat" or self.options.only or self.options.without):
                raise
            self.err.say(error, "yellow")

    @cached_property
    def instructions(self) -> str:
        given = self.options.system
        return read_text(Path(given[1:]).expanduser()).strip() if given.startswith("@") else given

    @property
    def sampling(self) -> dict[str, Any]:
        """A value is JSON, or else text."""
        options: dict[str, Any] = dict(self.options.option)
        for key, text in options.items():
            with suppress(ValueError):
                options[key] = json.loads(text.lower() if text in ("True", "False") else text)
        return options

    def toolbox(self) -> Toolbox:
        options = self.options
        toolbox = Toolbox([*(file.toolbox for file in self.watched_files), self._other_tools])
        left_out = {*toolbox.names} - {*toolbox.without(*options.without).names}
        toolbox = toolbox.only(*options.only) if options.only else toolbox
        # A pattern that matches nothing is an error, and --only may have taken all that one matched.
        toolbox = toolbox.without(
            *(p for p in options.without if any(fnmatchcase(n, p) for n in left_out & {*toolbox.names}))
        )
        toolbox = toolbox.bind(**dict(options.bind)).prefixed(options.prefix)
        for name in self.options.allow:
            if name not in toolbox:
                raise ToolboxError(f"--allow names {name!r}, which is not a function. {suggest(name, toolbox.names)}")
        return toolbox

    @property
    def template_folders(self) -> list[Path]:
        return [(self.options.functions or self.options.default_functions).parent / "templates"]

    def template(self, name: str | None, backend: Backend) -> Template:
        return load_template(name, backend.info, self.template_folders)

    def setting(self, backend: Backend, template: str | None = None) -> tuple[Template, str | None]:
        """The template and the planner: as named, or else as `doctor` found best."""
        template, planner = template or self.options.template, self.options.planner
        if not template and not planner:
            template, planner = best_setting(backend.info.name)
        return self.template(template, backend), planner

    def connect(self, model: str | None, base_url: str | None) -> Backend:
        try:
            self.err.spin("Starting the model")
            setup = ScreenDialog(self.err, self.options.yes, Limits.from_env().idle_seconds)
            backend = connect(model, setup, base_url=base_url)
            self._load(backend)
        finally:
            self.err.rest()
        # For tools that use a model of their own, such as the camera's.
        if self.options.yes:
            os.environ[DOWNLOAD_VARIABLE] = "1"
        if base_url and backend.info.name.startswith("openai:"):
            os.environ["OPENAI_BASE_URL"] = base_url
        if not self.options.no_history:
            remember_model(backend.info.name, backend.info.url)
        return backend

    def _load(self, backend: Backend) -> None:
        from easy_fnc.backends.ollama import OllamaBackend

        with suppress(BackendError):  # the first request will report it
            if isinstance(backend, OllamaBackend) and backend.share_on_gpu() is None:
                self.err.spin("Loading the model")
                backend.load(self.sampling)
                if (share := backend.share_on_gpu()) is not None and share < 1:
                    self.err.say(f"The model runs {'partly ' if share else ''}on the CPU, so turns are slow.", "dim")

    def agent(self, screen: Screen, answers: Screen | None) -> Agent:
        options, toolbox, instructions = self.options, self.toolbox(), self.instructions
        saved = self.open_saved("last") if options.resume else None
        self.refresh_examples(toolbox)

        def start() -> None:
            backend = self.connect(options.model, options.base_url)
            agent.use(backend, *self.setting(backend))

        agent = Agent(
            toolbox,
            NoModel(),
            examples=self.examples,
            instructions=instructions,
            options=self.sampling,
            approve=self.approve,
            review=not options.no_review,
            listener=self.listener(Display(screen, answers), saved.path if saved else None),
        )
        agent.start_later(start)
        if not self.examples.all:
            start()
        if saved:
            agent.conversation = saved.conversation
            screen.say(f"Resuming {saved.path.stem}. Its last turn:", "dim")
            for turn in saved.conversation.turns[-1:]:
                Display(screen, None).replay(turn)
        return agent

    def listener(self, display: Display, path: Path | None = None) -> Listener:
        return display if self.options.no_history else Listeners(history.Recorder(path), PromptKeeper(), display)

    def open_saved(self, name: str) -> history.Saved:
        saved = history.load(history.find_saved(name))
        if saved.damaged:
            self.err.say(f"{saved.path}: line {', '.join(map(str, saved.damaged))} is damaged, and is passed over.")
        return saved


def _escaped(character: str) -> str:
    return json.dumps(character)[1:-1]
