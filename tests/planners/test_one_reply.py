"""What larger models do wrong when they plan in one reply."""

import json
from dataclasses import replace

import pytest
from nursery import Stubborn
from support import call

from easy_fnc import Agent, BackendError, PlanError
from easy_fnc.planners.streaming import stopping_circles


def list_vans() -> list[dict]:
    return [{"van_id": "v7", "name": "Blue"}]


def book_van(van_id: str) -> None: ...


def plan(*calls):
    return json.dumps({"thoughts": "The user should be told.", "calls": calls})


GUESS = plan(call("list_vans", "vans"), call("book_van", van_id="$blue_id$"))


def agent(*replies, wants=("book_van",)):
    return Agent([list_vans, book_van], Stubborn(replies, wants, ""), planner="one-reply")


def test_the_reads_before_a_guess_run_so_that_the_model_sees_them():
    turn = agent(GUESS, 'book_van("v7")', "Booked.").ask("book Blue")
    assert [[step.name for step in run.steps] for run in turn.runs] == [["list_vans"], ["book_van"]]


def test_they_run_once_and_a_guess_that_stands_is_an_error():
    one = agent(GUESS)
    with pytest.raises(PlanError, match="blue_id"):
        one.ask("book Blue")
    assert [step.name for step in one.conversation.turns[0].steps] == ["list_vans"]


def test_the_answer_is_begun_for_a_model_that_goes_on_planning():
    one = agent("list_vans()", plan(), "Blue.", wants=())
    one.backend.info = replace(one.backend.info, logprobs=True)
    assert (one.ask("which vans?").answer, one.backend.prompts[-1].prefill) == ("Blue.", "Answer:")


@pytest.mark.parametrize("circle", ["\n", "I will look at the vans again.\n"])
def test_a_reply_that_runs_in_circles_is_stopped(circle):
    with pytest.raises(BackendError, match="repeating itself"):
        agent("Well then. " + circle * 700).ask("which vans?")


def test_a_long_reply_that_moves_on_is_not():
    heard, lines = [], [f'book_van(van_id="v{number}")\n' for number in range(300)]
    watch = stopping_circles("model", heard.append)
    for line in lines:
        watch(line)
    assert heard == lines


def test_a_reply_that_talks_its_way_through_calls_is_stopped_and_none_of_it_runs():
    talk = "".join(f'Step {step}:\n```\nbook_van("v{step}")\n```\n' for step in range(9))
    turn = agent(talk, "list_vans()", "Blue.", wants=()).ask("which vans?")
    ((written, _),) = turn.why["rejected"]
    assert ("Step 2" in written, "Step 3" in written, turn.changes) == (True, False, [])
