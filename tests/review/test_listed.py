"""Things that the instructions list, and that a function takes by name."""

import pytest
from nursery import Stubborn

from easy_fnc import Agent, ScriptedBackend, Toolbox, Turn
from easy_fnc.plan.rows import Rows
from easy_fnc.planners import TurnContext
from easy_fnc.planners.guided.looking import look
from easy_fnc.planners.guided.mending import first_slip
from easy_fnc.planners.guided.sheet import Sheet
from easy_fnc.readings.listings import records_in
from easy_fnc.records.conversation import Intent

BOAT = """The boat has:
- names: Port Beacon
  kind: lamp
  place: bow
- names: Aft Beacon
  kind: lamp
  place: stern
- names: Big Bertha
  kind: winch
  place: stern
- names: Winch Battery
  kind: gauge
  place: stern
Note: be brief.
"""


def switch_on(name: str, kinds: list[str] | None = None) -> None: ...


def get_log() -> list[dict]:
    return []


def sheet_for(request, instructions=BOAT):
    box = Toolbox([switch_on, get_log])
    turn = Turn(request, intent=Intent(["switch_on"], kind="action"))
    return Sheet(Agent(box, ScriptedBackend([])).planning.model, TurnContext(box, turn, instructions=instructions))


@pytest.mark.parametrize("text", [BOAT, BOAT.replace("\n", "\r\n"), BOAT.replace("- ", "* ")])
def test_an_item_ends_where_its_indentation_does(text):
    assert records_in(text)[-1] == {"names": "Winch Battery", "kind": "gauge", "place": "stern"}


@pytest.mark.parametrize(
    ("request_", "name", "doubts"),
    [
        ("lamp on", "Port Beacon", ['I picked "Port Beacon", but "Aft Beacon" fits what you said as well.']),
        ("bow lamp on", "Port Beacon", []),
        ("port beacon on, the stern is dark", "Port Beacon", []),
        ("start the winch", "Big Bertha", []),
    ],
)
def test_one_that_is_picked_among_its_like_is_in_doubt(request_, name, doubts):
    model = Stubborn([f'switch_on("{name}")', "Ok."], ["switch_on"], "")
    assert Agent([switch_on], model, instructions=BOAT, approve=lambda call: False).ask(request_).doubts == doubts


@pytest.mark.parametrize(
    ("request_", "options"), [("stern lamp on", ['"Aft Beacon"']), ("bow lamp on", None), ("lamp on", None)]
)
def test_the_model_writes_on_from_one_that_fits_the_request_better(request_, options):
    slip = first_slip(sheet_for(request_), 'switch_on(name="Port Beacon")')
    assert (slip and slip.options) == options


def test_and_from_one_value_where_a_list_is_wanted():
    slip = first_slip(sheet_for("bow lamp on"), 'switch_on(name="Port Beacon", kinds="lamp")')
    assert (slip.before, slip.options) == ('switch_on(name="Port Beacon", kinds=', ['["lamp"]'])


@pytest.mark.parametrize(("instructions", "is_read"), [(BOAT, False), ("- tone: brief", True)])
def test_no_list_is_searched_for_them(instructions, is_read):
    assert bool(look(sheet_for("bow lamp on", instructions))) == is_read


def test_two_that_share_their_name_are_not_called_by_another_field():
    twins = records_in("- names: Stern\n  kind: lamp\n- names: Stern\n  kind: winch\n")
    assert [row.name for row in Rows([twins]).all] == ["Stern", "Stern"]
