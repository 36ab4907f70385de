"""The command line's grammar."""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from easy_fnc.planners import PLANNERS


@dataclass
class Options:
    command: str = "chat"
    functions: Path | None = None
    more_functions: list[Path] = field(default_factory=list)
    default_functions: Path = Path("functions.py")
    core: bool = False
    openapi: list[str] = field(default_factory=list)
    openapi_server: str | None = None
    mcp: list[Path] = field(default_factory=list)
    only: list[str] = field(default_factory=list)
    without: list[str] = field(default_factory=list)
    prefix: str = ""
    bind: list[tuple[str, str]] = field(default_factory=list)
    system: str = ""
    option: list[tuple[str, str]] = field(default_factory=list)
    model: str | None = None
    base_url: str | None = None
    template: str | None = None
    planner: str | None = None
    allow: list[str] = field(default_factory=list)
    yes: bool = False
    dry_run: bool = False
    json: bool = False
    resume: bool = False
    no_review: bool = False
    no_history: bool = False
    debug: bool = False
    request: list[str] = field(default_factory=list)
    path: Path = Path()
    conversation: str | None = None
    fresh: bool = False
    prompts: bool = False
    examples: Path | None = None
    host: str = "127.0.0.1"
    port: int = 8000
    workers: int = 1
    queue: int = 64


def parse(argv: Sequence[str] | None, default_functions: Path) -> Options:
    parser = argparse.ArgumentParser(
        prog="easy-fnc",
        description="Let a model on your own machine call and chain your Python functions.",
        argument_default=argparse.SUPPRESS,
    )
    _add_shared(parser, "")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, purpose: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=purpose, description=purpose, argument_default=argparse.SUPPRESS)
        _add_shared(added, "more_")
        return added

    command("chat", "talk to the model (the default)")
    command("ask", "make one request").add_argument("request", nargs="+", metavar="REQUEST", help="- reads stdin")
    command("run", "run a saved plan, without a model").add_argument("path", type=Path, metavar="PLAN")
    command("tools", "list the functions")
    command("templates", "list the templates")
    command("init", "write a starting functions.py and examples.yaml in this folder")
    command("doctor", "show what the model can do, and find its best planner")
    command("stop", "end the Ollama that a command left running")
    log = command("log", "list saved conversations, or show one")
    log.add_argument("conversation", nargs="?", default=None, metavar="ID", help="an id from the list, or: last")
    why = command("why", "explain a saved turn")
    why.add_argument("conversation", nargs="?", default=None, metavar="ID", help="as in log; ID:2 is its second turn")
    why.add_argument("--prompts", action="store_true", help="add the exact prompts and replies")
    evaluate = command("eval", "score a model on a file of tasks, or on examples.yaml")
    evaluate.add_argument("path", type=Path, metavar="TASKS")
    evaluate.add_argument("--fresh", action="store_true", help="start again, rather than resume")
    serve = command("serve", "offer the OpenAI chat and responses APIs")
    serve.add_argument("--host", help="default: 127.0.0.1; any other needs EASY_FNC_API_KEY")
    serve.add_argument("--port", type=_Between(0, 65_535), help="default: 8000")
    serve.add_argument("--workers", type=_Between(1, 1_000), help="requests worked on at once (default: 1)")
    serve.add_argument("--queue", type=_Between(0, 100_000), help="requests that may wait (default: 64)")
    given = {name: value for name, value in vars(parser.parse_args(argv)).items() if value is not None}
    for name in ("functions", "openapi", "mcp", "allow", "only", "without", "bind", "option"):
        given[name] = given.get(name, []) + given.pop(f"more_{name}", [])
    given["functions"], *given["more_functions"] = given["functions"] or [None]
    return Options(default_functions=default_functions, **given)


def _add_shared(parser: argparse.ArgumentParser, prefix: str) -> None:
    """Repeatable options get a `prefix` after the command, or argparse would drop those given before it."""
    add = parser.add_argument_group("functions").add_argument
    add(
        "--functions",
        action="append",
        dest=f"{prefix}functions",
        type=Path,
        metavar="FILE",
        help="default: functions.py",
    )
    add("--examples", type=Path, metavar="FILE", help="default: examples.yaml beside the functions")
    add("--core", action="store_true", help="add the core utilities")
    add("--openapi", action="append", dest=f"{prefix}openapi", metavar="FILE_OR_URL", help="add a REST API")
    add("--openapi-server", metavar="URL", help="that API's address, if its document does not give it")
    add("--mcp", action="append", dest=f"{prefix}mcp", type=Path, metavar="FILE", help="add an mcpServers file")
    add("--only", action="append", dest=f"{prefix}only", metavar="PATTERN", help="offer only these, such as 'git_*'")
    add("--without", action="append", dest=f"{prefix}without", metavar="PATTERN", help="do not offer these")
    add("--prefix", metavar="WORD", help="put this before every function's name")
    add("--bind", action="append", dest=f"{prefix}bind", type=_pair, metavar="NAME=VALUE", help="fix an argument")
    add("--allow", action="append", dest=f"{prefix}allow", metavar="NAME", help="approve one function in advance")
    add = parser.add_argument_group("model").add_argument
    add("--model", help="NAME (Ollama), hf:REPO, openai:NAME or transformers:REPO")
    add("--base-url", metavar="URL", help="the model's server")
    add("--template", metavar="NAME_OR_PATH", help="default: picked for the model")
    add("--planner", choices=list(PLANNERS), help="default: the template's choice")
    add("--system", metavar="TEXT_OR_@FILE", help="instructions for the model")
    add(
        "-o",
        "--option",
        action="append",
        dest=f"{prefix}option",
        type=_pair,
        metavar="KEY=VALUE",
        help="a sampling option",
    )
    add("--yes", action="store_true", help="accept downloads, and nothing else")
    add = parser.add_argument_group("running").add_argument
    add("--dry-run", action="store_true", help="plan and check, but run nothing")
    add("--json", action="store_true", help="print JSON, and nothing else, on stdout")
    add("--continue", action="store_true", dest="resume", help="resume the last conversation")
    add("--no-history", action="store_true", help="save nothing")
    add("--no-review", action="store_true", help="doubt no change and no answer")
    add("--debug", action="store_true", help="show tracebacks")


def _pair(text: str) -> tuple[str, str]:
    key, sign, value = text.partition("=")
    if not sign or not key.strip():
        raise argparse.ArgumentTypeError(f"{text!r} needs a name, then =, then a value")
    return key.strip(), value


@dataclass(frozen=True)
class _Between:
    least: int
    most: int

    def __call__(self, text: str) -> int:
        if not text.isdecimal() or not self.least <= int(text) <= self.most:
            raise argparse.ArgumentTypeError(f"give a whole number from {self.least} to {self.most}")
        return int(text)
