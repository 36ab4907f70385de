import asyncio
import contextlib
import ipaddress
import json
import sqlite3
from collections import Counter, namedtuple
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from enum import Enum
from pathlib import Path
from uuid import UUID
from zoneinfo import ZoneInfo

import httpx
import numpy
import pytest
from pydantic import BaseModel
from support import DATA

from easy_fnc import Agent, EasyFncError, ScriptedBackend, StateError, Toolbox, parse_reply, run_plan
from easy_fnc.json_data.exact import read_exact, write_exact

Point = namedtuple("Point", "x y")


class Colour(Enum):
    RED = 1


class Bill(BaseModel):
    total: Decimal
    colour: Colour


class Document:
    def __init__(self, number):
        self._number = number


def computed(source, value):
    def get_it():
        return value

    box = Toolbox([get_it])
    run = run_plan(parse_reply(f"v = get_it()\nout = {source}", box).calls, box)
    return run.outputs["out"] if run.ok else "refused"


EVENING = datetime(2025, 3, 1, 19)


@pytest.mark.parametrize(
    ("source", "value", "expected"),
    [
        ("v > '2025-03-01 18:00'", EVENING, True),
        ("v > '2025-03-01 18:00'", datetime(2025, 3, 1, 9), False),
        ("'2025-03-01T19:00' == v", EVENING, True),
        ("v < '2025-03-01T19:30:00+01:00'", EVENING.replace(tzinfo=timezone.utc), False),
        ("v >= '2025-03'", EVENING, True),
        ("v <= '2025-03-01'", EVENING, "refused"),
        ("v == '2025-03-01'", date(2025, 3, 1), True),
        ("v < 'April 2025'", date(2025, 3, 1), "refused"),
        ("v == '09:30'", time(9, 30), True),
        ("v > '9'", Decimal(10), True),
        ("v > 'nine'", Decimal(10), "refused"),
        ("(sum(v), v[0] - 5, v[0] * 2, v[0] - v[1], v[0] + v[1])", ["15", "9"], (24, 10, 30, 6, "159")),
        ("(max(v), sorted(v), v[0] > v[1], v[0] > 20, v[1] == 9)", ["15", "9"], ("15", ["9", "15"], True, False, True)),
        ("sorted(v, reverse=True)", ["9", "100", "15"], ["100", "15", "9"]),
        ("(v[0] == 7, max(v))", ["007", "9", "10"], (False, "9")),
        ("(max(v), sum(v), v[0] > 10, v[1] + 3)", ["£12.50", "£9", "£1,000"], ("£1,000", 1021.5, True, 12)),
        ("(sorted(v), sum(v))", ["10 days", "1 day", "9 days"], (["1 day", "9 days", "10 days"], 20)),
        ("sum(v)", ["5 kg", "300 g"], "refused"),
        ("sorted(v)", ["3 pears", "12 eggs"], ["12 eggs", "3 pears"]),
        ("max(v)", ["$5", "£30"], "refused"),
        ("v > 10", "300 g", "refused"),
        ("(v[0] == 12, max(v))", ["12B", "9A"], (False, "9A")),
        ("(sorted(v), v[0] < '10:00')", ["9:30", "1pm", "12:15 AM"], (["12:15 AM", "9:30", "1pm"], True)),
        ("max(v)", ["12/03/2037", "02/04/2037", "28/02/2037"], "02/04/2037"),
        ("max(v)", ["12/03/2037", "02/04/2037"], "refused"),
        ("(v < '2037-03-10', v > date(2037, 1, 1))", "28/02/2037", (True, True)),
        ("v < '2037-03-10'", "02/04/2037", "refused"),
        ("(min(v), v[0] > v[1])", ["2 April 2037", "9 Mar 2037"], ("9 Mar 2037", True)),
        ("([x for x in v if x], not v[0], v[0] == False, all(v))", ["False", "no"], (["no"], True, True, False)),
        (
            "[id_in(x) for x in v]",
            ["Added #12 in flat 3", "Made T-7 for 2", "Order 5 made", "a9"],
            [12, "T-7", 5, "a9"],
        ),
        ("id_in(v)", "Booked 12 into room 3", "refused"),
        ("v == '10.0.0.1'", ipaddress.ip_address("10.0.0.1"), True),
        ("'10.0.0.1' in v", {ipaddress.ip_address("10.0.0.1")}, True),
        ("sum(v) + v[0] + len(v)", numpy.array([3, 4]), 12),
        ("v * 2", numpy.array([3, 4]), "refused"),
        ("v + 1", numpy.int64(3), 4),
        ("f'{v}'", b"ab", "refused"),
    ],
)
def test_a_result_is_read_as_it_was_shown(source, value, expected):
    assert computed(source, value) == expected


