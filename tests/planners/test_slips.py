"""What code makes of a small model's code, with no model."""

from datetime import datetime
from types import SimpleNamespace

import pytest

from easy_fnc import Agent, ScriptedBackend, Toolbox, Turn
from easy_fnc.planners import TurnContext
from easy_fnc.planners.guided.answering import answer, with_names
from easy_fnc.planners.guided.ending import Ending
from easy_fnc.planners.guided.looking import look
from easy_fnc.planners.guided.mending import first_slip, mended
from easy_fnc.planners.guided.new_ids import with_the_new_id
from easy_fnc.planners.guided.sheet import Sheet
from easy_fnc.planners.guided.vetting import vetted
from easy_fnc.records.conversation import Intent


def list_boats() -> list[dict]:
    return [{"boat_id": "b1", "name": "Wren", "feet": 20}, {"boat_id": "b2", "name": "Tern", "feet": 31}]


def harbour_master() -> str:
    return "Ines"


def add_boat(name: str) -> dict:
    return {"boat_id": "b3", "name": name}


def move_boat(boat_id: str, berth: str) -> None: ...


def send_note(text: str) -> None: ...


def measure(boat_id: str, feet: int) -> None: ...


def notify(who: str, message: str) -> None: ...


def sheet_for(request, *changes):
    box = Toolbox([list_boats, harbour_master, add_boat, move_boat, send_note, notify, measure])
    agent = Agent(box, ScriptedBackend(["boats = list_boats()\ntern = boats[1]\nboss = harbour_master()", "Ok."]))
    turn = Turn(
        request, runs=agent.ask(request).runs, intent=Intent(list(changes), kind="action"), at=datetime(2027, 3, 2)
    )
    return Sheet(agent.planning.model, TurnContext(box, turn))


@pytest.mark.parametrize(
    ("before", "rest", "option"),
    [
        ("move_boat(boat_id=tern[", '"id"], berth="A")', '"boat_id"'),
        ("for x in ", 'vessels:\n    send_note("hi")', "boats"),
        ("", 'shift_boat("b1", "A")', "move_boat"),
        ('move_boat(boat_id="b1", ', 'place="A")', "berth"),
        ("send_note(text=boss", '["name"])', ")"),
        ("send_note(text=harbour_master()", '["name"])', ")"),
        ("if ", 'list_boats()["feet"] > 40:\n    send_note("full")', "sum(x"),
        ("for x in boats:\n    ", 'now = move_boat(x["boat_id"])', "move_boat(boat_id"),
        ("", 'for x in boats:\n    notify("Ines", x["name"])', "notify(who"),
        ("", 'for x in boats:\n    notify(["Ines"], x["name"])', "notify(who"),
        ("rest = list_boats()", '["items"]', "\n"),
        ("print(sum(", 'boats.get(name)["feet"] for name in boats))', 'x["'),
        ("print(", 'boats[tern["name"]])', "[x for x in boats if"),
        ("print([x[", "2] for x in boats])", '"feet"'),
        ('notify("Ines", "These are in:"', ")", " +"),
        ("print(max(boats, key=lambda x: x[", '"length"]))', '"feet"'),
        ("print(max(boats, key=lambda x: ", 'boats[x]["feet"]))', 'x["'),
        ("print(sum(", "feet for name, feet in boats))", 'x["'),
        ("print(", "boats[boss])", "[x for x in boats if"),
        ("if harbour_master()", ':\n    send_note("hi")', " =="),
        ("add_boat(tern", ")", '["name"]'),
        ("top = sorted(boats, key=len)[:1]\nfor x in top:\n    move_boat(x[", '"id"], "A")', '"boat_id"'),
        ('big = [b for b in boats if b["feet"] > 9]\nfor x in big:\n    move_boat(x[', '"id"], "A")', '"boat_id"'),
        ("if boss", ':\n    send_note("hi")', " =="),
        ("who = harbour_master()\nif who", ':\n    send_note("hi")', " =="),
        ("if harbour_master()", '["name"] == "Ines":\n    send_note("hi")', " =="),
    ],
)
def test_the_model_writes_on_from_its_first_slip(before, rest, option):
    slip = first_slip(sheet_for("move tern", "move_boat"), before + rest)
    assert (slip.before, option in slip.options) == (before, True)


