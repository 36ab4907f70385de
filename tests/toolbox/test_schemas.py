import typing
from pathlib import Path

import jsonschema
import pytest
from data.awkward_functions import CASES

from easy_fnc import Toolbox, ToolboxError, tool
from easy_fnc.toolbox import WatchedFile


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.label)
def test_awkward_function(case):
    schema = Toolbox([case.function]).openai()[0]["function"]["parameters"]
    validator = jsonschema.Draft202012Validator(schema)
    assert all(map(validator.is_valid, case.good))
    assert not any(map(validator.is_valid, case.bad))
    assert case.params in (None, set(schema["properties"]))
    assert all(phrase in schema["properties"][name]["description"] for name, phrase in case.says.items())
    assert all(schema["properties"][name]["format"] == kind for name, kind in case.formats.items())
    assert "$ref" not in str(schema)


class Song(typing.TypedDict):
    title: str
    seconds: int


def top_songs(like: Song, limit: int = 3) -> list[Song]:
    """Le più ascoltate."""


def test_easyfnc_format_has_the_fields_of_plain_typed_dicts():
    (entry,) = Toolbox([top_songs]).easyfnc()
    fields = [{"name": "title", "type": "str"}, {"name": "seconds", "type": "int"}]
    assert entry["required"] == ["like"]
    assert entry["parameters"][0]["fields"] == fields
    assert entry["returns"] == [{"name": "top_songs_output", "type": "list[dict]", "fields": fields}]


def test_schemas_of_each_shape_give_the_same_tool():
    box = Toolbox([top_songs])
    for schemas in (box.openai(), [box.openai()[0]["function"]], box.easyfnc()):
        assert Toolbox.from_schemas(schemas).easyfnc()[0]["parameters"] == box.easyfnc()[0]["parameters"]


@pytest.mark.parametrize(
    ("name", "effects", "confirm"),
    [("send_mail", True, False), ("delete_file", True, True), ("get_order", False, False), ("add", False, False)],
)
def test_safety_is_inferred_from_the_name(name, effects, confirm):
    made = Toolbox([tool(name=name)(lambda: None)])[name]
    assert (made.effects, made.confirm) == (effects, confirm)


SOURCE = """from os import getcwd
from textwrap import dedent
TOOLS = [dedent]

def città():
    "Però."
def _own(): pass
"""


@pytest.mark.parametrize("saved", [SOURCE, "\ufeff" + SOURCE, SOURCE.replace("\n", "\r\n"), f"\n\n{SOURCE}\n\n"])
def test_a_file_offers_what_it_defines_and_lists(saved):
    Path("my functions.py").write_bytes(saved.encode())
    box = Toolbox.from_file("my functions.py")
    assert box.names == ["città", "dedent"]
    assert box["città"].description == "Però."


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_is_named_as_the_cause(encoding):
    Path("f.py").write_text(SOURCE, encoding=encoding)
    with pytest.raises(ToolboxError, match="Save it as UTF-8"):
        Toolbox.from_file("f.py")


def test_a_broken_edit_names_its_line_and_the_last_good_version_stays():
    path = Path("functions.py")
    path.write_text("def one(): pass\n")
    watched = WatchedFile(path)
    path.write_text("def one(): pass\ndef two(: pass\n")
    with pytest.raises(ToolboxError, match=r"functions\.py, line 2"):
        watched.refresh()
    assert watched.toolbox.names == ["one"]
    path.write_text("def two(): pass\n")
    assert watched.refresh()
    assert watched.toolbox.names == ["two"]
