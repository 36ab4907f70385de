"""Seeded turns in which anything may go wrong at any point."""

import json
import random
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pytest

from easy_fnc import Agent, BackendError, EasyFncError, Recorder, ScriptedBackend, tool
from easy_fnc.records import history

PLANS = [
    "pay({a})",
    "pay({a})\npay({b}.0)",
    "for n in accounts():\n    if n >= {a}:\n        pay(n)",
    "if len(accounts()) > {a}:\n    pay({b})\nelse:\n    accounts()",
    "pay(",
    "That is all.",
]


class World:
    """The functions, the model and the user, and what really happened."""

    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.started, self.finished, self.granted = [], [], Counter()

    def accounts(self) -> list[int]:
        if self.chance.random() < 0.1:
            raise OSError("offline")
        return [1, 2, 3]

    def pay(self, account: int) -> None:
        self.started.append(account)
        self.granted[account] -= 1
        fate = self.chance.random()
        if fate < 0.2:
            raise self.chance.choice([ValueError("declined"), ValueError("declined"), KeyboardInterrupt()])
        if fate < 0.23:
            time.sleep(5)
        self.finished.append(account)

    def reply(self, prompt):
        if self.chance.random() < 0.05:
            return self.chance.choice([BackendError("down"), KeyboardInterrupt()])
        return self.chance.choice(PLANS).format(a=self.chance.randint(1, 2), b=self.chance.randint(3, 4))

    def approve(self, *questions):
        if is_granted := self.chance.random() < 0.85:
            self.granted.update(item["account"] for call in questions for item in call.items or [call.params])
        return is_granted

    def agent(self, approve):
        functions = [self.accounts, tool(confirm=True, timeout=0.25)(self.pay)]
        return Agent(functions, ScriptedBackend(self.reply), approve=approve, listener=Recorder(Path("c.jsonl")))


@pytest.mark.parametrize("pauses", [False, True])
@pytest.mark.parametrize("seed", range(60))
def test_no_effect_runs_twice_or_unapproved_and_the_record_is_what_ran(seed, pauses):
    world = World(seed)
    agent = world.agent("pause" if pauses else world.approve)
    with suppress(EasyFncError, KeyboardInterrupt):
        turn = agent.ask("Pay up")
        while turn.pending:
            state, agent = json.dumps(agent.state()), world.agent("pause")
            agent.restore(json.loads(state))
            turn = agent.resume(world.approve(*turn.pending))
    assert len(world.finished) == len(set(world.finished))
    assert min(world.granted.values(), default=0) >= 0
    for conversation in (agent.conversation, history.load(Path("c.jsonl")).conversation):
        steps = [step for turn in conversation.turns for step in turn.steps if step.name == "pay"]
        assert [step.params["account"] for step in steps if step.status == "done"] == world.finished
        assert [s.params["account"] for s in steps if s.status in ("done", "failed", "unknown")] == world.started
