"""A question that no function answers, put to a model that names one all the same."""

import pytest

from bench.recording import STARTER
from easy_fnc import Agent, Completion


def tide_height(port: str) -> float:
    """Metres of water at a port."""
    return 4.2


class Eager:
    info = STARTER

    def __init__(self, verdict):
        self.next_token = {"Kind:": " question", ", call": " tide_height", "to this request? It is": verdict}
        self.goes_on = {"\nTo": " get the fare", "= tide_height": '(port="Oban")', "Answer:": "It is 4.2."}

    def generate(self, prompt, on_text=None):
        replies = self.next_token if prompt.max_tokens == 1 else self.goes_on
        text = next((reply for end, reply in replies.items() if prompt.prefill.endswith(end)), "\n")
        return Completion(text, first_tokens={text: 0.0})


@pytest.mark.parametrize(("verdict", "called"), [(" irrelevant", []), (" relevant", ["tide_height"])])
def test_it_is_not_called_once_the_model_finds_it_irrelevant(verdict, called):
    turn = Agent([tide_height], Eager(verdict)).ask("what does the ferry to Oban cost?")
    assert [step.name for step in turn.steps] == called
    assert turn.answer.startswith("I can't do that") == (not called)


@pytest.mark.parametrize(
    ("request_", "verdict", "is_called"),
    [
        ("what does the ferry from the port of Oban cost?", " different", False),
        ("how deep is the water at the port of Oban?", " the same", True),
        ("what is the height at the port of Oban?", " different", True),  # it is asked for by name
    ],
)
def test_a_function_on_the_same_subject_must_give_what_is_asked_for(request_, verdict, is_called):
    model = Eager(" relevant")
    model.next_token[". These are"] = verdict
    turn = Agent([tide_height], model).ask(request_)
    assert bool(turn.steps) == is_called
    assert turn.answer.startswith("I can't do that") != is_called
