"""`Agent.plan` under the guided planner, with a model that writes the same program whatever it is told."""

import pytest

from bench.recording import STARTER
from easy_fnc import Agent, Completion, Toolbox
from easy_fnc.plan.entries import calls_in

NUMBER = {"type": "integer"}
LOAN = {"amount": NUMBER, "years": NUMBER, "fee": NUMBER, "bank": {"type": "string"}}
BOX = Toolbox.from_schemas(
    [
        {
            "name": "loans.get_interest",
            "description": "The interest on a loan.",
            "parameters": {"properties": LOAN, "required": ["amount"]},
        },
        {"name": "loans.rainfall", "description": "Rain at a place.", "parameters": {"properties": {"amount": NUMBER}}},
    ]
)
FIRST = "loans.get_interest"


class Stubborn:
    info = STARTER

    def __init__(self, rest):
        self.next_token = {"Kind:": " question", ", call": " get_interest", "python\n": "loans"}
        self.goes_on = {"\nTo": " get the interest", f"\n{FIRST}": rest}

    def generate(self, prompt, on_text=None):
        replies = self.next_token if prompt.max_tokens == 1 else self.goes_on
        text = next((reply for end, reply in replies.items() if prompt.prefill.endswith(end)), "\n")
        return Completion(text, first_tokens={text: 0.0})


def planned(request, rest):
    return Agent(BOX, Stubborn(rest)).plan(request)


@pytest.mark.parametrize("rest", ["(years=4)\n", '(amount="x", years=4)\n'])
def test_an_argument_that_stays_missing_is_asked_for(rest):
    reply = planned("the interest for 4 years", rest)
    assert not reply.calls and "amount" in reply.text and reply.text.endswith("?")


@pytest.mark.parametrize(
    ("said", "params"),
    [
        ("interest on a loan of 900", {"amount": 900}),
        ("interest on a loan of 900, fee 25", {"amount": 900, "fee": 25}),
        ("interest on a loan of 900 with the usual charge", {"amount": 900, "fee": 25}),
    ],
)
def test_an_optional_figure_goes_only_if_no_word_could_have_given_it(said, params):
    assert [call.params for call in planned(said, "(amount=900, fee=25)\n").calls] == [params]


def test_constants_are_put_into_the_calls():
    rest = f"(amount=900)\nsecond = 700\n{FIRST}(amount=second)\n"
    calls = planned("interest on 900 and on 700", rest).calls
    assert [(call.name, call.params) for call in calls] == [(FIRST, {"amount": 900}), (FIRST, {"amount": 700})]


def test_the_end_of_a_dotted_name_stands_for_it():
    calls = planned("interest on 900 and on 700", "(amount=900)\nget_interest(amount=700)\n").calls
    assert [call.name for call in calls] == [FIRST, FIRST]


def test_an_optional_text_from_nowhere_goes():
    assert planned("interest on a loan of 900", '(amount=900, bank="Acme")\n').calls[0].params == {"amount": 900}


def test_a_call_that_is_made_again_to_be_printed_goes():
    calls = planned("show interest on 900 please", f"(amount=900)\nprint('show', {FIRST}(amount=900))\n").calls
    assert [call.name for call in calls_in(calls)] == [FIRST]


def test_a_slip_in_a_call_by_a_dotted_name_is_mended():
    model = Stubborn("(amount=900, bank=Acme)\n")
    model.goes_on |= {'bank="': 'Acme")\n'}
    assert Agent(BOX, model).plan("interest on 900 at Acme").calls[0].params == {"amount": 900, "bank": "Acme"}


@pytest.mark.parametrize(("said", "count"), [("interest on 900", 1), ("interest and rainfall, for 900", 2)])
def test_a_further_read_needs_a_word_of_the_request(said, count):
    model = Stubborn("(amount=900)\nloans.rainfall(amount=900)\n")
    model.next_token = {f"call {FIRST}": "\nTo", "get rain, call": " rainfall", **model.next_token}
    model.goes_on = {f"call {FIRST}\nTo": " get rain", **model.goes_on}
    assert len(Agent(BOX, model).plan(said).calls) == count


def test_a_sum_that_is_only_printed_goes_whole():
    rest = f"(amount=900) + {FIRST}(amount=700) + {FIRST}(amount=500)\n"
    assert [call.name for call in planned("interest on 900, 700 and 500", rest).calls] == [FIRST] * 3


def test_a_sum_that_a_call_takes_stays():
    rest = f"(amount={FIRST}(amount=900) + {FIRST}(amount=700))\n"
    assert [call.name for call in planned("interest on that of 900 and 700", rest).calls] == [FIRST, FIRST, "", FIRST]


def test_none_for_an_optional_value_that_cannot_be_none_is_left_out():
    assert planned("interest on 900 as usual", "(amount=900, bank=None)\n").calls[0].params == {"amount": 900}