@pytest.mark.parametrize(
    "call", ['move_boat(x["boat_id"], "A")', 'notify(x["name"], "Fees are due")', 'add_boat(x["name"])']
)
def test_right_code_has_no_slip(call):
    assert not first_slip(sheet_for("move tern", "move_boat"), f"for x in boats:\n    {call}")


@pytest.mark.parametrize(
    ("reply", "told"),
    [(" It came in at berth 2.", "I could not find that out."), (" At 2. Which boat?", "Which boat?")],
)
def test_a_read_that_was_chosen_and_never_ran_is_not_made_up_for_from_memory(reply, told):
    agent = Agent([skipper], ScriptedBackend([reply, reply]))
    turn = Turn("where did it come in?", intent=Intent(kind="question", reads=["skipper"]), at=datetime(2027, 3, 2))
    assert answer(Sheet(agent.planning.model, TurnContext(agent.toolbox, turn)), None) == told


def skipper(boat_id: str) -> str:
    return "Olaf"


@pytest.mark.parametrize(
    ("program", "options"),
    [
        ('print(who["feet"])', ['tern["feet"]']),
        ('print(skipper("b2")["feet"])', ['tern["feet"]']),
        ('print([skipper(x)["feet"] for x in boats])', ['tern["feet"]', 'x["feet"]']),
        ('print(who["name"])', [",", ")", ":", "\n"]),
    ],
)
def test_a_field_that_a_read_lacks_is_that_of_the_row_which_it_was_about(program, options):
    looks = "boats = list_boats()\nwren = boats[0]\ntern = boats[1]"
    agent = Agent([list_boats, skipper], ScriptedBackend([looks, "Ok.", 'who = skipper("b2")', "Ok."]))
    turn = Turn("tern?", runs=[*agent.ask("boats").runs, *agent.ask("b2").runs], intent=Intent(kind="question"))
    assert first_slip(Sheet(agent.planning.model, TurnContext(agent.toolbox, turn)), program).options == options


def test_a_forced_field_stops_before_its_closing_quote():
    sheet, starts = sheet_for("move tern", "move_boat"), []
    oracle = SimpleNamespace(best=lambda text, options: options[0])
    rests = iter(['tern["id"], "A")', '"], "A")'])
    program = mended(sheet, oracle, "", "move_boat(", lambda start: starts.append(start) or start + next(rests))
    assert (starts[-1], program) == ('move_boat(tern["boat_id', 'move_boat(tern["boat_id"], "A")')


def test_a_field_of_a_table_of_one_row_is_that_rows():
    sheet = sheet_for("how long is wren?")
    sheet.looks[0].written, sheet.looks[0].outputs = "boats = list_boats()", {"boats": list_boats()[:1]}
    assert first_slip(sheet, 'print(boats["feet"])')[:2] == ("print(boats", ["[0]"])


@pytest.mark.parametrize("first", ["next(x for x in boats if {})", "[x for x in boats if {}][0]"])
@pytest.mark.parametrize(("test", "is_slip"), [('x["feet"] > 10', True), ('x["feet"] > 30', False)])
def test_a_question_is_not_answered_from_the_first_of_several_matches(first, test, is_slip):
    assert bool(first_slip(sheet_for("how long are they?"), f"boat = {first.format(test)}")) == is_slip


@pytest.mark.parametrize(("code", "is_past"), [('send_note(text="a"]', True), ('notify("Ines",\n', False)])
def test_the_model_is_stopped_where_it_remarks_on_its_broken_code(code, is_past):
    remark = "\n\n# Note" if is_past else "\n    # the text"
    assert Ending(sheet_for("tell ines", "notify")).is_past(code + remark) == is_past


@pytest.mark.parametrize(
    ("request_", "given"), [("add Gull and put it in A", 'new["boat_id"]'), ("add Gull, wren to A", '"b1"')]
)
def test_a_new_things_id_is_taken_from_the_result(request_, given):
    program = 'add_boat(name="Gull")\nmove_boat(boat_id="b1", berth="A")'
    assert f"boat_id={given}," in with_the_new_id(sheet_for(request_, "add_boat", "move_boat"), program)


