from datetime import date

import pytest

from easy_fnc.planners.guided.dates import nearest_meant

WEDNESDAY = date(2031, 12, 24)


@pytest.mark.parametrize(
    ("guess", "weekdays", "said", "meant"),
    [
        ("2031-12-25", [4], [], "2031-12-26"),
        ("2031-12-24", [0], [], "2031-12-29"),
        ("2032-01-01", [4], [], "2032-01-02"),
        ("2031-12-23", [4], [], "2031-12-19"),
        ("2032-01-04", [], [10.0], "2032-01-03"),
        ("2031-12-04", [], [3.0], "2031-12-03"),
        ("2031-12-31", [], [], "2031-12-31"),
    ],
)
def test_a_near_guess_becomes_the_day_that_was_named(guess, weekdays, said, meant):
    assert nearest_meant(date.fromisoformat(guess), WEDNESDAY, weekdays, set(said)).isoformat() == meant
