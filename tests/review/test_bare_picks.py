"""Rows and names that a model picks with little to go by."""

import pytest
from nursery import Stubborn

from easy_fnc import Agent

BEDS = [
    {"id": 1, "name": "Roses", "keeper": "Ida", "state": "dry"},
    {"id": 2, "name": "Leeks", "keeper": "Jon", "state": "wet"},
]


def set_keeper(bed_id: int | str, keeper: str) -> None: ...


def set_state(bed_id: int, state: str) -> None: ...


def is_doubted(result, request, program):
    def list_beds():
        return result

    model = Stubborn(["beds = list_beds()", program], [program.partition("(")[0]], "")
    turn = Agent([list_beds, set_keeper, set_state], model).ask(request)
    assert turn.asked != bool(turn.changes)
    return turn.asked


@pytest.mark.parametrize(
    ("result", "request_", "doubted"),
    [
        (["b-17", "b-20"], "kim gets the roses", True),
        (["b-17", "b-20"], "kim gets b-17", False),
        (["b-17"], "kim gets the roses", False),
        ("b-17 roses\nb-20 leeks", "kim gets the roses", False),
        ("b-17 roses\nb-20 leeks", "kim gets the leeks", True),
    ],
)
def test_a_code_that_is_in_no_record_must_stand_in_the_line_that_fits_best(result, request_, doubted):
    assert is_doubted(result, request_, 'set_keeper("b-17", "Kim")') == doubted


@pytest.mark.parametrize(
    ("request_", "program", "doubted"),
    [
        ("the roses need another keeper", 'set_keeper(1, "Jon")', True),
        ("jon gets the roses", 'set_keeper(1, "Jon")', False),
        ("i watered the roses", 'set_state(1, "wet")', False),
        ("what does jon keep? and the roses are wet", 'set_state(1, "wet")', False),
        ("what does jon keep? and the roses are wet", 'set_state(1, "wet")\nset_state(2, "wet")', True),
    ],
)
def test_a_name_from_another_row_or_a_row_that_was_only_asked_about_is_doubted(request_, program, doubted):
    assert is_doubted(BEDS, request_, program) == doubted


def test_a_row_that_only_got_a_variable_is_still_unused():
    program = 'set_state(1, "wet")'
    assert is_doubted(BEDS, "roses and leeks are wet", f"{program}\nleeks = beds[1]")
    assert not is_doubted(BEDS, "the roses are wet", program)
