"""What the guided planner does next when a function refuses a call, with no model."""

import pytest

from easy_fnc import Agent, ScriptedBackend, Toolbox, Turn
from easy_fnc.planners import TurnContext
from easy_fnc.planners.guided.refusals import key_for, narrowed, with_the_key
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


def get_watch(name: str) -> list[str]:
    raise ValueError(f"no watch {name!r}, try one of: morning, night")


def cancel_watch(name: str) -> None:
    get_watch(name)


def refused(request, program):
    box = Toolbox([switch_on, get_watch, cancel_watch])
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


def test_a_read_is_tried_again_with_the_value_that_its_error_lists():
    sheet = refused("who has the night watch", 'get_watch("night watch")')
    assert key_for(sheet, sheet.turn.steps[-1]).program == 'watch = get_watch(name="night")'


def test_a_change_is_not():
    sheet = refused("cancel the night watch", 'cancel_watch("night watch")')
    assert key_for(sheet, sheet.refused) is None


@pytest.mark.parametrize(("name", "again"), [("ada", 'log = get_log(ref="W-1")'), ("lund", None), ("bo", None)])
def test_a_read_that_refused_a_name_gets_the_key_of_the_one_row_with_that_name(name, again):
    def get_log(ref):
        raise LookupError(f"unknown ref {ref}")

    def list_crew():
        return [{"ref": "W-1", "sailor": "Ada Lund"}, {"ref": "W-2", "sailor": "Per Lund"}]

    box = Toolbox([get_log, list_crew])
    agent = Agent(box, ScriptedBackend([f'get_log("{name}")', "list_crew()", "No."]))
    draft = with_the_key(Sheet(agent.planning.model, TurnContext(box, agent.ask(f"the log of {name}"))))
    assert (draft and draft.program) == again
