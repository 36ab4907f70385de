import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import DATA

from easy_fnc import Call, LimitError, Limits, ParseError, Toolbox, parse_reply, tool
from easy_fnc.parsing import read_plan, write_plan


def get_weather(location: str, unit: str = "celsius"): ...
def get_random_city(): ...
def add(a: int, b: int): ...
def send_note(to: str, text: str): ...
def create_product(product_name: str, size: str, price: int): ...
def search(query: str, tags: list[str] = (), filters: dict | None = None): ...
@tool(name="time.now")
def now(zone: str): ...


BOX = Toolbox([get_weather, get_random_city, add, send_note, create_product, search, now])
CASES = [json.loads(line) for line in (DATA / "replies.jsonl").read_bytes().splitlines()]
quick = settings(max_examples=100, derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_reply(case):
    if case["expect"] == "error":
        with pytest.raises(ParseError):
            parse_reply(case["reply"], BOX)
        return
    reply = parse_reply(case["reply"], BOX)
    assert reply.calls == [Call.from_dict(entry) for entry in case["calls"] or []]
    assert reply.calls or reply.text


scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text()
values = st.recursive(scalars, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=4)
outputs = st.none() | st.from_regex(r"[a-z]{1,5}", fullmatch=True)
calls = st.builds(Call, st.sampled_from(BOX.names), st.dictionaries(st.text(min_size=1), values, max_size=3), outputs)
plans = st.lists(calls, min_size=1, max_size=3)


@quick
@given(plans)
def test_a_plan_survives_being_written_and_parsed(plan):
    assert parse_reply(write_plan(plan), BOX).calls == plan
    assert read_plan(write_plan(plan), "plan", Limits()) == plan


@settings(quick, max_examples=25)
@given(plans)
def test_no_strict_prefix_yields_calls(plan):
    text = write_plan(plan).strip()
    for end in range(len(text)):
        with suppress(ParseError):
            assert not parse_reply(text[:end], BOX).calls


pieces = st.sampled_from([case["reply"] for case in CASES]).flatmap(
    lambda text: st.slices(len(text)).map(text.__getitem__)
)


@settings(quick, max_examples=300)
@given(st.lists(pieces | st.text(), max_size=4).map("".join))
def test_any_text_yields_calls_an_answer_or_a_parse_error(text):
    with suppress(ParseError):
        reply = parse_reply(text, BOX)
        assert isinstance(reply.text, str)
        assert all(isinstance(call.name, str) and isinstance(call.params, dict) for call in reply.calls)


def test_limits_name_their_variable():
    with pytest.raises((ParseError, LimitError), match="EASY_FNC_MAX_REPLY_BYTES"):
        parse_reply("a" * (2 << 20), BOX)
    with pytest.raises(ParseError, match="EASY_FNC_MAX_DEPTH"):
        parse_reply('[{"name": "add", "params": {"a": ' + "[" * 100 + "]" * 100 + "}}]", BOX)
