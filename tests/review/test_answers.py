import pytest
from nursery import MONDAY, Nursery, Stubborn

from easy_fnc import Agent

LOOK = "list_plants()"


@pytest.mark.parametrize("claim", ["I have retired the fern.", "Done!", "The fern is gone from the catalogue."])
def test_a_change_that_did_not_happen_is_not_claimed(claim):
    turn = Nursery().agent(claim, wants=["retire"]).ask("retire the fern")
    assert claim not in turn.answer
    assert "Nothing was changed." in turn.answer


def test_with_nothing_read_a_passive_claim_cannot_tell_of_a_row():
    assert "booked" not in Nursery().agent("The delivery has been booked.").ask("van comes friday").answer


@pytest.mark.parametrize(
    ("answer", "stands"),
    [
        ("Thanks. I'll retire the plants now.", False),
        ("Name a plant, and I'll retire it.", True),
        ("I will retire it, but which one?", True),
        ("I'll be here.", True),
    ],
)
def test_a_change_that_will_not_happen_is_not_announced(answer, stands):
    assert (Nursery().agent(answer).ask("that is all for today").answer == answer) == stands


def test_a_false_claim_goes_back_once_and_may_be_made_good():
    shop = Nursery()
    shop.agent(LOOK, "I retired it.", "retire(31)", "I retired it.", wants=["retire"]).ask("retire the fern")
    assert shop.made == [("retire", 31)]


def test_for_a_figure_from_nowhere_code_says_what_was_found():
    answer = Nursery().agent(LOOK, "The fern costs 47.25.").ask("what does the fern cost?").answer
    assert ("47.25" in answer, "price: 8" in answer) == (False, True)


@pytest.mark.parametrize("answer", ["The fern costs 8.00.", "You have 2 plants, worth 13.50.", "I did not retire it."])
def test_what_the_data_bears_out_stands(answer):
    assert Nursery().agent(LOOK, answer).ask("tell me about the plants").answer == answer


@pytest.mark.parametrize(("answer", "stands"), [("We retired the fern.", True), ("We have retired the fern.", False)])
def test_what_the_user_did_earlier_is_no_claim(answer, stands):
    assert (Nursery().agent(LOOK, answer).ask("which did we retire?").answer == answer) == stands


def test_general_knowledge_needs_no_origin():
    assert Nursery().agent("It ended in 1945.").ask("When did the war end?").answer == "It ended in 1945."


def test_a_weekday_must_fit_its_date():
    assert "Friday" not in Nursery().agent(LOOK, "It is Friday, December 9th.").ask("plants due on 9 december?").answer


@pytest.mark.parametrize(("weekday", "stands"), [("Friday", False), ("Wednesday", True)])
def test_a_weekday_is_checked_where_only_the_results_hold_days(weekday, stands):
    def list_sowings() -> list[dict]:
        return [{"plant": "Fern", "due": "2026-12-09"}]

    model = Stubborn(["list_sowings()", f"It is due on {weekday}, December 9th."], (), "")
    assert (weekday in Agent([list_sowings], model, now=MONDAY).ask("when is the fern due?").answer) == stands


def test_what_is_withdrawn_is_never_streamed():
    agent = Nursery().agent(LOOK, "Let me see.\nThe fern costs 47.25.\n", "The fern costs 8.")
    events = list(agent.stream("what does the fern cost?"))
    streamed = "".join(event.text for event in events if event.kind == "text")
    assert ("47.25" in streamed, streamed.endswith("The fern costs 8.")) == (False, True)


@pytest.mark.parametrize(
    ("answer", "stands"),
    [
        ("The Fern costs $5.50.", False),
        ("Ivy is $8, and Fern is $5.5.", False),
        ("Ivy is $5.5, while Fern is $8.", True),
        ("Ivy is less than $8.", True),
        ("Fern is 1 of 2 plants.", True),
    ],
)
def test_a_row_does_not_get_the_figure_of_another(answer, stands):
    assert (Nursery().agent(LOOK, answer).ask("what do they cost?").answer == answer) == stands


@pytest.mark.parametrize("program", ['get_sky("Oslo")', 'sky = get_sky("Oslo")\nprint(sky)'])
def test_findings_say_what_a_record_is_about(program):
    def get_sky(location: str) -> dict:
        return {"celsius": 4}

    answer = Agent([get_sky], Stubborn([program, "It is 47.25 degrees."], (), "")).ask("how is the sky in Oslo?").answer
    assert ("47.25" in answer, "Oslo" in answer) == (False, True)
