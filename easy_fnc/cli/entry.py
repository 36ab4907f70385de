"""Where the command starts, and where every failure becomes one message."""

import io
import os
import sys
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, NoReturn

from easy_fnc.cli import commands
from easy_fnc.cli.arguments import parse
from easy_fnc.cli.chat import chat
from easy_fnc.cli.doctor import doctor
from easy_fnc.cli.scoring import evaluate_tasks
from easy_fnc.cli.serving import serve
from easy_fnc.cli.session import Session
from easy_fnc.cli.why import why
from easy_fnc.errors import EasyFncError

_COMMANDS: dict[str, Callable[[Session], int]] = {
    "chat": chat,
    "ask": commands.ask,
    "run": commands.run,
    "tools": commands.tools,
    "templates": commands.templates,
    "init": commands.init,
    "log": commands.log,
    "why": why,
    "doctor": doctor,
    "stop": commands.stop,
    "eval": evaluate_tasks,
    "serve": serve,
}


def main(argv: Sequence[str] | None = None, *, default_functions: Path = Path("functions.py")) -> NoReturn:
    options = parse(argv, default_functions)
    for variable in filter(os.environ.get, ("EASY_FNC_HOME", "EASY_FNC_CACHE")):
        os.environ[variable] = str(Path(os.environ[variable]).absolute())  # a function may change folder
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    session = Session(options, _reserve_stdout() if options.json else sys.stdout, sys.stderr)
    warnings.showwarning = lambda message, *_, **__: session.err.say(message, "yellow")
    try:
        status = _COMMANDS[options.command](session)
    except (Exception, KeyboardInterrupt) as error:
        session.out.rest()
        session.err.rest()
        if options.debug:
            raise
        status = _report(session, error)
    sys.exit(status)


def _reserve_stdout() -> IO[str]:
    """From here on, whatever a function or its child processes print goes to stderr."""
    reserved = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)
    return reserved


def _report(session: Session, error: BaseException) -> int:
    if isinstance(error, KeyboardInterrupt):
        message = "Cancelled."
    elif isinstance(error, EasyFncError):
        message = str(error)
    elif isinstance(error, OSError):
        message = f"{error.strerror or error}: {error.filename or 'while reading or writing'}. Check the path and disk."
    else:
        message = f"Unexpected {type(error).__name__}: {error}. Run again with --debug to see where."
    session.err.say(message, "red")
    if session.options.json and not session.printed_json:
        with suppress(OSError):
            session.print_json({"answer": "", "steps": [], "ok": False, "error": message})
    return 130 if isinstance(error, KeyboardInterrupt) else 1
