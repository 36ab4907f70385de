"""Rows that are meant by their rank. The model is a script, whose own program picks a row by eye."""

import math

import pytest

from bench.recording import STARTER
from easy_fnc import Agent, Completion, tool


def list_boats() -> list[dict]:
    sizes = {"Wren": 20, "Tern": 31, "Skua": 26}
    return [
        {"boat_id": f"b{at}", "name": name, "feet": sizes[name], "came": f"2027-01-0{at}"}
        for at, name in enumerate(sizes, 1)
    ]


@tool(effects=True)
def haul_out(boat_id: str) -> None:
    """Haul a boat out."""


class Ranking:
    info = STARTER

    def __init__(self, means=" highest", highest=1.0, column="feet", taken="[:1]", first='(boat_id="b3")\n'):
        self.ranked = {
            "Kind:": {" action": 1},
            ", call": {" haul_out": 1},
            "python\n": {"haul_out": 1},
            "rows with the": {means: 1},
            'column "': {column: 1},
            "it is the": {" highest": highest, " lowest": 1 - highest},
        }
        rest = f'){taken}\nfor x in top:\n    haul_out(boat_id=x["boat_id"])\n'
        self.goes_on = {"\nTo": " haul a boat", "\nhaul_out": first, "sorted": "(boats", "True": rest, "False": rest}

    def generate(self, prompt, on_text=None):
        if prompt.max_tokens > 1:
            return Completion(next((text for end, text in self.goes_on.items() if prompt.prefill.endswith(end)), "\n"))
        ranked = next((each for end, each in self.ranked.items() if prompt.prefill.endswith(end)), {"\n": 1})
        return Completion(next(iter(ranked)), first_tokens={token: math.log(p) for token, p in ranked.items() if p})


def ask(request="haul out the biggest", **script):
    turn = Agent([list_boats, haul_out], Ranking(**script)).ask(request)
    return [step.params["boat_id"] for step in turn.changes], turn.doubts


@pytest.mark.parametrize(("highest", "boat"), [(1.0, "b2"), (0.0, "b1")])
def test_a_pick_by_eye_gives_way_to_a_sort(highest, boat):
    assert ask(highest=highest) == ([boat], [])


def test_a_program_that_would_fail_gives_way_too():
    assert ask(first="(boat_id=boats[7])\n") == (["b2"], [])


def test_it_takes_as_many_as_the_request_says():
    assert ask("haul out the two biggest", taken="[:2]") == (["b2", "b3"], [])


def test_the_user_settles_which_end_is_meant_where_the_model_wavers():
    doubt = "I am unsure of haul out (boat: Tern): I nearly chose haul out (boat: Wren)."
    assert ask(highest=0.8) == ([], [doubt])


def test_the_user_always_settles_which_end_of_the_days_is_meant():
    doubt = "I am unsure of haul out (boat: Wren): I nearly chose haul out (boat: Skua)."
    assert ask("haul out the oldest", column="came") == ([], [doubt])


@pytest.mark.parametrize("script", [{"means": " name"}, {"taken": ""}, {"taken": "[:2]"}])
def test_the_doubt_stands_where_no_rank_is_meant_or_the_sort_takes_too_many(script):
    changes, doubts = ask(**script)
    assert (changes, doubts[0].startswith('I picked "Skua"')) == ([], True)


def test_a_pick_beyond_doubt_is_left_alone():
    assert ask("haul out skua") == (["b3"], [])
