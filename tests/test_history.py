import json
import os
import threading
from pathlib import Path

import pytest
from support import DATA, call, cli, fake_ollama

from easy_fnc import Agent, EasyFncError, Limits, ScriptedBackend, Toolbox, history, run_plan
from easy_fnc.parsing import read_plan

FUNCTIONS = """
import os, signal
def cities() -> list[str]: return ["Åre", "Oslo"]
def weather(city: str) -> str: return f"snow in {city}"
def die(): os.kill(os.getpid(), signal.SIGKILL)
"""


@pytest.fixture
def box():
    Path("functions.py").write_text(FUNCTIONS, encoding="utf-8")
    return Toolbox.from_file("functions.py")


def test_a_conversation_of_format_1_opens_whole():
    saved = history.load(DATA / "conversation-1.jsonl")
    first, second = saved.conversation.turns
    assert not saved.damaged
    assert (first.request, first.answer) == ("Weather everywhere?", "Snow.")
    assert first.runs[0].outputs == {"all": ["Åre", "Oslo"], "skies": ["snow in Åre", "snow in Oslo"]}
    assert first.steps[1].params == {"city": "Åre"}
    assert first.seconds > 0
    assert [step.status for step in second.steps] == ["done", "unknown", "skipped"]


def test_a_plan_of_format_1_runs(box):
    calls = read_plan((DATA / "plan-1.json").read_text(encoding="utf-8"), "plan", Limits())
    assert run_plan(calls, box).outputs["skies"] == ["snow in Åre", "snow in Oslo"]


def test_after_a_kill_the_log_tells_and_nothing_runs_again(box):
    plan = [call("cities", "all"), call("die"), call("weather", city="x")]
    with fake_ollama(plan, [call("weather", city="$all[1]$")], "Snow.") as (model, _):
        assert cli("ask", "Go", *model).returncode == -9
        assert [step["status"] for step in json.loads(cli("log", "last", "--json").stdout)[0]["steps"]] == [
            "done",
            "unknown",
            "skipped",
        ]
        resumed = cli("ask", "--continue", "--json", "The second?", *model)
    assert "under way" in resumed.stderr
    assert [step["result"] for step in json.loads(resumed.stdout)["steps"]] == ["snow in Oslo"]
    (path,) = history.saved_files()
    assert path.stat().st_mode & 0o077 == 0
    assert path.stem in cli("log").stdout


def test_no_history_saves_nothing(box):
    with fake_ollama("Hello.") as (model, _):
        assert cli("--no-history", *model, stdin="Hi\n").returncode == 0
    assert not Path(os.environ["EASY_FNC_HOME"]).exists()


def test_two_chats_on_one_file_and_a_cut_line_lose_nothing_else(box):
    def chat(name):
        backend = ScriptedBackend([[call("weather", city=name * 20_000)], name] * 10)
        for _ in range(10):
            Agent(box, backend, listener=history.Recorder(Path("c.jsonl"))).ask(name)

    Path("c.jsonl").write_text('{"event": "requ')
    threads = [threading.Thread(target=chat, args=(name,)) for name in "ab"]
    [thread.start() for thread in threads]
    [thread.join() for thread in threads]
    saved = history.load(Path("c.jsonl"))
    assert (len(saved.conversation.turns), saved.damaged) == (20, [1])
    assert all(turn.request == turn.answer == turn.steps[0].result[-1] for turn in saved.conversation.turns)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_on_a_full_disk_a_call_does_not_start():
    ran, recorder = [], history.Recorder(Path("c.jsonl"))

    def fill_the_disk():
        recorder.path = Path("/dev/full")

    def second():
        ran.append(1)

    agent = Agent(
        [fill_the_disk, second], ScriptedBackend([[call("fill_the_disk"), call("second")]]), listener=recorder
    )
    with pytest.raises(EasyFncError, match=r"No space left.*--no-history"):
        agent.ask("Go")
    assert not ran


def test_a_newer_format_is_refused():
    Path("c.jsonl").write_text('{"event": "request", "format": 99}')
    with pytest.raises(EasyFncError, match="newer"):
        history.load(Path("c.jsonl"))


def test_a_conversation_of_format_2_opens_whole():
    (turn,) = history.load(DATA / "conversation-2.jsonl").conversation.turns
    assert ([step.params for step in turn.changes], turn.runs[0].outputs["big"]) == (
        [{"value": 1}, {"value": 3}],
        [1, 3],
    )
    assert turn.receipt.startswith("Changed: send")


def test_a_kill_between_the_items_of_a_map_is_not_taken_for_its_end():
    lines = (DATA / "conversation-2.jsonl").read_bytes().split(b"\n")
    second_item = [at for at, line in enumerate(lines) if b'"running"' in line][2]
    Path("c.jsonl").write_bytes(b"\n".join(lines[:second_item]))
    (turn,) = history.load(Path("c.jsonl")).conversation.turns
    assert [step.status for step in turn.steps] == ["done", "done", "skipped"]