@pytest.mark.parametrize(
    "value",
    [
        {1: (2.0, 10**30, float("inf")), "1": frozenset({b"\xff"}), (1, 2): Counter("aab")},
        [datetime(2026, 10, 25, 2, 30, fold=1, tzinfo=ZoneInfo("Europe/Rome")), timedelta(1, 2), time(3), range(2)],
        [Point(1, Decimal("2.50")), Bill(total=Decimal("1.10"), colour=Colour.RED), Path("a/b"), UUID(int=7)],
    ],
)
def test_a_value_comes_back_as_it_was(value):
    assert repr(read_exact(json.loads(json.dumps(write_exact(value), allow_nan=False)))) == repr(value)


def restored(tools, program):
    first, second = (Agent(tools, ScriptedBackend(replies), approve="pause") for replies in ([program], ["Done."]))
    first.ask("Go")
    second.restore(json.loads(json.dumps(first.state())))
    return second


def delete_row(name: str) -> None: ...


def test_a_plan_that_needs_an_object_is_not_restored():
    def get_document() -> Document:
        return Document(1)

    def publish(document) -> None: ...

    with pytest.raises(StateError, match="a Document object cannot be kept"):
        restored([get_document, delete_row, publish], "d = get_document()\ndelete_row('a')\npublish(d)")


def test_the_fields_of_such_an_object_can_still_be_read():
    def get_row():
        with contextlib.closing(sqlite3.connect(":memory:")) as database:
            database.row_factory = sqlite3.Row
            return database.execute("select 'ann' as name").fetchone()

    assert restored([get_row, delete_row], "r = get_row()\ndelete_row(r['name'])").resume(True).changes


def test_a_state_of_version_2_opens():
    paid = []

    def get_order() -> dict: ...

    def refund(amount: Decimal) -> None:
        paid.append(amount)

    agent = Agent([get_order, delete_row, refund], ScriptedBackend(["Done."]), approve="pause")
    agent.restore(json.loads((DATA / "state-2.json").read_bytes()))
    agent.resume(True)
    assert paid == [Decimal(15)]


@pytest.mark.parametrize(
    ("first", "second", "times"),
    [
        (Decimal("20.0"), Decimal(20), 1),
        (Decimal(20), Decimal(2), 2),
        ({1, 2}, {2, 1}, 1),
        ({1: "a"}, {"1": "a"}, 2),
        (Document(1), Document(1), 1),
        (Document(1), Document(2), 2),
        (object(), object(), 2),
    ],
)
def test_an_effect_is_the_same_only_for_equal_values(first, second, times):
    sent = []

    def get_one(at: int):
        return (first, second)[at]

    def send(value) -> None:
        sent.append(value)

    backend = ScriptedBackend(["send(get_one(0))", "send(get_one(1))", "Sent."])
    Agent([get_one, send], backend, approve=lambda _: True).ask("Send both")
    assert len(sent) == times


@pytest.mark.parametrize(
    ("error", "status"),
    [
        (TimeoutError(), "unknown"),
        (httpx.ReadTimeout("late"), "unknown"),
        (ConnectionResetError(), "unknown"),
        (httpx.ConnectTimeout("never sent"), "failed"),
        (asyncio.CancelledError(), "failed"),
    ],
)
@pytest.mark.parametrize("is_async", [False, True])
def test_a_functions_own_error(error, status, is_async):
    async def charge(amount: int) -> None:
        raise error

    agent = Agent([charge], ScriptedBackend(["charge(5)", "Sorry."]))
    turn = asyncio.run(agent.ask_async("Charge 5")) if is_async else agent.ask("Charge 5")
    assert [step.status for step in turn.steps] == [status]


def test_a_receipt_shows_the_arguments_as_they_were():
    def send_all(names: list) -> None:
        names.clear()

    turn = Agent([send_all], ScriptedBackend(["send_all(['ann'])", "Sent."])).ask("Send to ann")
    assert turn.receipt == 'Changed: send_all(names=["ann"])'


def test_an_answer_is_used_once():
    class Failing:
        is_down = True

        def turn_resumed(self, turn):
            if self.is_down:
                raise EasyFncError("The disk is full.")

    listener = Failing()
    agent = Agent([delete_row], ScriptedBackend(["delete_row('a')"]), approve="pause", listener=listener)
    agent.ask("Delete a")
    with pytest.raises(EasyFncError):
        agent.resume(True)
    listener.is_down = False
    assert [step.status for step in agent.resume(False).steps] == ["refused"]


@pytest.mark.parametrize(("record", "paid"), [({"code": "N4", "seats": 2}, ["N4"]), ({"id": "N4"}, [])])
def test_of_a_record_given_for_a_text_only_the_field_of_that_name_is_taken(record, paid):
    seen = []

    def book():
        return record

    def pay(code: str) -> None:
        seen.append(code)

    Agent([book, pay], ScriptedBackend(["new = book()\npay(code=new)", "Ok."]), approve=lambda _: True).ask("go")
    assert seen == paid
