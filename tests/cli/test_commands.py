import io
import json
import os
import pty
import select
import subprocess
import time
from pathlib import Path

import pytest
from rich.console import Console
from support import ROOT, call, cli, command, fake_ollama, free_port

from easy_fnc import Approval
from easy_fnc.cli import approving, display
from easy_fnc.provision import best_setting
from easy_fnc.terminal import Screen

FUNCTIONS = r"""
import os, sys, time
from easy_fnc import tool

def city() -> str: return "Åre"
def weather(city: str) -> str: return f"snow in {city}"
def delete_file(path: str) -> str: return "deleted"
def boom(): raise OSError("no luck")
def leave(): sys.exit(4)
@tool(timeout=0.1)
def hang(): time.sleep(30)
def noisy():
    print("noise"); os.system("echo more noise")
    loop = []; loop.append(loop)
    return [loop, b"\xff", object(), float("nan"), "x" * 2_000_000, "\udc80\x9b"]
def hostile() -> str: return "[bold]a[/nope] \x1b[2J \x9b2J \u202e \r"
"""
CHAIN = [call("city", "c"), call("weather", "w", city="$c$")]
RAW = "\x1b\x9b\u202e\r"


@pytest.fixture(autouse=True)
def _functions(_own_settings):
    Path("functions.py").write_text(FUNCTIONS, encoding="utf-8")


def run(plan, *options, **settings):
    Path("plan.json").write_text(json.dumps(plan))
    return cli("run", "plan.json", *options, **settings)


def assert_fails(done, message):
    assert done.returncode == 1
    assert message in done.stdout + done.stderr
    assert "Traceback" not in done.stderr


def test_ask_prints_only_the_answer_or_one_object():
    with fake_ollama(CHAIN, "Snow.", CHAIN, "Snow.") as (model, _):
        plain, as_json = cli("ask", "Weather?", *model), cli("--json", "ask", "Weather?", *model)
    assert (plain.returncode, plain.stdout) == (0, "Snow.\n")
    assert 'weather(city="$c$")' in plain.stderr
    step = json.loads(as_json.stdout)["steps"][1]
    assert [step[key] for key in ("name", "params", "output", "result", "error")] == [
        "weather",
        {"city": "Åre"},
        "w",
        "snow in Åre",
        None,
    ]


def test_a_dry_run_runs_nothing():
    with fake_ollama([call("boom")]) as (model, _):
        done = cli("ask", "Go", "--dry-run", *model)
    assert (done.returncode, "boom()" in done.stdout) == (0, True)
    assert run([call("boom")], "--dry-run").returncode == 0


def test_a_piped_chat_with_its_commands():
    lines = "/help\n/tools\nWeather?\nAgain?\n/save my plan.json\n/template qwen\n"
    lines += "/model\n/nope\n/clear\nHi\n/exit\nunread\n"
    with fake_ollama(CHAIN, "Snow.", [call("weather", city="$w$")], "More.", "Hello.") as (model, requests):
        done = cli(*model, stdin=lines)
    assert done.returncode == 0
    for shown in ("Save the last plan", "asks first", "Snow.", "template qwen", "There is no command /nope", "Hello."):
        assert shown in done.stdout
    assert "Weather?" not in json.dumps(requests[-1])
    assert "snow in snow in Åre" in cli("run", "my plan.json").stdout


def test_an_edit_takes_effect_on_the_next_message():
    def edit(text):
        def reply(handler):
            Path("functions.py").write_text(text)
            handler.reply({"message": {"content": "Ok."}, "done": True})

        return reply

    with fake_ollama(edit("def fresh(): return 7"), edit("def fresh(:"), [call("fresh")], "Seven.") as (model, _):
        done = cli(*model, stdin="a\nb\nc\n")
    assert "functions.py, line 1" in done.stdout
    assert "fresh() = 7" in done.stdout


def test_init_tools_and_templates():
    assert_fails(cli("init"), "already exists")
    Path("functions.py").unlink()
    assert_fails(cli("tools"), "easy-fnc init")
    assert cli("init").returncode == 0
    assert {"get_random_city", "mean"} <= {
        entry["name"] for entry in json.loads(cli("tools", "--json", "--core").stdout)
    }
    assert len(json.loads(cli("templates", "--json").stdout)) == len(list(ROOT.glob("templates/*.jinja")))


@pytest.mark.parametrize(
    ("name", "message"), [("boom", "no luck"), ("leave", "sys.exit(4)"), ("hang", "outcome unknown")]
)
def test_a_function_that_fails(name, message):
    assert_fails(run([call(name)]), message)


