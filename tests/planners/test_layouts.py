"""Results that are no plain list of records: mappings, tuples, nested records and printed reports."""

from types import SimpleNamespace

import pytest

from easy_fnc import Agent, ScriptedBackend, Toolbox, Turn
from easy_fnc.plan.rows import Rows
from easy_fnc.planners import TurnContext
from easy_fnc.planners.guided.comparing import compared
from easy_fnc.planners.guided.looking import look
from easy_fnc.planners.guided.lookups import as_a_table
from easy_fnc.planners.guided.mending import first_slip, mended
from easy_fnc.planners.guided.sheet import Sheet
from easy_fnc.planners.guided.vetting import vetted
from easy_fnc.records.conversation import Intent

HENS = {"Dot": {"coop": "north", "eggs": 4}, "Peg": {"coop": "south", "eggs": 0}}
CRATES = [
    {"crate_id": 5, "buyer": {"name": "Ada Lund", "town": "Ely"}, "van": "Kim", "sent": "no"},
    {"crate_id": 6, "buyer": {"name": "Bo Marr", "town": "Diss"}, "van": None, "sent": "yes"},
]


def set_van(crate_id: int, van: str) -> None: ...


def sheet_with(result, request="go", *programs):
    def list_crates():
        return result

    box = Toolbox([list_crates, set_van])
    agent = Agent(box, ScriptedBackend(["found = list_crates()", *programs, "Ok."]))
    turn = Turn(request, runs=agent.ask("look").runs, intent=Intent(["set_van"], kind="action"))
    return Sheet(agent.planning.model, TurnContext(box, turn))


@pytest.mark.parametrize(
    ("result", "named"),
    [
        (HENS, [(None, "Dot"), (None, "Peg")]),
        ({"7": {"title": "Oats"}, "9": {"title": "Grit"}}, [("7", "Oats"), ("9", "Grit")]),
        ([(7, "Oats", 2), (9, "Grit", 2)], [("7", "Oats"), ("9", "Grit")]),
        (CRATES[:1], [("5", "Ada Lund"), (None, "Ada Lund")]),
        ([[1, 2], [3, 4]], []),
    ],
)
def test_their_rows_have_ids_and_names(result, named):
    assert [(row.id, row.name) for row in Rows([result]).all] == named


def test_a_mapping_becomes_a_table_only_where_the_code_takes_it_for_one():
    assert not as_a_table(sheet_with(HENS), 'print([hen for hen in found if found[hen]["eggs"]])')
    reshaping = as_a_table(sheet_with(HENS), 'print([x["eggs"] for x in found])').program
    sheet = sheet_with(HENS, "go", reshaping)
    assert sheet.tables["found"][1] == {"name": "Peg", "coop": "south", "eggs": 0}
    assert sheet.data().count("south") == 1


def test_a_row_is_singled_out_by_a_nested_field_and_not_by_the_value_that_is_to_be_set():
    assert look(sheet_with(CRATES, "kim takes the diss one")).program == "bo_marr = found[1]"


@pytest.mark.parametrize(("grit", "figure"), [("3 sacks", "3"), ("2.5", "2.5"), ("1,200", ""), ("2027-01-04", "")])
def test_a_plain_figure_of_a_printed_report_is_written_out(grit, figure):
    slip = first_slip(sheet_with(f"oats: 12 sacks\ngrit: {grit}"), 'if found["grit"] < 5:\n    pass')
    assert (slip.options[0] if slip.before == "if " else "") == figure


def test_a_word_such_as_no_is_not_tested_for_its_truth():
    sheet = sheet_with(CRATES)
    assert first_slip(sheet, 'for x in found:\n    if x["sent"]:\n        pass').options == [" ==", " !="]
    assert not first_slip(sheet, 'for x in found:\n    if x["van"]:\n        pass')


def test_a_slip_that_comes_again_is_not_mended_again():
    starts, oracle = [], SimpleNamespace(best=lambda text, options: ":")

    def go_on(start):
        starts.append(start)
        indent = "    " * (len(starts) - 1)
        return f'{start}\n{indent}if found["hay"]:\n{indent}    pass'

    mended(sheet_with("no stock"), oracle, "", "", go_on)
    assert len(starts) == 2


