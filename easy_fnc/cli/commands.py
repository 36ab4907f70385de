"""The commands that do one thing and end. Each returns the exit status."""

import sys
from contextlib import suppress

from easy_fnc.agent import Agent
from easy_fnc.backends import ModelInfo
from easy_fnc.cli.display import Display
from easy_fnc.cli.session import Session
from easy_fnc.common.files import read_text, shipped
from easy_fnc.errors import EasyFncError, TemplateError
from easy_fnc.json_data.schemas import type_name
from easy_fnc.json_data.values import shorten, to_text
from easy_fnc.limits import Limits
from easy_fnc.parsing import Reply, read_plan
from easy_fnc.plan import Interpreter, Runner
from easy_fnc.records import history
from easy_fnc.records.conversation import Turn
from easy_fnc.templating import DEFAULT, Template, load_template, template_files
from easy_fnc.terminal import Screen, one_line
from easy_fnc.toolbox import Toolbox
from easy_fnc.turns.receipt import write_receipt


def ask(session: Session) -> int:
    options = session.options
    request = piped_text(sys.stdin.buffer.read()) if options.request == ["-"] else " ".join(options.request)
    agent = session.agent(session.err, None if options.json else session.out)
    return 0 if respond(session, agent, request.strip()) else 1


def piped_text(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as cause:
        raise EasyFncError(f"The input is not UTF-8 text (at byte {cause.start}). Send it as UTF-8.") from cause


def respond(session: Session, agent: Agent, request: str) -> bool:
    """One turn, or with --dry-run its plan. Says whether every call succeeded."""
    if session.options.dry_run:
        _show_plan(session, agent.plan(request))
        return True
    turn = Turn(request)
    try:
        agent.finish(turn)
    except BaseException as error:
        _report_failure(session, turn, error)
        raise
    if session.options.json:
        session.print_json(turn.to_dict())
    return turn.ok


def _report_failure(session: Session, turn: Turn, error: BaseException) -> None:
    """What ran before an error or Ctrl-C is reported too."""
    if session.options.json:
        session.print_json(turn.to_dict() | {"ok": False, "error": str(error) or "Cancelled."})


def _show_plan(session: Session, reply: Reply) -> None:
    session.err.rest()
    if session.options.json:
        session.print_json({"answer": reply.text, "steps": [], "plan": [call.to_dict() for call in reply.calls]})
    elif reply.calls:
        Display(session.out, None, widest=sys.maxsize).planned(reply.calls)
        session.out.say("Dry run: the plan passed its check, and nothing ran.", "dim")
    else:
        session.out.say(reply.text)


def run(session: Session) -> int:
    options, limits = session.options, Limits.from_env()
    if options.path.is_file():
        limits.enforce("reply_bytes", options.path.stat().st_size, f"The size of {options.path} in bytes")
    calls = read_plan(read_text(options.path), str(options.path), limits)
    interpreter = Interpreter(calls, session.toolbox(), limits=limits)
    if options.dry_run:
        _show_plan(session, Reply(calls))
        return 0
    screen = session.err if options.json else session.out
    listener = session.listener(Display(screen, None, widest=limits.result_chars))
    turn = Turn(f"Run {options.path}", runs=[interpreter.run])
    listener.turn_started(turn.request)
    try:
        try:
            listener.planned(calls)
            Runner(session.approve, listener.step).run(interpreter)
        finally:
            turn.receipt = write_receipt(turn, [turn], load_template(DEFAULT, ModelInfo("")), interpreter.toolbox)
            for _, value in interpreter.run.shown:
                screen.say(to_text(value))
            try:
                listener.ran(interpreter.run)
            finally:
                listener.turn_ended(turn)
    except BaseException as error:
        _report_failure(session, turn, error)
        raise
    if options.json:
        session.print_json(
            turn.to_dict() | {"outputs": interpreter.run.outputs, "shown": [v for _, v in interpreter.run.shown]}
        )
    return 0 if turn.ok else 1


def tools(session: Session) -> int:
    if session.options.json:
        session.print_json(session.toolbox().easyfnc())
    else:
        show_tools(session.out, session.toolbox())
    return 0


def show_tools(screen: Screen, toolbox: Toolbox) -> None:
    for tool in toolbox:
        typed = (f"{name}{'?' * (name not in tool.required)}: {type_name(s)}" for name, s in tool.properties.items())
        screen.say(one_line(f"{tool.name}({', '.join(typed)}) → {type_name(tool.returns)}"), "cyan", end="")
        screen.say("  asks first" if tool.confirm else "  has effects" if tool.effects else "", "yellow")
        screen.say(f"    {one_line(tool.description) or '(no description)'}")
        if verdict := tool.verdict:
            doubt = "" if verdict.is_sure else " If it changes something, mark it @tool(effects=True)."
            screen.say(f"    {'Changes something' if tool.effects else 'Only reads'}: {verdict.reason}.{doubt}", "dim")
    if not toolbox:
        screen.say("There are no functions. Define some in functions.py.")


def templates(session: Session) -> int:
    rows = template_rows(session)
    if session.options.json:
        session.print_json([{"name": name, "description": description} for name, description in rows])
    else:
        session.out.table(["Template", "For"], rows)
    return 0


def template_rows(session: Session) -> list[tuple[str, str]]:
    rows = []
    for name, path in sorted(template_files(session.template_folders).items()):
        try:
            rows.append((name, Template(path).settings.description))
        except TemplateError as error:
            rows.append((name, f"Broken. {error}"))
    return rows


def stop(session: Session) -> int:
    from easy_fnc.provision.server import stop_lingering

    stopped = stop_lingering()
    if session.options.json:
        session.print_json({"stopped": stopped})
    else:
        session.out.say(
            f"Stopped Ollama at {', '.join(stopped)}." if stopped else "No Ollama that easy-fnc started is running."
        )
    return 0


def init(session: Session) -> int:
    path = session.options.functions or session.options.path / "functions.py"
    try:
        with path.open("xb") as file:
            file.write(shipped("functions.py").read_bytes())
    except FileExistsError:
        raise EasyFncError(f"{path} already exists, and is left as it is. Edit it, or use an empty folder.") from None
    with suppress(FileExistsError), path.with_name("examples.yaml").open("xb") as file:
        file.write(shipped("examples.yaml").read_bytes())
    if session.options.json:
        session.print_json({"created": path})
    else:
        session.out.say(f"Wrote {path}. Add your functions to it, then run: easy-fnc")
    return 0


def log(session: Session) -> int:
    if session.options.conversation:
        return _show_conversation(session, session.open_saved(session.options.conversation))
    rows = [
        {"id": saved.path.stem, "started": saved.started, "turns": len(turns), "request": turns[0].request}
        for saved in map(history.load, history.saved_files())
        if (turns := saved.conversation.turns)
    ]
    if session.options.json:
        session.print_json(rows)
    elif rows:
        cells = [(row["id"], row["turns"], shorten(one_line(str(row["request"])), 120)) for row in rows]
        session.out.table(["Id", "Turns", "First request"], cells)
    else:
        session.out.say("No conversation has been saved yet.")
    return 0


def _show_conversation(session: Session, saved: history.Saved) -> int:
    turns = saved.conversation.turns
    if session.options.json:
        plans = [[[call.to_dict() for call in run.calls] for run in turn.runs] for turn in turns]
        facts = ({"request": t.request, "plans": p, "seconds": t.seconds} for t, p in zip(turns, plans, strict=True))
        session.print_json([known | turn.to_dict() for known, turn in zip(facts, turns, strict=True)])
        return 0
    for turn in turns:
        Display(session.out, None, widest=Limits.from_env().result_chars).replay(turn)
        session.out.say(f"{turn.seconds:.1f} s\n" if turn.seconds else "", "dim")
    return 0
