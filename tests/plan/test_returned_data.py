"""Results as applications really give them: JSON or a table in a text, plain objects, and errors that are returned."""

import json
from typing import NamedTuple

import httpx
import pytest

from easy_fnc import Agent, Limits, ScriptedBackend, Toolbox
from easy_fnc.fn_to_fc import fn_exec, tool_schema
from easy_fnc.json_data.schemas import fields, item_schema
from easy_fnc.json_data.texts import decoded
from easy_fnc.json_data.values import jsonable
from easy_fnc.plan.rows import Rows
from easy_fnc.planners.results import shown

KITES = [{"id": 4, "name": "Delta", "span": 2}, {"id": 9, "name": "Box", "span": 1}]


def _as_json(value):
    return json.dumps(value, indent=2)


def list_kites() -> str:
    return _as_json(KITES)


def get_stock() -> str:
    return json.dumps({"total": 2, "kites": KITES})


def count_letters(text: str) -> int:
    return len(text)


def run_of(program, *tools, **options):
    backend = ScriptedBackend([program, "Ok.", "Ok."])
    return Agent([list_kites, get_stock, count_letters, *tools], backend, **options).ask("go").runs[0]


@pytest.mark.parametrize(
    ("code", "value"),
    [
        ('[x["name"] for x in list_kites() if x["span"] > 1]', ["Delta"]),
        ("len(list_kites())", 2),
        ('get_stock()["kites"][1]["id"]', 9),
        ('get_stock().get("total")', 2),
        ("count_letters(text=list_kites())", len(list_kites())),
    ],
)
def test_a_text_of_json_is_data_to_a_program_and_stays_a_text_for_functions(code, value):
    run = run_of(f"found = {code}")
    assert (run.outputs["found"], type(run.steps[0].result)) == (value, str)


def test_it_is_shown_as_a_table_unless_it_is_broken():
    assert shown(list_kites(), 200) == 'id|name|span\n4|"Delta"|2\n9|"Box"|1'
    assert shown("[4] Delta", 200) == '"[4] Delta"'


TABLE = "| Id | Name | Code | Span |\n|---|:--|---|--:|\n| 4 | Delta \\| red | 007 | 2.5 |\n| 9 | Box | 12 | |\n"
ROWS = [
    {"id": 4, "name": "Delta | red", "code": "007", "span": 2.5},
    {"id": 9, "name": "Box", "code": "12", "span": None},
]


@pytest.mark.parametrize(
    ("text", "data"),
    [
        (TABLE, ROWS),
        (TABLE.replace("\n", " \r\n"), ROWS),
        (f"## Kites\n\n{TABLE}\nPage 1 of 3", {"caption": "## Kites Page 1 of 3", "rows": ROWS}),
        ("| Id | Name |\n|---|---|", []),
    ],
)
def test_a_markdown_table_is_rows(text, data):
    def show_kites() -> str:
        return text

    assert run_of("found = show_kites()", show_kites).steps[0].found == data


@pytest.mark.parametrize(
    "text", [TABLE + "| 5 | Sled |", TABLE + TABLE, "Words. " * 40 + "\n" + TABLE, TABLE.replace("Code", "Name")]
)
def test_a_table_stays_a_text_where_rows_would_lose_some_of_it(text):
    assert shown(text, 1000) == json.dumps(text)


@pytest.mark.parametrize(
    "text",
    [
        "- #4 Delta (span 2)\n- #9 Box (span 1)",
        "[4] Delta - span: 2\r\n[9] Box - span: 1\r\n",
        "id=4, name=Delta, span=2\nid=9, name=Box, span=1",
        "4 | Delta | 2 span\n\n9 | Box | 1 span",
        "Id: 4\nName: Delta\nSpan: 2\n---\nId: 9\nName: Box\nSpan: 1",
    ],
)
def test_lines_of_one_layout_are_rows(text):
    assert decoded(text) == KITES


def test_a_list_keeps_the_lines_around_it_and_the_fields_that_have_no_label():
    rows = [
        {"order_id": 7, "name": "Mr Ode", "column_3": "09:30", "column_4": "1,200"},
        {"order_id": 8, "name": "Mr Sy", "column_3": "11:00", "column_4": "15"},
    ]
    text = "Open orders:\nOrder 7: Mr Ode, 09:30, 1,200\nOrder 8: Mr Sy, 11:00, 15\nPage: 1"
    assert decoded(text) == {"caption": "Open orders: Page: 1", "rows": rows}


@pytest.mark.parametrize(
    "text",
    [
        "K-4: Delta (span 2)",
        "K-4: Delta (span 2)\nK-9: Box (span 1)\nK-12: Sled, red (span 3)",
        "K-4: Delta (span 2)\nSold out\nK-9: Box (span 1)",
        "roses: 40 stems\ntulips: 3 stems",
        "1) Mix flour, salt\n2) Bake, cool",
        "1: import os\n2: import re",
        "Roses are red, violets blue,\nSugar is sweet, so are you,",
    ],
)
def test_lines_stay_a_text_unless_they_are_plainly_one_list(text):
    assert decoded(text) == text


def test_a_program_may_use_printed_lines_as_rows_and_as_a_text():
    def show_kites() -> str:
        return "\n".join(f"K-{kite['id']}: {kite['name']} (span {kite['span']})" for kite in KITES)

    code = 'kites = show_kites()\nfound = [[x["id"] for x in kites if x["span"] > 1], "Box" in kites, kites.lower()]'
    assert run_of(code, show_kites).outputs["found"] == [["K-4"], True, show_kites().lower()]


