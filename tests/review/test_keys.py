"""A name where a key belongs."""

import pytest
from nursery import MONDAY, Stubborn

from easy_fnc import Agent, Toolbox
from easy_fnc.plan.rows import Rows
from easy_fnc.readings.notes import notes_on


def send_sms(phone: str) -> None: ...


def invite(email: str) -> None: ...


def block_card(card_number: str) -> None: ...


def open_locker(locker_id: str) -> None: ...


def get_locker(locker_id: str) -> dict:
    return {"north": {"size": "small"}}[locker_id]


def doubts_on(request, *programs):
    tools = [send_sms, invite, block_card, open_locker, get_locker]
    model = Stubborn(programs, [programs[-1].partition("(")[0]], "")
    return Agent(tools, model, now=MONDAY, approve=lambda call: False).ask(request).doubts


@pytest.mark.parametrize(
    ("function", "shaped"), [("send_sms", "555 0100"), ("invite", "mia@club.example"), ("block_card", "K-77")]
)
def test_a_name_is_no_phone_address_or_serial_number(function, shaped):
    assert "Mia" in " ".join(doubts_on(f"do Mia, {shaped}", f'{function}("Mia")'))
    assert not doubts_on(f"do {shaped}", f'{function}("{shaped}")')


@pytest.mark.parametrize("function", ["send_sms", "invite", "block_card"])
def test_nor_is_a_full_name(function):
    assert "Mia Holt" in " ".join(doubts_on("do Mia Holt", f'{function}("Mia Holt")'))


@pytest.mark.parametrize(("data", "notes"), [("due|2027-01-04", ["next year = 2027"]), ("size|4", [])])
def test_a_day_is_read_where_only_the_data_has_days(data, notes):
    assert notes_on("what is due next year", MONDAY, Toolbox([invite]), data) == notes


@pytest.mark.parametrize(("word", "doubts"), [("Mia", ["I know of no locker Mia."]), ("north", [])])
def test_a_word_that_was_just_refused_as_a_key_is_not_sent(word, doubts):
    assert doubts_on(f"open {word}", f'get_locker("{word}")', f'open_locker("{word}")') == doubts


def test_a_quantity_that_a_function_takes_as_said_gets_no_note_in_another_unit():
    def set_timer(minutes: int) -> None: ...

    def hire_room(hours: int) -> None: ...

    assert notes_on("3 hours please", MONDAY, Toolbox([set_timer])) == ["3 hours = 180 minutes"]
    assert notes_on("3 hours please", MONDAY, Toolbox([set_timer, hire_room])) == []


def list_bikes() -> list[dict]:
    return [{"frame": "F-17", "model": "Tourer", "rent": 12}, {"frame": "F-40", "model": "Folder", "rent": 9}]


def list_riders() -> list[dict]:
    return [{"rider_no": 210, "name": "Ida"}, {"rider_no": 215, "name": "Jon"}]


def set_rent(frame: str, rent: int) -> None: ...


def book_bike(frame: str, rider_no: int) -> None: ...


def bike_turn(request, change):
    model = Stubborn(["list_bikes()\nlist_riders()", change, change, "Done."], [change.partition("(")[0]], "")
    return Agent([list_bikes, list_riders, set_rent, book_bike], model, approve=lambda call: True).ask(request)


@pytest.mark.parametrize(
    ("request_", "change", "doubt"),
    [
        ("the folder goes to jon", 'book_bike("F-40", 215)', ""),
        ("the folder goes to jon", 'book_bike("F-17", 215)', 'I picked "Tourer", but "Folder" fits'),
        ("the folder goes to jon", 'book_bike("F-40", 210)', 'I picked "Ida", but "Jon" fits'),
        ("the folder goes to jon", 'book_bike("F-41", 215)', "I know of no frame F-41."),
        ("2 more for the folder", 'set_rent("F-40", 11)', ""),
    ],
)
def test_a_key_need_not_be_called_an_id(request_, change, doubt):
    doubts = " ".join(bike_turn(request_, change).doubts)
    assert doubt in doubts if doubt else not doubts