def test_where_no_row_matched_the_requests_own_words_bear_out_no_yes():
    sheet = sheet_with(CRATES, "did ada pay", 'print([x for x in found if x["van"] == "Lee"])')
    assert vetted(sheet, "Yes, Ada did pay.") == ""


@pytest.mark.parametrize("programs", [[], ["print(found)"], ['print(found["sky"])']])
@pytest.mark.parametrize(
    ("text", "kept"),
    [("I'll get the forecast.", ""), ("Here is the forecast.", ""), ("I will look. It is misty.", "It is misty.")],
)
def test_an_answer_must_tell_what_was_found_whether_or_not_it_was_printed(programs, text, kept):
    assert vetted(sheet_with({"sky": "misty"}, "get me the forecast", *programs), text) == kept


def test_the_list_for_an_id_is_found_by_its_description():
    def get_people() -> list[dict]:
        """Everyone with a licence to drive."""

    def get_fleet() -> list[dict]:
        """All vans."""

    def wash(van_id: int) -> None: ...

    agent = Agent([get_people, get_fleet, wash], ScriptedBackend([]))
    turn = Turn("wash the blue one", intent=Intent(["wash"], kind="action"))
    assert [call.name for call in look(Sheet(agent.planning.model, TurnContext(agent.toolbox, turn))).calls] == [
        "get_fleet"
    ]


@pytest.mark.parametrize(("name", "stands"), [("McKay", True), ("McCoy", False)])
def test_a_name_with_a_capital_inside_is_one_name(name, stands):
    sheet, text = sheet_with([{"crate_id": 5, "van": "McKay"}], "who has the crate?"), f"It is with {name}."
    assert vetted(sheet, text) == text * stands


VATS = [
    {"id": 7, "name": "Oak", "litres": 120.5, "filled": "2027-03-02", "shed": "north"},
    {"id": 9, "name": "Ash", "litres": 300, "filled": "2027-01-20", "shed": "south"},
]
HIGHER = "Litres: Ash has 300 and Oak has 120.5, so Ash is higher by 179.5."


@pytest.mark.parametrize(
    ("code", "told"),
    [
        ('print(oak["litres"] > ash["litres"])', HIGHER),
        ("""gap = oak["litres"] - ash["litres"]\nprint(f"{oak['name']} has {gap} more")""", HIGHER),
        (
            'print(oak["filled"] < ash["filled"])',
            "Filled: Ash has 2027-01-20 and Oak has 2027-03-02, so Ash is earlier.",
        ),
        ('print(oak["litres"] + ash["litres"])', ""),
        ('print(oak["litres"] > 200, ash["litres"] > 200)', ""),
        ('print(oak["litres"] > ash["litres"], oak["shed"])', ""),
        ('print(oak["shed"], ash["shed"])', ""),
        ('print(oak["id"], ash["id"])', ""),
        ('print(oak["litres"])', ""),
    ],
)
def test_code_tells_which_of_two_rows_has_more(code, told):
    assert compared(sheet_with(VATS, "oak or ash?", f"oak = found[0]\nash = found[1]\n{code}")) == told


@pytest.mark.parametrize(("key", "is_slip"), [("9", True), ('oak["id"]', True), ("1", False)])
def test_a_list_is_not_asked_for_a_row_by_its_id(key, is_slip):
    sheet = sheet_with(VATS, "go")
    sheet.looks[0].outputs["oak"] = sheet.values["oak"] = VATS[0]
    slip = first_slip(sheet, f'print(found[{key}]["name"])')
    assert (slip and slip.options) == (["[x for x in found if"] if is_slip else None)


def test_an_answer_whose_words_are_mostly_from_nowhere_does_not_stand():
    sheet = sheet_with(CRATES, "who dropped crate 5")
    assert not vetted(sheet, "A tall man wearing a green coat dropped it near the gate.")
    assert vetted(sheet, "The crate for Ada Lund went with Kim.")
