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