def test_the_receipt_names_the_row_of_such_a_key():
    assert "Folder" in bike_turn("the folder goes to jon", 'book_bike("F-40", 215)').receipt


def add_fault(bike: str, problem: str) -> None: ...


def list_faults() -> list[dict]:
    return [{"id": 1, "bike": "Tourer", "problem": "Front brake rubs"}]


@pytest.mark.parametrize(("problem", "is_doubted"), [("front brake mended", True), ("front tyre flat", False)])
def test_a_new_record_that_rewords_an_old_one_is_doubted(problem, is_doubted):
    model = Stubborn(["list_faults()", f'add_fault("Tourer", "{problem}")'], ["add_fault"], "")
    turn = Agent([list_faults, add_fault], model, approve=lambda call: False).ask(problem)
    assert ("is there already" in " ".join(turn.doubts)) == is_doubted


@pytest.mark.parametrize(
    ("table", "key", "name"),
    [
        ([{"plate": "AB12 CDE", "make": "Volvo"}], "AB12 CDE", "Volvo"),
        ([{"login": "ida.m", "name": "Ida Moss"}, {"login": "jon", "name": "Jon Ek"}], "ida.m", "Ida Moss"),
        ([{"aisle": "dairy", "name": "Milk"}, {"aisle": "dairy", "name": "Brie"}], None, "Milk"),
        ([{"id": 1, "buyer": "Ida", "item": "Lamp"}, {"id": 2, "buyer": "Ida", "item": "Rug"}], "1", "Lamp"),
        ([{"id": 1, "car": "AB12 CDE", "noise": "rattle"}, {"id": 2, "car": "XY3 Z", "noise": "hum"}], "1", "rattle"),
    ],
)
def test_a_row_is_keyed_and_named_by_what_tells_it_from_the_others(table, key, name):
    row = Rows([table]).all[0]
    assert (row.id, row.name) == (key, name)


def list_singers() -> list[dict]:
    return [{"name": "Ida Moss", "row": 1, "points": 900}, {"name": "Jon Ek", "row": 4, "points": 75}]


def add_singer(name: str) -> None: ...


def add_to_solos(name: str) -> None: ...


def set_row(name: str, row: int) -> None: ...


def set_points(name: str, points: int) -> None: ...


@pytest.mark.parametrize(
    ("request_", "change", "doubts"),
    [
        ("ida is in", 'add_singer("Ida")', ['"Ida Moss" is there already, and this would add it again.']),
        ("ida lund is in", 'add_singer("Ida Lund")', []),
        ("a solo for ida", 'add_to_solos("Ida Moss")', []),
        ("move ida", 'set_row("Ida Moss", 4)', ["You did not give the row 4, and I did not find it."]),
        ("ida goes next to jon", 'set_row("Ida Moss", 4)', ["You said jon, and nothing uses that."]),
        ("ida won 30", 'set_points("Ida Moss", 30)', ["This takes the points from 900 down to 30."]),
        ("ida won 30", 'set_points("Ida Moss", 930)', []),
        ("jon is on 30", 'set_points("Jon Ek", 30)', []),
    ],
)
def test_a_change_is_held_against_the_rows_that_are_there(request_, change, doubts):
    model = Stubborn(["list_singers()", change], [change.partition("(")[0]], "")
    tools = [list_singers, add_singer, add_to_solos, set_row, set_points]
    assert Agent(tools, model, approve=lambda call: False).ask(request_).doubts == doubts


@pytest.mark.parametrize(("given", "is_doubted"), [(47, False), (3, True)])
def test_another_figure_of_a_numbered_row_is_not_its_key(given, is_doubted):
    def list_faults() -> list:
        return [{"no": 47, "fault": "Skirting", "priority": 3}]

    def close_fault(fault_id: int) -> None: ...

    model = Stubborn(["faults = list_faults()", f"close_fault({given})"], ["close_fault"], "")
    agent = Agent([list_faults, close_fault], model, now=MONDAY, approve=lambda call: False)
    assert bool(agent.ask("close the skirting").doubts) == is_doubted
