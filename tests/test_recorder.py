import os
from pathlib import Path

import pytest

from easy_fnc import Agent, EasyFncError, Listener, Recorder, ScriptedBackend
from easy_fnc.records.conversation import Listeners


def send(number: int) -> None: ...


def changes_in(path):
    reader = Agent([], ScriptedBackend([]))
    reader.load(path)
    return {turn.request: [step.params for step in turn.changes] for turn in reader.conversation.turns}


def test_turns_that_overlap_keep_their_own_steps():
    recorder = Recorder("c.jsonl")
    one, two = (
        Agent([send], ScriptedBackend([f"send({n})", "Ok."]), listener=recorder).stream(f"Send {n}") for n in (1, 2)
    )
    for _ in zip(one, two, strict=True):
        pass
    assert changes_in("c.jsonl") == {"Send 1": [{"number": 1}], "Send 2": [{"number": 2}]}


def test_a_change_of_folder_does_not_split_the_record():
    def go(folder: str) -> None:
        os.chdir(folder)

    Path("sub").mkdir()
    Agent([go, send], ScriptedBackend(["go('sub')\nsend(1)", "Ok."]), listener=Recorder("c.jsonl")).ask("Go")
    assert changes_in("../c.jsonl") == {"Go": [{"folder": "sub"}, {"number": 1}]}


def test_a_recorder_that_fails_hides_nothing_from_the_others():
    heard = []

    class Screen(Listener):
        def turn_ended(self, turn):
            heard.append(turn.receipt)

    def pay() -> None:
        Path("c.jsonl").unlink()
        Path("c.jsonl").mkdir()

    with pytest.raises(EasyFncError, match="Cannot save"):
        Agent([pay], ScriptedBackend(["pay()"]), listener=Listeners(Recorder("c.jsonl"), Screen())).ask("Pay")
    assert heard == ["Changed: pay()"]