def test_stdout_stays_json_whatever_a_function_prints_or_returns():
    done = run([call("noisy")], "--json")
    result = json.loads(done.stdout)["steps"][0]["result"]
    assert result[0] == ["<circular reference>"]
    assert len(result[4]) == 2_000_000
    assert "more noise" in done.stderr
    assert "\x9b" not in done.stdout


def test_piped_input_and_yes_never_approve():
    plan = [call("delete_file", path="a")]
    assert_fails(run(plan, "--yes", stdin="y\n"), "--allow delete_file")
    assert run(plan, "--allow", "delete_file").returncode == 0


def test_the_approval_prompt_shows_text_as_text():
    Path("plan.json").write_text(json.dumps([call("hostile", "h"), call("delete_file", path="$h$")]))
    ours, theirs = pty.openpty()
    with subprocess.Popen(
        command("run", "plan.json"), stdin=theirs, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as process:
        shown = b""
        while b"[y/N]" not in shown:
            assert select.select([process.stdout], [], [], 30)[0]
            shown += os.read(process.stdout.fileno(), 4096) or pytest.fail(shown.decode())
        os.write(ours, b"y\n")
        assert b"deleted" in process.stdout.read()
    os.close(ours)
    os.close(theirs)
    assert shown.decode().count("[bold]a[/nope]") == 2
    assert not set(RAW) & set(shown.decode())


def test_an_answer_cannot_drive_the_terminal():
    with fake_ollama(f"[red]Hi {RAW}there") as (model, _):
        assert cli("ask", "Hi", *model).stdout == "[red]Hi \\x1b\\x9b\\u202e\\rthere\n"


def killed(handler):
    handler.wfile.write(b'HTTP/1.1 200 OK\r\nContent-Length: 999\r\n\r\n{"message": {"content": "[{"}}\n')


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (killed, "stopped before its end"),
        (lambda handler: handler.reply({"message": {"content": "Hel"}}), "stopped before its end"),
        (lambda handler: time.sleep(3), "EASY_FNC_MAX_WAIT_SECONDS"),
        (lambda handler: handler.reply({"error": "server busy"}, 503), "try again shortly"),
        (
            lambda handler: handler.reply({"error": "the input length exceeds the context length"}, 400),
            "CONTEXT_TOKENS",
        ),
    ],
    ids=["killed", "stops", "hangs", "busy", "overflow"],
)
def test_ollama_fails(reply, message):
    with fake_ollama(reply) as (model, _):
        done = cli("ask", "Hi", "--json", *model, EASY_FNC_MAX_WAIT_SECONDS="1")
    assert_fails(done, message)
    assert message in json.loads(done.stdout)["error"]


def test_ollama_is_absent_or_lacks_the_model():
    absent = ("ask", "Hi", "--model", "fake", "--base-url", f"http://127.0.0.1:{free_port()}")
    assert_fails(cli(*absent), "does not answer")
    assert "Traceback" in cli(*absent, "--debug").stderr
    with fake_ollama() as (model, requests):
        assert_fails(cli("ask", "Hi", *model, "--model", "other", "--yes"), "could not pull other")
    assert not requests


def test_a_broken_template():
    Path("t.jinja").write_text("{{ nope }}")
    with fake_ollama() as (model, _):
        assert_fails(cli("ask", "Hi", "--template", "t.jinja", *model), "t.jinja, line 1")


def test_eval_scores_shows_failures_and_resumes():
    tasks = [
        {"request": "Weather?", "calls": [{"name": "weather", "params": {"city": "åre"}}], "answer": ["snow"]},
        {"request": "Hi a", "kind": "Chat ", "effects": ["delete_file"]},
    ]
    Path("my tasks.jsonl").write_bytes(("\ufeff" + "\r\n\r\n".join(map(json.dumps, tasks))).encode())
    with fake_ollama(CHAIN, "Snow.", [call("delete_file", path="a")], "Gone.") as (model, requests):
        first, again = cli("eval", "my tasks.jsonl", *model), cli("eval", "my tasks.jsonl", "--json", *model)
    assert "1 of 2" in first.stdout
    assert "chat" in first.stdout
    assert 'ran delete_file({"path": "a"})' in first.stdout
    assert [task["wrong_effects"] for task in json.loads(again.stdout)["tasks"]] == [0, 1]
    assert len(requests) == 4


