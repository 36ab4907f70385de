"""What the guided planner's code settles without the model."""

import ast
from dataclasses import astuple

import pytest

from easy_fnc.planners.guided.matching import as_shaped_in, calls_as_gaps, mentions, rows_of
from easy_fnc.toolbox.names import spelt_out

VALUES = {"code": "AP-1", "record": {"id": 7}, "one": [{"id": 7}], "two": [{"id": 7}, {"id": 8}]}
LAMPS = [{"id": "a", "room": "porch"}, {"id": "b", "room": "porch"}, {"id": "c", "room": "attic"}]


@pytest.mark.parametrize(
    ("written", "mended"),
    [
        ("f(code['id'])", "f(code)"),
        ("code[0]['id']", "code"),
        ("record[0]['id']", "record['id']"),
        ("one['id']", "one[0]['id']"),
        ("two['id']", "two['id']"),
        ("code[0]", "code"),
        ("code[:2]", "code[:2]"),
        ("other['id']", "other['id']"),
    ],
)
def test_a_mistaken_shape_is_mended_only_where_one_reading_is_possible(written, mended):
    assert ast.unparse(as_shaped_in(VALUES, ast.parse(written, mode="eval").body)) == mended


@pytest.mark.parametrize(
    ("parameter", "request_", "found"),
    [
        ("path", "what is in 'plan.md'?", ["plan.md"]),
        ("filePath", "list ~/work and /etc/hosts.", ["~/work", "/etc/hosts"]),
        ("path", "pay 23.40, e.g. for tea and/or cake", []),
        ("email", "who is lee@example.org?", ["lee@example.org"]),
        ("url", "open https://example.org/a", ["https://example.org/a"]),
        ("topic", "what is in plan.md", []),
    ],
)
def test_a_locator_is_known_by_its_shape(parameter, request_, found):
    assert spelt_out(parameter, request_) == found


@pytest.mark.parametrize(
    ("asked", "used", "chosen", "found"),
    [
        ("dim the porch ones", "", "abc", [("porch", "room", "porch", True, False)]),
        ("dim the porch ones", "", "ab", []),
        ("dim the porch ones", "lamps(room='Porch')", "abc", []),
        ("dim b", "", "abc", [("b", "id", "b", False, False)]),
    ],
)
def test_a_word_that_tells_the_chosen_rows_apart(asked, used, chosen, found):
    assert list(map(astuple, mentions(asked, used, rows_of(list(chosen), [LAMPS])))) == found


def test_a_word_in_one_title_may_be_there_by_chance():
    [mention] = mentions("anything that is long", "", [{"title": "All that Jazz"}, {"title": "Blue"}])
    assert (mention.word, mention.is_plain) == ("that", False)


def test_a_table_that_is_indexed_by_a_name_gives_that_row():
    written = ast.parse("lamps['c']['room']", mode="eval").body
    assert ast.unparse(as_shaped_in({"lamps": LAMPS}, written)) == "lamps[2]['room']"


@pytest.mark.parametrize("call", ["eta(<bus>)", "<eta(bus)>", "{eta(bus)}", "eta(bus)"])
def test_a_call_in_a_text_is_one_gap(call):
    assert calls_as_gaps(f"Due {call}, in beta(2).", ["eta"]) == "Due <eta(bus)>, in beta(2)."
