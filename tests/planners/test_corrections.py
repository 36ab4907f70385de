"""The call that takes the last change back."""

import pytest

from easy_fnc import Agent, ScriptedBackend, Toolbox, Turn, tool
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
