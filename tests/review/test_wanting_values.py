"""What a model writes for want of a value: the one that the row has already, or a unit of its own."""

from datetime import date

import pytest
from nursery import Stubborn

from easy_fnc import Agent


def list_hires() -> list[dict]:
    return [
        {"id": 1, "name": "Ida", "back": "2027-03-09", "owed": 18, "kites": 4, "late_hours": 7, "paused": True},
        {"id": 2, "name": "Jon", "back": "2027-03-12", "owed": 30, "kites": 2, "late_hours": 0, "paused": False},
    ]


def set_return(hire_id: int, until: date) -> None: ...


def set_kites(hire_id: int, kites: int) -> None: ...


def record_payment(hire_id: int, amount: int) -> None: ...


def send_text(hire_id: int, text: str) -> None: ...


def pause_hire(hire_id: int) -> None: ...


def ask(request, *replies, wants=()):
    tools = [list_hires, set_return, set_kites, record_payment, send_text, pause_hire]
    return Agent(tools, Stubborn(["hires = list_hires()", *replies], wants, ""), approve=lambda call: False).ask(
        request
    )


@pytest.mark.parametrize(
    ("request_", "program", "is_doubted"),
    [
        ("extend ida", 'set_return(1, "2027-03-09")', True),
        ("extend ida to match the other", 'set_return(1, "2027-03-12")', False),
        ("ida wants more kites", "set_kites(1, 4)", True),
        ("ida wants 3 more kites", "set_kites(1, 4 + 3)", False),
        ("ida paid up", "record_payment(1, 18)", False),
        ("remind ida", 'send_text(1, "You owe 18 days.")', True),
        ("remind ida", 'send_text(1, "You owe 18, and are 7 hours late.")', False),
        ("give ida 18 days", 'send_text(1, "You have 18 days.")', False),
    ],
)
def test_it_is_in_doubt(request_, program, is_doubted):
    doubts = ask(request_, program, wants=[program.partition("(")[0]]).doubts
    assert any("did not give" in doubt for doubt in doubts) == is_doubted


@pytest.mark.parametrize(("answer", "stands"), [("Ida, paused: yes", True), ("I paused the hire.", False)])
def test_a_field_in_an_answer_is_no_claim_of_a_change(answer, stands):
    assert (ask("how is ida's hire?", answer).answer == answer) == stands


@pytest.mark.parametrize(
    ("request_", "program", "is_doubted"),
    [
        ("pause the two that owe anything", 'for x in hires:\n    pause_hire(x["id"])', False),
        ("pause the two that owe the most", "pause_hire(1)", True),
        ("ida wants five kites", "set_kites(1, 5)", False),
        ("tell ida to come at three", 'send_text(1, "Come at 15:00.")', False),
        ("tell ida to bring three kites", 'send_text(1, "Bring three kites.")', False),
    ],
)
def test_a_number_in_words_must_be_used(request_, program, is_doubted):
    wants = [tool for tool in ("pause_hire", "set_kites", "send_text") if tool in program]
    assert (
        any(
            "two" in doubt or "three" in doubt or "five" in doubt
            for doubt in ask(request_, program, wants=wants).doubts
        )
        == is_doubted
    )


def list_letters() -> list[dict]:
    return [
        {"uid": 4, "subject": "Kites", "sender": "ida@x.example"},
        {"uid": 5, "subject": "Rent", "sender": "jon@x.example"},
    ]


def forward(uid: int, to: str) -> None: ...


@pytest.mark.parametrize(
    ("request_", "is_doubted"), [("pass on the kites one", True), ("kites one to ida@x.example", False)]
)
def test_a_row_is_not_sent_to_its_own_address_unasked(request_, is_doubted):
    model = Stubborn(["letters = list_letters()", 'forward(4, "ida@x.example")'], ["forward"], "")
    turn = Agent([list_letters, forward], model, approve=lambda call: False).ask(request_)
    assert (bool(turn.doubts), bool(turn.changes)) == (is_doubted, not is_doubted)
