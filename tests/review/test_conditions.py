"""An answer by code tells the condition that the plan tested, as only the user can see that it is the wrong one."""

import pytest
from nursery import Stubborn

from easy_fnc import Agent, ScriptedBackend
from easy_fnc.review.account import account, findings
from easy_fnc.review.conditions import tested as told_tests


def list_bikes() -> list[dict]:
    return [
        {"id": 1, "name": "Red", "gears": 3, "is_out": False},
        {"id": 2, "name": "Blue", "gears": 7, "is_out": True},
    ]


def find_rider(name: str) -> list[dict]:
    return []


def oil(bike_id: int) -> None: ...


def played(program):
    script = ScriptedBackend([f"bikes = list_bikes()\nred = bikes[0]\n{program}", "Ok."])
    agent = Agent([list_bikes, find_rider, oil], script)
    return agent.ask("go"), agent.toolbox, agent.planning.model.template.say


@pytest.mark.parametrize(
    ("test", "told"),
    [
        ('red["gears"] >= 5', ["gears ≥ 5"]),
        (
            'not red["is_out"] and (red["gears"] < 2 or red["name"] != "Red")',
            ["not is out and (gears < 2 or name ≠ Red)"],
        ),
        ('red["is_out"] is None', ["is out = nothing"]),
        ('red["gears"] > 5 and len(bikes) > 9', []),
        ('red["gears"] > bikes[1]["gears"]', []),
    ],
)
def test_a_condition_is_told_whole_and_plainly_or_not_at_all(test, told):
    turn, _, _ = played(f"if {test}:\n    oil(1)")
    assert told_tests(turn.runs[-1]) == told


def test_a_plan_that_changed_nothing_says_what_it_tested():
    turn, toolbox, say = played('for x in bikes:\n    if x["gears"] > 9:\n        oil(x["id"])')
    assert account(turn, [], toolbox, say) == "The condition, as I read it: gears > 9.\nNothing was changed."


@pytest.mark.parametrize(
    ("program", "said"),
    [
        ('print([x for x in bikes if x["name"] == "Green"])', "I found nothing that fits: name = Green."),
        ('print(find_rider("Ida"))', "I tried find rider (name: Ida), and it gave nothing."),
    ],
)
def test_nothing_found_comes_with_what_was_looked_for(program, said):
    turn, _, say = played(program)
    assert findings(turn, say) == said


def test_a_row_without_names_for_its_fields_is_one_finding():
    turn, _, say = played('print([red["id"], red["name"], red["gears"]])')
    assert findings(turn, say) == "This is what I found:\n- 1, Red, 3"


def list_gear() -> list[dict]:
    kinds = [("Front", "lamp", "shed"), ("Rear", "lamp", "shed"), ("Track", "pump", "shed"), ("Spare", "lamp", "van")]
    return [{"id": at, "name": name, "kind": kind, "place": place} for at, (name, kind, place) in enumerate(kinds, 11)]


def move_gear(gear_id: int) -> None: ...


@pytest.mark.parametrize(
    ("request_", "test", "doubts"),
    [
        ("pack the lamps in the shed", "", ['You said "lamps", and unlike the others, "Track" shows no sign of that.']),
        ("pack the lamps in the shed", 'and x["kind"] == "lamp"', []),
        ("pack what is in the shed", "", []),
        ("pack the lamps and pumps in the shed", "", []),
    ],
)
def test_a_filter_that_lets_an_odd_row_through_is_doubted(request_, test, doubts):
    program = f'for x in gear:\n    if x["place"] == "shed" {test}:\n        move_gear(x["id"])'
    model = Stubborn(["gear = list_gear()", program, "Done."], ["move_gear"], "")
    assert Agent([list_gear, move_gear], model).ask(request_).doubts == doubts


@pytest.mark.parametrize(
    ("request_", "test", "is_doubted"),
    [
        ("pack the lamps, but leave the spare", "", True),
        ("pack the lamps, but leave the spare", 'and x["name"] != "Spare"', False),
        ("pack the lamps: front, rear and spare", "", False),
    ],
)
def test_a_loop_that_takes_a_row_which_was_named_apart_is_doubted(request_, test, is_doubted):
    program = f'for x in gear:\n    if x["kind"] == "lamp" {test}:\n        move_gear(x["id"])'
    model = Stubborn(["gear = list_gear()", program, "Done."], ["move_gear"], "")
    doubts = Agent([list_gear, move_gear], model).ask(request_).doubts
    assert doubts == ['You spoke of "Spare" apart, and this treats it like the others.'] * is_doubted


def test_a_lone_column_is_told_with_its_rows():
    turn, _, say = played('print([x["gears"] for x in bikes])')
    assert findings(turn, say) == "This is what I found:\n- Red, gears: 3\n- Blue, gears: 7"


def test_a_lone_field_is_told_with_its_row():
    turn, _, say = played('print(red["gears"])')
    assert findings(turn, say) == "This is what I found:\n- Red, gears: 3"


@pytest.mark.parametrize("wrap", [lambda rows: rows, lambda rows: {"count": 2, "bikes": rows}])
@pytest.mark.parametrize("remove", [lambda rows: rows.pop(0), lambda rows: rows[0].update(name="(gone)")])
def test_a_row_that_was_taken_out_of_the_applications_own_list_keeps_its_name(wrap, remove):
    bikes = list_bikes()

    def get_bikes():
        return wrap(bikes)

    def delete_bike(bike_id: int) -> None:
        remove(bikes)

    agent = Agent(
        [get_bikes, delete_bike], ScriptedBackend(["get_bikes()\ndelete_bike(1)", "Ok."]), approve=lambda _: True
    )
    assert (
        account(agent.ask("go"), [], agent.toolbox, agent.planning.model.template.say)
        == "Done: delete bike (bike: Red)."
    )
