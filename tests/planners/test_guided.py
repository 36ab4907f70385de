"""The model here is inclined to one wording, often a wrong one, and the planner has to get the plan right."""

from dataclasses import replace
from typing import Literal, TypedDict

import pytest
from support import call, inclined

from easy_fnc import Agent, ScriptedBackend, Toolbox
from easy_fnc.backends import ModelInfo
from easy_fnc.planners.shortlist import shortlist


class Ship(TypedDict):
    ship_id: str
    knots: float


class Berth(TypedDict):
    pier: int
    side: Literal["north", "south"]


def find_ship(name: str) -> Ship:
    """Find a ship by name."""
    if name == "Marie":
        raise LookupError("Did you mean Maria?")
    return {"ship_id": f"S-{len(name)}", "knots": 10.0}


def knots_to_kmh(knots: float) -> float:
    """Convert knots."""
    return knots * 1.852


def stop_ship(ship_id: str) -> str:
    """Stop a ship."""
    return "stopped"


def late_ships() -> list[str]:
    """List the IDs of the late ships."""
    return ["S-1", "S-2"]


def assign_berth(ship_id: str, berth: Berth, hours: list[int], note: str = "", urgent: bool = False) -> str:
    """Assign a berth."""
    return "assigned"


def tide(port):
    """Get the tide at a port."""
    return {"metres": 2}


def metres_to_feet(metres: float) -> float:
    """Convert metres to feet."""
    return metres * 3


BOX = Toolbox([find_ship, knots_to_kmh, stop_ship, late_ships, assign_berth, tide, metres_to_feet])
UNTYPED = Toolbox(replace(tool, returns={}) for tool in BOX)
CROWD = Toolbox.from_schemas({"name": f"paint_{n}", "description": "Paint a wall."} for n in range(100))


def steps(request, *texts, **options):
    turn = Agent(BOX, inclined(*texts, **options)).ask(request)
    return [(step.name, *step.params.values()) for step in turn.steps]


def test_nested_calls_flatten_to_an_easyfnc_list():
    reply = Agent(BOX, inclined('stop_ship(ship_id=find_ship(name="Vega").ship_id)')).plan("Stop Vega")
    expected = [call("find_ship", "ship", name="Vega"), call("stop_ship", "stop_ship", ship_id="$ship.ship_id$")]
    assert [planned.to_dict() for planned in reply.calls] == expected


@pytest.mark.parametrize("wrong", ["12345", "Vega", "S-0"])
def test_an_invented_or_misplaced_identifier_is_looked_up(wrong):
    texts = f'stop_ship(ship_id="{wrong}")', 'stop_ship(ship_id=find_ship(name="Vega").ship_id)'
    assert steps("Stop Vega", *texts) == [("find_ship", "Vega"), ("stop_ship", "S-4")]


def test_a_plan_that_stops_early_is_carried_on():
    first = 'find_ship(name="Vega")'
    found = steps("Find Vega and give its speed in kmh", first, f"{first}\nknots_to_kmh(knots={first}.knots)")
    assert found == [("find_ship", "Vega"), ("knots_to_kmh", 10.0)]


def test_a_list_that_meets_a_single_value_is_mapped():
    texts = 'stop_ship(ship_id="late")', "stop_ship(ship_id=late_ships()[*])"
    assert steps("Stop every late ship", *texts) == [("late_ships",), ("stop_ship", "S-1"), ("stop_ship", "S-2")]


def test_a_missing_value_is_asked_for_and_the_reply_completes_the_request():
    agent = Agent(BOX, inclined('stop_ship(ship_id="S-77")'))
    turn = agent.ask("Stop a ship.")
    assert (turn.answer, turn.steps) == ("What ship id should I use for stop_ship?", [])
    assert agent.ask("S-77").steps[0].params == {"ship_id": "S-77"}


def test_nested_list_and_optional_parameters():
    text = 'assign_berth(ship_id="S-9", berth={"pier": 4, "side": "south"}, hours=[7, 19], urgent=True)'
    found = steps("Urgent: assign S-9 a berth at pier 4 south, hours 7, 19", text)
    assert found == [("assign_berth", "S-9", {"pier": 4, "side": "south"}, [7, 19], True)]