def test_an_undeclared_result_is_taken_to_have_the_key_of_the_rows_in_view():
    program = 'new = add_boat(name="Gull")\nmove_boat(boat_id=new["id"], berth="A")'
    assert 'new["boat_id"]' in with_the_new_id(sheet_for("add Gull and put it in A", "add_boat", "move_boat"), program)


def sheet_after(functions, program, request, reply="", instructions=""):
    """The program has run, and `reply` is what the model says next."""
    box = Toolbox(functions)
    turn = Agent(box, ScriptedBackend([program, "Ok."])).ask(request)
    return Sheet(Agent(box, ScriptedBackend([reply])).planning.model, TurnContext(box, turn, instructions=instructions))


def test_a_result_that_was_the_bare_id_is_taken_as_it_is():
    def add_buoy(name):
        return 58

    def paint(buoy_id: int) -> None: ...

    sheet = sheet_after([add_buoy, paint], 'add_buoy("North")', "add North and paint it")
    assert with_the_new_id(sheet, 'new = add_buoy("North")\npaint(buoy_id=new["id"])').endswith("(buoy_id=new)")


def test_a_new_thing_may_belong_to_an_old_one():
    def create_bill(boat_id: str) -> dict: ...

    def send_bill(bill_id: str, boat_id: str) -> None: ...

    sheet = sheet_after([list_boats, create_bill, send_bill], "list_boats()", "bill tern and send it")
    program = with_the_new_id(sheet, 'create_bill(boat_id="b2")\nsend_bill(bill_id="9", boat_id="b2")')
    assert program.endswith('send_bill(bill_id=new["id"], boat_id="b2")')


@pytest.mark.parametrize(
    ("request_", "reply", "told"),
    [
        ("how long is Sea Pie?", "Sea Pie is 31 feet.", 'I found no mention of "Sea Pie".'),
        ("how long is Sea Pie?", "Sea Pie is not on the list.", "Sea Pie is not on the list."),
        ("how long is Tern on Monday?", "On Monday, Tern is 31 feet.", "On Monday, Tern is 31 feet."),
    ],
)
def test_a_name_that_no_result_holds_is_not_given_anothers_row(request_, reply, told):
    assert answer(sheet_after([list_boats], "list_boats()", request_, reply), None) == told


def test_a_thing_is_not_made_again_to_get_at_its_id():
    program = 'add_boat(name="Gull")\nmove_boat(boat_id=add_boat(name="Gull"), berth="A")'
    mended = with_the_new_id(sheet_for("add Gull and put it in A", "add_boat", "move_boat"), program)
    turn = Agent([add_boat, move_boat], ScriptedBackend([mended, "Ok."])).ask("go")
    assert [step.params for step in turn.changes] == [{"name": "Gull"}, {"boat_id": "b3", "berth": "A"}]


@pytest.mark.parametrize(
    ("request_", "lines"), [("move tern to pontoon", 1), ("move tern to pontoon and note that it leaks", 2)]
)
def test_a_further_change_must_use_words_of_the_request(request_, lines):
    written = ['move_boat(boat_id="b2", berth="pontoon")', 'send_note(text="Tern leaks")', "That should do it, I hope."]
    assert Ending(sheet_for(request_, "move_boat")).trimmed("\n".join(written)) == "\n".join(written[:lines])


@pytest.mark.parametrize(("request_", "lines"), [("all to pontoon", 2), ("all to pontoon, and note the leaks", 3)])
def test_so_must_one_inside_a_loop(request_, lines):
    written = ["for x in boats:", '    move_boat(x["boat_id"], "pontoon")', '    send_note(x["name"])']
    assert Ending(sheet_for(request_, "move_boat")).trimmed("\n".join(written)) == "\n".join(written[:lines])