def test_a_program_may_go_through_a_table_that_a_function_joins():
    def show_kites() -> str:
        return "\n".join(TABLE.splitlines())

    run = run_of('found = [x["id"] for x in show_kites() if x["span"]]', show_kites)
    assert run.outputs["found"] == [4]


def test_reading_it_again_and_again_is_paid_for():
    def list_many() -> str:
        return json.dumps(KITES * 20_000)

    run = run_of('rows = list_many()\nids = [rows[0]["id"] for i in range(5000)]', list_many, limits=Limits())
    assert "EASY_FNC_MAX_" in run.failure.error


class Kite:
    def __init__(self):
        self.name, self._cost, self.api_key = "Delta", 12, "k1"

    def __repr__(self):
        return "<Kite 4>"


class Colour(Kite):
    def __repr__(self):
        return "red"


class Price(Kite):
    def __str__(self):
        return "£12"


def test_an_object_of_the_application_is_known_by_its_public_attributes_and_a_librarys_is_not():
    request = httpx.Request("GET", "http://localhost/", headers={"authorization": "secret"})
    assert jsonable([Kite(), Colour(), Price(), request]) == [{"name": "Delta"}, "red", "£12", repr(request)]


def test_a_named_tuple_is_declared_with_its_fields():
    class Flight(NamedTuple):
        kite: str
        minutes: int = 0

    def list_flights() -> list[Flight]: ...

    assert [*fields(item_schema(Toolbox([list_flights])["list_flights"].returns))] == ["kite", "minutes"]


def answering(result):
    def sell_kite(name: str):
        return result

    def get_kite(name: str):
        return result

    return sell_kite, get_kite


@pytest.mark.parametrize(
    ("result", "of_a_change", "of_a_read"),
    [
        ({"error": "no such kite"}, "no such kite", "no such kite"),
        ('{"success": false, "error": "no such kite"}', "no such kite", "no such kite"),
        ({"status": "error", "message": "no such kite", "code": 404}, "no such kite", None),
        ({"ok": False}, '{"ok": false}', None),
        ("Error: no such kite", "Error: no such kite", None),
        ("Failed to sell it", "Failed to sell it", None),
        ({"ok": True, "error": None}, None, None),
        ({"id": 4, "error": "torn"}, None, None),
        ({"error": 0.03}, None, None),
        ("Errors fixed: 3", None, None),
        (False, None, None),
    ],
)
def test_an_error_that_is_returned_fails_the_call(result, of_a_change, of_a_read):
    runs = (run_of(f'{name}("go")', *answering(result), approve=lambda _: True) for name in ("sell_kite", "get_kite"))
    assert [run.steps[0].error for run in runs] == [of_a_change, of_a_read]


def test_fn_exec_gives_it_back():
    tools = [tool_schema(answering({"error": "no such kite"})[1])]
    call = {"function": {"name": "get_kite", "arguments": '{"name": "Box"}'}}
    assert fn_exec(call, tools) == {"error": "no such kite"}


TAGGED = [{"tag": "K-4", "full_name": "Red Delta", "span": 2.5}, {"tag": "K-19", "full_name": "", "span": 12}]
PADDED = "Tag   Full name   Span\nK-4   Red Delta    2.5\nK-19                12"


@pytest.mark.parametrize(
    ("text", "data"),
    [
        (PADDED, TAGGED),
        (PADDED.replace("\n", "\n----  ---------  -----\n", 1), TAGGED),
        (
            "Kites\n" + PADDED.replace("\n", "\n" + "=" * 22 + "\n", 1) + "\n------\nTotal 14.5",
            {"caption": "Kites Total 14.5", "rows": TAGGED},
        ),
        ("+---+\n| Tag | Full name | Span |\n+---+\n| K-4 | Red Delta | 2.5 |\n| K-19 | | 12 |\n+---+", TAGGED),
        ("Tag | Full name | Span\n----+----\nK-4 | Red Delta | 2.5\nK-19 | | 12", TAGGED),
        ('tag,full_name,span\r\nK-4,"Red Delta",2.5\r\nK-19,,12\r\n', TAGGED),
        ("Tag   Full name   Span\n" + "-" * 22, []),
    ],
)
def test_a_printed_table_with_a_head_is_records(text, data):
    assert decoded(text) == data


@pytest.mark.parametrize(
    "text",
    [
        "Tag   Name   Span\n-----\nK-4   The Red Delta   2\nK-9   Box    1",
        "Tag   Name   Span\n-----\nK-4   Red    2\n      Delta",
        "tag,name,span\nK-4,Red, white,2\nK-9,Box,1",
        "Tag   Name   Span\n-----\nK-4   Red    2\n\nK-9   Box    1",
        "Ada   Leeds   paid\nBob   York    owing\nCy    Hull    paid",
    ],
)
def test_it_stays_a_text_where_cells_could_be_misplaced(text):
    assert decoded(text) == text


def test_a_set_is_shown_in_the_same_order_every_time():
    assert jsonable({"pear", 10, "fig", 9, None}) == [9, 10, None, "fig", "pear"]


@pytest.mark.parametrize(("first", "key"), [("ticket", "ticket"), ("year", None), ("days_left", None)])
def test_a_first_column_of_numbers_is_a_key_unless_it_is_a_quantity(first, key):
    table = [{first: 31, "owner": "Ada"}, {first: 34, "owner": "Bo"}]
    assert [row.key for row in Rows([table]).all] == [key, key]


def test_a_branch_that_a_text_for_false_leaves_out_is_counted():
    program = 'paid = "False"\nif paid:\n    list_kites()'
    (run,) = Agent([list_kites], ScriptedBackend([program, "No."])).ask("go").runs
    assert (run.steps, [(held, times) for (_, held), times in run.unmet.items()]) == ([], [(False, 1)])