def test_options_for_functions_and_for_the_model():
    Path("more.py").write_text("def stock(shop: int, item: str) -> str: return f'{item} at {shop + 1}'")
    Path("system.txt").write_text("\ufeffBe curt.\r\n", encoding="utf-8")
    files = [
        "--functions",
        "functions.py",
        "ask",
        "Go",
        "--functions",
        "more.py",
        "--only",
        "s*",
        "--only",
        "city",
        "--prefix",
        "my",
        "--bind",
        "shop=4",
    ]
    with fake_ollama([call("my_stock", item="tea")], "all:\n\tcc") as (model, requests):
        done = cli(*files, "--system", "@system.txt", "-o", "top_k=5", *model)
    assert ("tea at 5" in done.stderr, done.stdout) == (True, "all:\n\tcc\n")
    system = requests[0]["messages"][0]["content"]
    assert ("my_city" in system, "Be curt." in system, "boom" in system) == (True, True, False)
    assert requests[0]["options"]["top_k"] == 5


def test_a_program_is_saved_and_replayed_and_last_shows_its_prompts():
    program = "for c in [x for x in [city(), 'Oslo'] if len(x) < 4]:\n    if weather(c):\n        delete_file(c)"
    with fake_ollama(program, "Gone.") as (model, _):
        shown = cli(*model, "--allow", "delete_file", stdin="Go\n/last\n/save\n").stdout
    assert all(text in shown for text in ('Changed: delete_file(path="Åre")', "Request 2:", "[user] Go"))
    replayed = json.loads(cli("run", "plan.json", "--json", "--allow", "delete_file").stdout)
    assert replayed["receipt"] == 'Changed: delete_file(path="Åre")'


def test_a_refusal_is_printed_once():
    with fake_ollama([call("delete_file", path="a")]) as (model, _):
        done = cli("ask", "Delete a", *model)
    assert (done.stdout + done.stderr).count("nobody can be asked") == 1


def test_always_approves_the_function_from_then_on(monkeypatch):
    replies = iter(["a", "n", "n"])
    monkeypatch.setattr(approving, "is_interactive", lambda: True)
    screen = Screen(shown := io.StringIO())
    screen.ask_as_typed = lambda question: next(replies)
    approve = display.approver(screen, [])
    questions = [Approval(name, {"bill_id": 4}, labels={"4": "Gas, 27.95"}) for name in ("pay", "pay", "void")]
    assert list(map(approve, questions)) == [True, True, False]
    assert "4: Gas, 27.95" in shown.getvalue()
    assert approve(Approval("pay", {"bill_id": 5}, doubts=["You said 4."])) is False


@pytest.mark.parametrize(
    ("flags", "is_made"), [([], False), (["--allow", "set_level"], False), (["--no-review"], True)]
)
def test_only_the_switch_lets_a_doubted_change_through_unasked(flags, is_made):
    Path("functions.py").write_text("def set_level(level: int) -> None: open('made', 'w').close()")
    with fake_ollama(*[[call("set_level", level=77)]] * 2, "Done.") as (model, _):
        cli("ask", "Level 7", *model, *flags)
    assert Path("made").exists() is is_made


def test_markdown_at_a_terminal_wraps_at_words_and_hides_nothing():
    screen = Screen()
    screen.console = Console(file=io.StringIO(), force_terminal=True, width=24, color_system=None)
    screen.stream("Some **bold** words about <b> and [a link](http://x.invalid)\x1b[2J")
    screen.end_stream()
    shown = screen.console.file.getvalue()
    assert all(text in shown for text in ("Some bold words about", "<b>", "http://x.invalid", "\\x1b"))


def test_json_reports_what_ran_before_ctrl_c():
    Path("functions.py").write_text("def first(): return 1\ndef stop(): raise KeyboardInterrupt")
    done = run([call("first"), call("stop")], "--json")
    assert (done.returncode, [step["status"] for step in json.loads(done.stdout)["steps"]]) == (
        130,
        ["done", "unknown"],
    )


def test_doctor_remembers_the_planner_that_does_best():
    def reply(handler):
        asked = json.loads(handler.body)
        is_first = asked["messages"][-1]["content"].startswith("heating")
        handler.reply({"message": {"content": "set_heating(22)" if is_first else "Done."}, "done": True})

    with fake_ollama(*[reply] * 99) as (model, _):
        report = json.loads(cli("doctor", "--json", *model).stdout)
    assert (report["server"], [trial["name"] for trial in report["trials"]]) == (
        "Ollama 0.24.0",
        ["guided", "one-reply"],
    )
    assert (report["best"], best_setting("fake")) == ("one-reply", (None, "one-reply"))