@pytest.mark.parametrize(
    ("aim", "feet", "options"), [("raise", 5, ['tern["feet"] +']), ("raise", 40, []), ("set", 5, [])]
)
def test_a_figure_that_is_raised_to_less_than_it_was_is_a_difference(aim, feet, options):
    sheet = sheet_for("tern is longer now", "measure")
    sheet.intent.goal = f"To {aim} a length, call measure"
    slip = first_slip(sheet, f'measure(boat_id="b2", feet={feet})')
    assert (slip.options if slip else []) == options


@pytest.mark.parametrize(
    ("text", "told"),
    [("b2 is, at 31.", "b2 (Tern) is, at 31."), ("Tern (b2) is.", "Tern (b2) is."), ("Not b1 or b9.", "Not b1 or b9.")],
)
def test_a_code_in_an_answer_is_followed_by_its_name(text, told):
    assert with_names(sheet_for("which is longer than b1?"), text) == told


@pytest.mark.parametrize(
    "text",
    ["It is with Ines Moreau.", 'It is "Gull".', "Ines, Ola and Ines.", "Ines (Harbour) or (Ola).", "Pip has it."],
)
def test_any_word_of_a_name_may_be_made_up(text):
    assert vetted(sheet_for("who has tern?"), text) == ""


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("It is with Ines.", "It is with Ines."),
        ("Ines has it. It's quite rusty.", "Ines has it."),
        ("Ines has it. Its owner is not listed.", "Ines has it. Its owner is not listed."),
        ("Ines has it. She has Wren too.", "Ines has it. She has Wren too."),
        ("Ines has it, for $31.", "Ines has it, for 31."),
    ],
)
def test_what_nothing_bears_out_is_taken_from_an_answer(text, kept):
    assert vetted(sheet_for("who has tern, and who is the owner?"), text) == kept


@pytest.mark.parametrize(
    ("instructions", "reply", "told"),
    [
        ("The gate closes at 9.", "It closes at 9.", "It closes at 9."),
        ("The gate closes at 9.", "It closes late.", "I could not find that out."),
        ("Be brief.", "It is brief.", "I could not find that out."),
    ],
)
def test_the_instructions_may_answer_where_the_code_failed(instructions, reply, told):
    program = 'print(list_boats()[0]["closes"])'
    assert answer(sheet_after([list_boats], program, "when does the gate close?", reply, instructions), None) == told


@pytest.mark.parametrize(
    ("asking", "reply", "is_noted"),
    [(0.6, "It is 31.", True), (0.1, "It is 31.", False), (0.6, "Long.", False), (0.8, "Long.", True)],
)
def test_an_answer_from_memory_does_not_pass_for_a_finding(asking, reply, is_noted):
    box = Toolbox([list_boats])
    turn = Turn("how long is tern?", intent=Intent(kind="chat", chances={"question": asking, "chat": 1 - asking}))
    model = Agent(box, ScriptedBackend([reply])).planning.model
    assert answer(Sheet(model, TurnContext(box, turn)), None).endswith("not from your data.") == is_noted


@pytest.mark.parametrize(("field", "told"), [("id", "It is 2 (Tern)."), ("crew", "It is 2.")])
def test_a_bare_number_is_named_only_if_it_was_printed_as_an_id(field, told):
    def fleet() -> list[dict]:
        return [{"id": 1, "name": "Wren", "crew": 5}, {"id": 2, "name": "Tern", "crew": 2}]

    agent = Agent([fleet], ScriptedBackend([f'print([x["{field}"] for x in fleet() if x["crew"] < 3])', "Ok."]))
    sheet = Sheet(agent.planning.model, TurnContext(Toolbox([fleet]), agent.ask("which are short of hands?")))
    assert with_names(sheet, "It is 2.") == told


def test_a_read_that_is_in_view_is_looked_past():
    sheet = sheet_for("move the longest", "move_boat")
    coming = sheet.peek('move_boat(max(list_boats(), key=lambda x: x["feet"])["boat_id"], "A")')
    assert (coming.tool.name, coming.params, coming.literals) == (
        "move_boat",
        {"boat_id": "b2", "berth": "A"},
        {"berth": "A"},
    )


