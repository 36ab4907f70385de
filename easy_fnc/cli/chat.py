"""The chat."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from easy_fnc.backends import Backend
from easy_fnc.cli.commands import piped_text, respond, show_tools, template_rows
from easy_fnc.cli.display import Display
from easy_fnc.cli.session import Session
from easy_fnc.cli.why import explain
from easy_fnc.common.files import home_dir, open_private
from easy_fnc.common.threads import Job
from easy_fnc.errors import EasyFncError, ExampleError, ToolboxError, suggest
from easy_fnc.parsing import write_plan
from easy_fnc.plan.saving import standalone
from easy_fnc.records.conversation import Turn
from easy_fnc.teaching.lessons import program_of
from easy_fnc.terminal import is_interactive, one_line

_COMMANDS = {
    "/help": "Show this list.",
    "/tools": "List the functions.",
    "/model": "Show the model, or switch: /model NAME",
    "/template": "List the templates, or switch: /template NAME_OR_PATH",
    "/save": "Save the last plan, for `easy-fnc run`: /save [FILE]",
    "/teach": "Keep the last turn as an example, after editing its program.",
    "/why": "Explain the last turn. /why --prompts adds what the model read and wrote.",
    "/last": "Show the last turn's prompts, timings and tokens.",
    "/clear": "Start a new conversation.",
    "/exit": "Leave. So does Ctrl-D; Ctrl-C only cancels a turn.",
}


def chat(session: Session) -> int:
    return Chat(session).run()


class Chat:
    def __init__(self, session: Session) -> None:
        self.session, self.options = session, session.options
        self.screen = session.err if self.options.json else session.out
        self.answers = None if self.options.json else session.out
        self.agent = session.agent(self.screen, self.answers)

    def run(self) -> int:
        if self.session.examples.all and not is_interactive():
            self.screen.say(f"{len(self.agent.toolbox)} functions", "dim")  # a script may need no model at all
        else:
            self._banner()
        self.screen.say("Type a request, or /help.", "dim")
        for line in self._typed() if is_interactive() else self._piped():
            if line in ("/exit", "/quit"):
                break
            try:
                self._reload()
                self._handle(line)
            except KeyboardInterrupt:
                if not is_interactive():
                    raise
                self.screen.say("\nCancelled.", "yellow")
            except Exception as error:  # whatever went wrong, the conversation is worth keeping
                if self.options.debug:
                    self.screen.console.print_exception()
                unexpected = f"Unexpected {type(error).__name__}: {error}. Start with --debug to see where."
                self.screen.say(error if isinstance(error, EasyFncError) else unexpected, "red")
        return 0

    def _piped(self) -> Iterator[str]:
        for number, data in enumerate(sys.stdin.buffer, 1):
            try:
                line = piped_text(data).strip()
            except EasyFncError as error:
                self.screen.say(f"\nLine {number} is passed over. {error}", "red")
                continue
            if line:
                self.screen.say(f"\n> {line}", "bold")
                yield line

    def _typed(self) -> Iterator[str]:
        from prompt_toolkit import PromptSession
        from prompt_toolkit.completion import WordCompleter
        from prompt_toolkit.history import FileHistory
        from prompt_toolkit.output import create_output

        typed = None
        if not self.options.no_history:
            os.close(open_private(home_dir() / "typed"))
            typed = FileHistory(home_dir() / "typed")
        editor = PromptSession[str](
            history=typed,
            completer=WordCompleter(list(_COMMANDS), sentence=True),
            complete_while_typing=False,
            reserve_space_for_menu=0,
            output=create_output(always_prefer_tty=True),
        )
        Job(self.agent.warm_up)
        while True:
            self.screen.say()
            try:
                with suppress(KeyboardInterrupt):
                    if line := editor.prompt([("bold", "> ")]).strip():
                        yield line
            except EOFError:
                return

    def _reload(self) -> None:
        try:
            for file in (file for file in self.session.watched_files if file.refresh()):
                self.agent.toolbox = self.session.toolbox()
                self.screen.say(f"Reloaded {file.path}: {len(self.agent.toolbox)} functions.", "dim")
        except ToolboxError as error:
            self.screen.say(f"{error} The last good version is still in use.", "red")
        self.session.refresh_examples(self.agent.toolbox)

    def _handle(self, line: str) -> None:
        name, _, argument = line.partition(" ")
        actions: dict[str, Callable[[str], object]] = {
            "/help": lambda _: self.screen.table(["", ""], _COMMANDS.items()),
            "/tools": lambda _: show_tools(self.screen, self.agent.toolbox),
            "/model": self._model,
            "/template": self._template,
            "/save": self._save,
            "/teach": lambda _: self._teach(self._last_turn().request),
            "/why": lambda more: explain(self.screen, self._last_turn(), with_prompts="prompts" in more),
            "/last": self._last,
            "/clear": self._clear,
        }
        if name in actions:
            actions[name](argument.strip().strip("\"'"))
        elif name.startswith("/") and name[1:].isalpha():  # a path, such as /tmp/notes.txt, begins a request
            raise EasyFncError(f"There is no command {name}. {suggest(name, _COMMANDS)}")
        else:
            self._respond(line)

    def _respond(self, request: str) -> None:
        """A correction that is typed at an approval refuses the call, and is the next request."""
        approver, is_corrected = self.session.approve, False
        approver.correction = ""
        is_ok = respond(self.session, self.agent, request)
        while correction := approver.correction:
            self._last_turn().asked, approver.correction, is_corrected = True, "", True
            is_ok = respond(self.session, self.agent, correction)
        for turn in self.agent.conversation.turns[-1:] if is_ok and not self.options.dry_run else ():
            if turn.changes and (is_corrected or turn.edits) and self.screen.confirm("Keep this as an example?"):
                self._teach(request)

    def _last_turn(self) -> Turn:
        if not self.agent.conversation.turns:
            raise EasyFncError("There is no turn yet. Make a request first.")
        return self.agent.conversation.turns[-1]

    def _teach(self, request: str) -> None:
        program = program_of(self.agent.conversation.turns, request) if self._last_turn().runs else ""
        if is_interactive():
            request = self.screen.edit("Request: ", request)
            self.screen.say("Edit the program, or write cannot if no function does this.", "dim")
            self.screen.say("Enter on an empty last line keeps it, and Ctrl-C drops it.", "dim")
        else:
            self.screen.say(program)
        while True:
            program = self.screen.edit("", program, is_code=True) if is_interactive() else program
            try:
                self.agent.teach(request, program)
            except ExampleError as error:
                if not (is_interactive() and program):
                    raise
                self.screen.say(error, "red")
            else:
                return self.screen.say(f"Kept in {self.agent.examples.path}.", "dim")

    def _banner(self) -> None:
        agent = self.agent
        self.screen.say(agent.backend.info.name, "bold", end="")
        facts = f"template {agent.template.name}", f"{agent.planning.name} planner", f"{len(agent.toolbox)} functions"
        self.screen.say("".join(f" · {fact}" for fact in facts), "dim")

    def _model(self, name: str) -> None:
        if name:
            # A base URL belongs to one kind of server.
            same_kind = name.startswith("openai:") == self.agent.backend.info.name.startswith("openai:")
            self._switch(
                self.session.connect(name, self.options.base_url if same_kind else None), self.options.template
            )
        self._banner()

    def _template(self, name: str) -> None:
        if name:
            self._switch(self.agent.backend, name)
            self.options.template = name
        else:
            self.screen.table(["Template", "For"], template_rows(self.session))
        self._banner()

    def _switch(self, backend: Backend, template: str | None) -> None:
        self.agent.use(backend, *self.session.setting(backend, template))

    def _save(self, name: str) -> None:
        runs = [run for turn in self.agent.conversation.turns for run in turn.runs]
        if not runs:
            raise EasyFncError("There is no plan to save yet. Make a request that calls a function first.")
        whole = next(len(turn.runs) for turn in reversed(self.agent.conversation.turns) if turn.runs)
        path = Path(name or "plan.json").expanduser()
        if path.exists() and not self.screen.confirm(f"Replace {path}?"):
            raise EasyFncError(f"{path} already exists, and is left as it is. Name another file: /save FILE")
        try:
            path.write_text(write_plan(standalone(runs, whole)), encoding="utf-8")
        except OSError as cause:
            raise EasyFncError(f"Cannot write {path}: {cause.strerror}. Name another file: /save FILE") from cause
        self.screen.say(f"Saved. Run it with: easy-fnc run {path}", "dim")

    def _last(self, _: str) -> None:
        turns = self.agent.conversation.turns
        if not turns or not turns[-1].model_calls:
            raise EasyFncError("There is no turn to show yet. Make a request first.")
        before: list[str] = []
        for number, call in enumerate(turns[-1].model_calls, 1):
            lines = "\n".join(f"[{m['role']}] {m['content']}" for m in call.prompt.with_prefill()).split("\n")
            same = len(list(takewhile(bool, map(str.__eq__, before, lines[:-1]))))
            reply, before = call.completion, lines
            tokens = f"{reply.prompt_tokens:,} tokens in the prompt, {reply.generated_tokens:,} written"
            self.screen.say(f"Request {number}: {call.seconds:.1f} s, {tokens}", "bold")
            self.screen.say("\n".join([*[f"({same:,} lines as before)"] * bool(same), *lines[same:]]), "dim")
            self.screen.say(f"→ {reply.text or one_line(str(reply.tool_calls))}", "cyan")
        turn, usage = turns[-1], turns[-1].usage
        self.screen.say(
            f"{turn.seconds:.1f} s in all, of which {usage.seconds:.1f} s in {usage.requests} requests.", "bold"
        )

    def _clear(self, _: str) -> None:
        self.agent.clear()
        self.agent.listener = self.session.listener(Display(self.screen, self.answers))
        self.screen.say("This is a new conversation.", "dim")
