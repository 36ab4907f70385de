"""A correction of the last change."""

import math

import pytest
from nursery import Nursery

from bench.recording import STARTER
from easy_fnc import Agent, Completion, ScriptedBackend, Toolbox, Turn, tool
from easy_fnc.planners import TurnContext
from easy_fnc.planners.guided.correcting import undoing
from easy_fnc.planners.guided.sheet import Sheet


@pytest.mark.parametrize(
    ("description", "result", "undo"),
    [
        ("Take a court.", {"slot_id": 7, "day": "fri"}, "cancel_court(slot_id=7)"),
        ("Take a court.", {"id": 7, "day": "fri"}, "cancel_court(slot_id=7)"),
        ("Take a court, and give the slot's number.", 7, "cancel_court(slot_id=7)"),
        ("Take a court.", "S-7", 'cancel_court(slot_id="S-7")'),
        ("Take a court, and say how many are left.", 7, None),
        ("Take a court.", {"player_id": 7, "day": "fri"}, None),
        ("Take a court, and give the slot's number.", True, None),
        ("Take a court.", "booked", None),
    ],
)
def test_only_the_key_of_what_was_made_is_cancelled(description, result, undo):
    def book_court(day: str):
        return result

    def cancel_court(slot_id: int | str) -> None: ...

    book_court.__doc__ = description
    box = Toolbox([tool(effects=True)(book_court), cancel_court])
    agent = Agent(box, ScriptedBackend(['book_court("fri")', "Ok."]), review=False)
    situation = TurnContext(box, Turn("no, sat"), history=[agent.ask("a court on fri")])
    found = undoing(Sheet(agent.planning.model, situation), ["book_court"])
    assert (found and found[1]) == undo


class Unsure:
    """It can make nothing of a few words."""

    info = STARTER

    def __init__(self, says="I see.", **kinds):
        self.says = says
        self.kinds = {f" {kind}": math.log(chance) for kind, chance in kinds.items()}

    def generate(self, prompt, on_text=None):
        return Completion(" chat", first_tokens=self.kinds) if prompt.prefill == "Kind:" else Completion(self.says)


AMENDED = "I took that for your last request with one value changed."


def after_a_new_price(reply, approve=None, **kinds):
    shop = Nursery()
    before = shop.agent("list_plants()", "set_price(31, 9)", "Done.", wants=["set_price"])
    before.ask("make the fern 9")
    agent = Agent(before.toolbox, Unsure(**kinds), approve=approve)
    agent.conversation = before.conversation
    return shop, agent, agent.ask(reply)


@pytest.mark.parametrize(
    ("reply", "made", "doubts"),
    [
        ("oops, 7.5", [("price", 31, 7.5)], [AMENDED]),
        ("sorry, that was the ivy", [("price", 64, 9)], [f"{AMENDED} The last change is not taken back."]),
        ("good, 9 it is", [], []),
        ("ivy 7", [], []),
        ("6 or 7", [], []),
        ("7?", [], []),
    ],
)
def test_a_few_unclear_words_change_one_value_of_the_last_change(reply, made, doubts):
    shop, _, turn = after_a_new_price(reply, lambda _: True, chat=0.6, action=0.25, question=0.15)
    assert (shop.made[1:], turn.doubts) == (made, doubts)


def test_plain_talk_amends_nothing():
    shop, _, turn = after_a_new_price("I have 7 cats", lambda _: True, chat=0.9, action=0.05, question=0.05)
    assert (shop.made[1:], turn.answer) == ([], "I see.")


def test_a_correction_that_was_taken_for_talk_is_not_told_of_as_made():
    _, _, turn = after_a_new_price("I meant the ivy", says="The price of the ivy is set to 9.", chat=0.9, action=0.1)
    assert turn.answer == "Nothing was changed."


def test_an_amendment_waits_for_a_yes():
    shop, agent, turn = after_a_new_price("oops, 7", chat=0.6, action=0.25, question=0.15)
    assert (shop.made[1:], turn.asked) == ([], True)
    agent.ask("yes")
    assert shop.made[1:] == [("price", 31, 7)]
