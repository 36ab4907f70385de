"""`Agent.plan` under the guided planner, with a model that writes the same program whatever it is told."""

import pytest

from bench.recording import STARTER
from easy_fnc import Agent, Completion, Toolbox

NUMBER = {"type": "integer"}
BOX = Toolbox.from_schemas(
    [
        {
            "name": "loans.get_interest",
            "description": "The interest on a loan.",
            "parameters": {"properties": {"amount": NUMBER, "years": NUMBER, "fee": NUMBER}, "required": ["amount"]},
        }
    ]
)
FIRST = "loans.get_interest"


class Stubborn:
    info = STARTER

    def __init__(self, rest):
        self.next_token = {"Kind:": " question", ", call": " loans", "python\n": "loans"}
        self.goes_on = {"\nTo": " get the interest", f"\n{FIRST}": rest}

    def generate(self, prompt, on_text=None):
        replies = self.next_token if prompt.max_tokens == 1 else self.goes_on
        text = next((reply for end, reply in replies.items() if prompt.prefill.endswith(end)), "\n")
        return Completion(text, first_tokens={text: 0.0})


def planned(request, rest):
    return Agent(BOX, Stubborn(rest)).plan(request)


def test_an_argument_that_stays_missing_is_asked_for():
    reply = planned("the interest for 4 years", "(years=4)\n")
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