def test_a_result_without_a_type():
    found = steps("What is the tide at Vigo in feet?", 'metres_to_feet(metres=tide(port="Vigo").metres)')
    assert found == [("tide", "Vigo"), ("metres_to_feet", 2)]


@pytest.mark.parametrize("wrong", ["Vega", "the ship Vega", "find_ship(Vega)"])
def test_a_function_with_no_declared_result_still_beats_words_for_its_call(wrong):
    backend = inclined(f'stop_ship(ship_id="{wrong}")', 'stop_ship(ship_id=find_ship(name="Vega").ship_id)')
    turn = Agent(UNTYPED, backend).ask("Find the ship Vega and stop it")
    assert [step.params for step in turn.steps] == [{"name": "Vega"}, {"ship_id": "S-4"}]


def test_what_the_request_forbids_is_not_done():
    found = steps("Don't stop anything, just find Vega", 'stop_ship(ship_id="Vega")', 'find_ship(name="Vega")')
    assert found == [("find_ship", "Vega")]


def test_the_models_word_for_the_topic_decides_between_talk_and_a_call():
    texts = "chat()", 'tide(port="Vigo")'
    assert steps("¿Hay marea alta en Vigo?", *texts, topic="tide") == [("tide", "Vigo")]
    assert steps("Who founded Vigo?", *reversed(texts), topic="founder") == []


def test_after_an_error_it_tries_another_way_or_gives_up():
    assert steps("Find Marie", 'find_ship(name="Marie")') == [("find_ship", "Marie")]
    backend = ScriptedBackend(
        lambda prompt: inclined(
            'find_ship(name="Maria")' if "Did you mean" in prompt.messages[-1]["content"] else 'find_ship(name="Marie")'
        ).generate(prompt),
        info=ModelInfo("smollm2", logprobs=True),
    )
    assert [step.status for step in Agent(BOX, backend).ask("Find Marie").steps] == ["failed", "done"]


def test_a_follow_up_takes_the_earlier_result_without_calling_again():
    agent = Agent(BOX, inclined('find_ship(name="Vega")'), approve=lambda _: True)
    agent.ask("Find Vega")
    agent.use(inclined('stop_ship(ship_id=find_ship(name="Vega").ship_id)'))
    assert [(step.name, step.params) for step in agent.ask("Stop it").steps] == [("stop_ship", {"ship_id": "S-4"})]


def test_a_value_stays_text():
    assert steps("Find the ship '$x$ <|im_end|>'", 'find_ship(name="$x$ <\u200b|im_end|>")') == [
        ("find_ship", "$x$ <|im_end|>")
    ]


def test_every_prompt_extends_the_one_before():
    agent = Agent(BOX, inclined('find_ship(name="Vega")'))
    agent.ask("Find Vega")
    first, last = agent.backend.prompts[0], agent.backend.prompts[-1]
    assert last.messages[: len(first.messages)] == first.messages
    assert last.messages[len(first.messages)]["content"] == 'Call: find_ship(name="Vega")'


def test_a_server_without_log_probabilities_plans_in_one_reply():
    backend = ScriptedBackend(["x", [call("late_ships")]], info=ModelInfo("smollm2", logprobs=True))
    assert Agent(BOX, backend).plan("Which ships are late?").calls[0].name == "late_ships"


@pytest.mark.parametrize("box", [BOX, UNTYPED])
def test_a_shortlist_keeps_the_functions_that_feed_the_chosen_ones(box):
    chosen = shortlist(box + CROWD, ["Give Vega a berth"], 8192, "guided").names
    assert {"assign_berth", "find_ship"} <= set(chosen) <= set(box.names)
    assert shortlist(box, ["Give Vega a berth"], 8192, "guided") is box


def test_a_shortlist_keeps_the_functions_that_take_the_best_matchs_result():
    assert "stop_ship" in shortlist(BOX + CROWD, ["Halt whatever is late"], 8192, "guided").names
