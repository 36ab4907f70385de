"""What the guided planner does next when a function refuses a call, with no model."""

import pytest

from easy_fnc import Agent, ScriptedBackend, Toolbox, Turn
from easy_fnc.planners import TurnContext
from easy_fnc.planners.guided.looking import look_again
from easy_fnc.planners.guided.refusals import narrowed
from easy_fnc.planners.guided.sheet import Sheet
from easy_fnc.records.conversation import Intent

FITTINGS = """The boat has:
- name: Stern
  kind: lamp
- name: Stern
  kind: winch
- name: Bow
  kind: lamp
"""


def switch_on(name: str, kind: str = "") -> None:
    raise ValueError("no single match")


def list_tides() -> list[dict]:
    return []


def list_sailors() -> list[dict]:
    return []


def set_watch(handle: str) -> None:
    raise ValueError(f"unknown sailor {handle}")


def refused(request, program):
    box = Toolbox([switch_on, list_tides, list_sailors, set_watch])
    agent = Agent(box, ScriptedBackend([program, "No."]))
    turn = Turn(request, runs=agent.ask(request).runs, intent=Intent([program.partition("(")[0]], kind="action"))
    return Sheet(agent.planning.model, TurnContext(box, turn, instructions=FITTINGS))


def test_a_name_that_two_things_share_is_narrowed_by_the_request():
    assert narrowed(refused("stern winch on", 'switch_on("Stern")')).program == 'switch_on(name="Stern", kind="winch")'


@pytest.mark.parametrize("request_", ["stern on", "stern on, the winch by the lamp"])
def test_or_else_by_the_user(request_):
    draft = narrowed(refused(request_, 'switch_on("Stern")'))
    assert (draft.calls, draft.asks, draft.text.endswith("kind do you mean: lamp or winch?")) == ([], True, True)


@pytest.mark.parametrize("program", ['switch_on("Bow")', 'switch_on("Stern", "lamp")'])
def test_a_call_that_names_one_thing_is_not_narrowed(program):
    assert narrowed(refused("lamp on", program)) is None


def test_the_list_that_an_error_speaks_of_is_read():
    assert look_again(refused("petra has the watch", 'set_watch("petra")')).program == "sailors = list_sailors()"
