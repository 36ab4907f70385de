"""A program that the model nearly wrote otherwise. The model is a script of tokens and their rivals."""

import math
import re

import pytest

from easy_fnc import Agent, Completion, ModelInfo
from easy_fnc.backends.base import Continuation


def list_boats() -> list[dict]:
    return [{"boat_id": "b1", "name": "Wren", "feet": 20}, {"boat_id": "b2", "name": "Tern", "feet": 31}]


def haul_out(boat_id: str, crew: list[str] | None = None, crane: bool = False, note: str = "") -> None:
    """Haul a boat out."""
    HAULED.append(boat_id)


HAULED = []
_CHOICE = {"Kind:": " action", "\nTo": " haul a boat", ", call": " haul_out", "```python\n": "for"}


class Wavering:
    """Writes `program`, in which «one|other» is a token and its rival."""

    info = ModelInfo("wavering", billions=3, schemas=True, logprobs=True)

    def __init__(self, program, odds=0.9):
        self.program, self.odds = program, odds

    def generate(self, prompt, on_text=None):
        start = prompt.prefill.partition("```python\n")[2]
        if not start:
            token = next((token for end, token in _CHOICE.items() if prompt.prefill.endswith(end)), "```")
            return Completion(token, first_tokens={token: 0.0})
        before, one, other, after = re.split("[«|»]", self.program)
        if start == before + other:
            return Completion(after)
        completion, continuation = Completion(), Continuation("", on_text)
        for token, rival in [(before.removeprefix(start), ""), (one, other), (after, ""), ("\nThat is all I do.", "")]:
            ranked = [{"token": token, "logprob": 0.0}, {"token": rival, "logprob": math.log(self.odds)}]
            continuation.weigh(completion, [{"token": token, "logprob": 0.0, "top_logprobs": ranked}])
            completion.text += token
            continuation.hear(completion.text, completion.forks)
        return completion


def ask(test, arguments="", **options):
    program = f'for x in boats:\n    if x["feet"] {test}:\n        haul_out(boat_id=x["boat_id"]{arguments})\n'
    HAULED.clear()
    agent = Agent([list_boats, haul_out], Wavering(program, **options))
    return agent, agent.ask("ann and bo haul out the boats over 25 feet")


def test_the_user_is_told_what_was_nearly_done_and_yes_goes_on():
    agent, turn = ask("«>|<» 25")
    assert turn.doubts == ["I am unsure of haul out (boat: Tern): I nearly chose haul out (boat: Wren)."]
    assert (turn.asked, HAULED) == (True, [])
    agent.ask("yes")
    assert HAULED == ["b2"]


def test_a_change_that_was_nearly_left_out_is_in_doubt():
    assert ask("«>|==» 25")[1].doubts == ["I am unsure of haul out (boat: Tern): I nearly left it out."]


@pytest.mark.parametrize(
    ("test", "arguments", "odds"),
    [
        ("«>|<» 25", "", 0.2),  # it was sure enough
        ("> «25|24 + 1»", "", 0.9),  # the same rows
        ("«>|!=» 25", "", 0.9),  # those and more
        ("«>|)» 25", "", 0.9),  # the rival is no program
        ("> 25", ', note="«Over|Above» 25 feet"', 0.9),
        ("> 25", ', crew=[«"ann", "bo"|"bo", "ann"»]', 0.9),
        ("> 25", ', crew=[«"ann"|"Ann"», "bo"]', 0.9),
        ("> 25", ', crew=[«"ann"|"zed"», "bo"]', 0.9),  # the rival's value has no origin
        ("> 25", "«, crane=False|\t,»", 0.9),
    ],
)
def test_a_rival_that_says_nothing_against_the_change_raises_no_doubt(test, arguments, odds):
    assert (ask(test, arguments, odds=odds)[1].doubts, HAULED) == ([], ["b2"])


def test_the_rival_is_taken_where_the_review_doubts_only_the_first():
    assert (ask("> «10|25»")[1].doubts, HAULED) == ([], ["b2"])
