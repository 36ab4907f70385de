"""A figure that is meant as a difference, and is written as the new total."""

import pytest

from bench.recording import STARTER
from easy_fnc import Agent, Completion


def list_jars() -> list[dict]:
    return [{"id": 1, "name": "Plum", "count": 12}, {"id": 2, "name": "Fig", "count": 7}]


def set_count(jar_id: int, count: int) -> None: ...


class Totalling:
    """It writes 3 as the count, and says of it what it is told to."""

    info = STARTER

    def __init__(self, start, program, reckoning, verb):
        self.replies = {
            "Kind:": " action",
            "\nTo": " set a count",
            ", call": " set_count",
            "```python\n": start.split()[0],
            f"```python\n{start}": program,
            "The new count is": reckoning,
            "The count should be": verb,
        }

    def generate(self, prompt, on_text=None):
        is_going_on = prompt.prefill.endswith("set_count\nTo")
        text = next((reply for end, reply in self.replies.items() if prompt.prefill.endswith(end)), "\n")
        return Completion(text, first_tokens={"\n" if is_going_on else text: 0.0})


ONE = ("set_count", "(jar_id=1, count=3)\n")
EACH = ("for x in", ' jars:\n    set_count(jar_id=x["id"], count=3)\n')


@pytest.mark.parametrize(
    ("written", "reckoning", "verb", "counts", "is_asked"),
    [
        (ONE, " x - 3", " reduced", [9], True),
        (EACH, " x + 3", " increased", [15, 10], True),
        (ONE, " x + 3", " set", [3], False),
        (ONE, " 3", " increased", [3], False),
        (ONE, " x + 30", " increased", [3], False),
    ],
)
def test_it_is_reckoned_from_the_row_and_confirmed_if_both_questions_agree(written, reckoning, verb, counts, is_asked):
    asked = []
    agent = Agent([list_jars, set_count], Totalling(*written, reckoning, verb), approve=lambda c: not asked.append(c))
    turn = agent.ask("3 for plum" if written is ONE else "3 for all")
    assert ([step.params["count"] for step in turn.changes], bool(asked)) == (counts, is_asked)
