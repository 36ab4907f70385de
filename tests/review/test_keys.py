"""A name where a key belongs."""

import pytest
from nursery import MONDAY, Stubborn

from easy_fnc import Agent, Toolbox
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
