"""Schemas and results as other programs make them."""

import sqlite3

import pytest
from support import call, http_server

from easy_fnc import Toolbox, ToolboxError, run_plan
from easy_fnc.json_data.values import jsonable
from easy_fnc.toolbox.arguments import convert_arguments

NODE = {"type": "object", "properties": {"n": {"type": "integer"}, "next": {"$ref": "#/$defs/Node"}}}
DEFINED = {"$defs": {"Node": NODE, "Key": {"$anchor": "key", "enum": ["a"]}}}


def offered(parameters):
    return Toolbox.from_schemas([{"name": "f", "parameters": parameters}])["f"]


@pytest.mark.parametrize(
    ("schema", "good", "bad"),
    [
        ({"type": "string", "pattern": r"^\p{L}+$"}, "été", "a1"),
        ({"type": "string", "pattern": r"^(?<n>\d+)$"}, "12", "12\n"),
        ({"patternProperties": {r"^\p{Lu}": {"$ref": "#key"}}, "additionalProperties": False}, {"É": "a"}, {"é": "a"}),
        ({"type": "object", "propertyNames": {"$ref": "#/$defs/Key"}}, {"a": 1}, {"b": 1}),
        ({"$ref": "#/$defs/Node"}, {"next": {"next": {"next": {"n": 1}}}}, {"next": {"next": {"next": {"n": []}}}}),
        ({"type": "array", "items": [{"type": "integer"}], "additionalItems": False}, [1], [1, 2]),
    ],
)
def test_a_value_is_checked_by_the_whole_schema(schema, good, bad):
    tool = offered({"properties": {"x": schema}} | DEFINED)
    assert convert_arguments(tool, {"x": good}) == {"x": good}
    with pytest.raises(ValueError, match="'x'"):
        convert_arguments(tool, {"x": bad})


def test_a_root_union_shows_every_argument_and_takes_one_branch():
    tool = offered({"oneOf": [{"properties": {key: {"type": "string"}}, "required": [key]} for key in "ab"]})
    assert (list(tool.properties), convert_arguments(tool, {"b": "x"})) == (["a", "b"], {"b": "x"})
    with pytest.raises(ValueError, match="together"):
        convert_arguments(tool, {"a": "x", "b": "x"})


def test_null_is_sent_only_where_it_is_a_value():
    nullable = {"type": ["string", "null"]}
    tool = offered({"properties": {"a": nullable, "b": nullable | {"default": "x"}, "c": {"type": "string"}}})
    assert convert_arguments(tool, dict.fromkeys("abc")) == {"a": None}


def test_no_reference_is_fetched():
    hits = []
    with (
        http_server(lambda handler, _: hits.append(handler.reply({}))) as url,
        pytest.raises(ToolboxError, match="outside"),
    ):
        offered({"properties": {"x": {"patternProperties": {".": {"$ref": url}}}}})
    assert not hits


class Plain:
    def __init__(self):
        self.n, self._secret = 7, 0


class Frame:
    columns, index = ("n",), (0,)

    def to_dict(self, orient):
        return [{"n": 7}]


def cursor():
    database = sqlite3.connect(":memory:")
    database.row_factory = sqlite3.Row
    return database.execute("select 7 as n")


@pytest.mark.parametrize("make", [cursor, Frame, lambda: (Plain() for _ in "x")])
def test_rows_reach_the_model_and_later_calls_as_records(make):
    def rows():
        return make()

    def echo(n: int) -> int:
        return n

    run = run_plan([call("rows", "r"), call("echo", "e", n="$r[*].n$")], Toolbox([rows, echo]))
    assert (jsonable(run.outputs["r"]), run.outputs["e"]) == ([{"n": 7}], [7])


def test_results_that_refer_to_each_other_stay_small():
    people = [{} for _ in range(40)]
    for person in people:
        person["knows"] = people
    assert len(str(jsonable(people))) < 2_000_000
