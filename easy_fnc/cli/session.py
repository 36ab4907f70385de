"""From the options to a toolbox, an agent and a saved conversation."""

import json
import os
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from easy_fnc import history
from easy_fnc.agent import Agent
from easy_fnc.backends import Backend
from easy_fnc.cli.arguments import Options
from easy_fnc.cli.display import Display, approver
from easy_fnc.conversation import Listener, Listeners
from easy_fnc.errors import ToolboxError, suggest
from easy_fnc.provision import connect, remember_model
from easy_fnc.provision.setup import DOWNLOAD_VARIABLE
from easy_fnc.templating import Template, load_template
from easy_fnc.terminal import Screen, ScreenSetup
from easy_fnc.toolbox import Toolbox, WatchedFile
from easy_fnc.tools.core import CORE_TOOLS
from easy_fnc.values import to_json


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
    def _other_tools(self) -> list[Any]:
        options = self.options
        apis = [Toolbox.from_openapi(source, server=options.openapi_server) for source in options.openapi]
        return [CORE_TOOLS if options.core else [], apis, [Toolbox.from_mcp(path) for path in options.mcp]]

    def toolbox(self) -> Toolbox:
        own = self.watched.toolbox if self.watched else Toolbox()
        toolbox = Toolbox([own, self._other_tools])
        for name in self.options.allow:
            if name not in toolbox:
                raise ToolboxError(f"--allow names {name!r}, which is not a function. {suggest(name, toolbox.names)}")
        return toolbox

    @property
    def template_folders(self) -> list[Path]:
        return [(self.options.functions or self.options.default_functions).parent / "templates"]

    def template(self, name: str | None, backend: Backend) -> Template:
        return load_template(name, backend.info, self.template_folders)

    def connect(self, model: str | None, base_url: str | None) -> Backend:
        try:
            self.err.spin("Starting the model")
            backend = connect(model, ScreenSetup(self.err, self.options.yes), base_url=base_url)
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

    def agent(self, screen: Screen, answers: Screen | None) -> Agent:
        options, toolbox = self.options, self.toolbox()
        saved = self.open_saved("last") if options.resume else None
        backend = self.connect(options.model, options.base_url)
        agent = Agent(
            toolbox,
            backend,
            template=self.template(options.template, backend),
            planner=options.planner,
            approve=approver(screen, options.allow),
            listener=self.listener(Display(screen, answers), saved.path if saved else None),
        )
        if saved:
            agent.conversation = saved.conversation
            screen.say(f"Resuming {saved.path.stem}. Its last turn:", "dim")
            for turn in saved.conversation.turns[-1:]:
                Display(screen, None).replay(turn)
        return agent

    def listener(self, display: Display, path: Path | None = None) -> Listener:
        return display if self.options.no_history else Listeners(history.Recorder(path), display)

    def open_saved(self, name: str) -> history.Saved:
        saved = history.load(history.find_saved(name))
        if saved.damaged:
            self.err.say(f"{saved.path}: line {', '.join(map(str, saved.damaged))} is damaged, and is passed over.")
        return saved


def _escaped(character: str) -> str:
    return json.dumps(character)[1:-1]