def test_the_rows_in_an_envelope_are_a_table():
    def fetch_page() -> dict:
        return {"total": 3, "data": [*list_boats(), add_boat("Gull")]}

    box = Toolbox([fetch_page, move_boat])
    agent = Agent(box, ScriptedBackend(["page = fetch_page()", "Ok."]))
    turn = Turn("move tern", runs=agent.ask("look").runs, intent=Intent(["move_boat"], kind="action"))
    sheet = Sheet(agent.planning.model, TurnContext(box, turn))
    assert look(sheet).program == 'tern = page["data"][1]'
    for before, rest in [
        ("for x in page", ":\n    pass"),
        ("len(page", ")"),
        ("max(page", ", key=id)"),
        ("page", "[1:]"),
    ]:
        assert first_slip(sheet, before + rest)[:2] == (before, ['["data"]'])
    assert '"feet"' in first_slip(sheet, 'print([x["length"] for x in page["data"]])').options


@pytest.mark.parametrize(
    ("request_", "in_view"), [("call up petra", ["Petra"]), ("call up yusuf", []), ("rouse the crew", ["Petra"])]
)
def test_other_lists_are_searched_for_the_requests_words_and_shown_only_if_they_hold_one(request_, in_view):
    def list_tides() -> list[dict]:
        return [{"tide": "Spring", "metres": 5}, {"tide": "Neap", "metres": 3}]

    def list_crew() -> list[dict]:
        return [{"who": "Petra", "post": "Bow"}, {"who": "Sam", "post": "Helm"}]

    def invite(sailor: str) -> None: ...

    box, turn = Toolbox([list_tides, list_crew, invite]), Turn(request_, intent=Intent(["invite"], kind="action"))
    model = Agent(box, ScriptedBackend([])).planning.model
    for _ in range(2):
        draft = look(Sheet(model, TurnContext(box, turn)))
        turn.runs += Agent(box, ScriptedBackend([draft.program, "Ok."])).ask("look").runs
    sheet = Sheet(model, TurnContext(box, turn))
    assert [step.name for step in turn.steps] == ["list_tides", "list_crew"]
    assert [name for name in ("Spring", "Petra") if name in sheet.data()] == in_view


def test_a_question_whose_brackets_do_not_match_is_begun_again():
    slip = first_slip(sheet_for("which are long?"), 'print([b["name"] for b in [x for x in boats if x["feet"] > 30])')
    assert (slip.before, "[x" in slip.options) == ("print(", True)


@pytest.mark.parametrize(("request_", "lines"), [("move tern to A and let them know", 2), ("move tern to A", 1)])
def test_a_chosen_message_stays_while_words_of_the_request_are_left(request_, lines):
    sheet, written = sheet_for(request_, "move_boat"), ['move_boat("b2", "A")', 'send_note("All set.")']
    sheet.intent.possible = ["move_boat", "send_note"]
    ending = Ending(sheet)
    assert ending.trimmed("\n".join(written)) == "\n".join(written[:lines])
    assert ("send_note" in ending.unfounded) == (lines == 2)


@pytest.mark.parametrize(
    ("request_", "written", "typed"),
    [
        ("tell Xiomara that it leaks", "Xiomera", ['"Xiomara"']),
        ("tell Xiomara that it leaks", "Xiomara", None),
        ("tell Xiomara's crew that it leaks", "Skipper", None),
        ("tell the boss that Innes left", "Ines", None),
    ],
)
def test_a_garbled_name_is_put_as_it_was_typed(request_, written, typed):
    slip = first_slip(sheet_for(request_, "notify"), f'notify("{written}", "It leaks")')
    assert (slip and slip.options) == typed


@pytest.mark.parametrize(
    ("found", "text", "stands"),
    [
        ("09:30", "Tern sails at 9:30.", True),
        ("09:30", "Tern sails at 12:00.", False),
        ("2027-03-09", "Tern sails on 2027-03-02.", False),
        ("2027-03-09", "Tern sails on March 9.", True),
    ],
)
def test_a_time_or_date_that_was_found_is_not_told_as_another(found, text, stands):
    sheet = sheet_for("when does tern sail?")
    sheet.worked_out = [found]
    assert bool(vetted(sheet, text)) == stands
