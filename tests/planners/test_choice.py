"""The choice of functions, where the model's name for one is not quite its own."""

from types import SimpleNamespace
from typing import Literal

import pytest

from bench.recording import STARTER
from easy_fnc import Agent, Completion, Turn
from easy_fnc.planners.guided.oracle import Oracle


def test_a_name_in_small_letters_counts_for_the_one_with_capitals():
    reply = Completion(" boat", first_tokens={" boat": -0.7, " Boat": -1.6, " none": -1.2})
    model = SimpleNamespace(generate=lambda **prompt: reply)
    chances = Oracle(model, []).chances("call", [" BoatHorn", " none"])
    assert {name: round(chance, 1) for name, chance in chances.items()} == {" BoatHorn": 0.7, " none": 0.3}


def pantry_put(item: str) -> None:
    """Add an item to the shopping list."""


class Misnaming:
    info = STARTER

    def __init__(self, aim):
        self.next_token = {"Kind:": " action", ", call": " shopping", "python\n": "pantry_put"}
        self.goes_on = {"\nTo": aim, "\npantry_put": '(item="tea")\n'}

    def generate(self, prompt, on_text=None):
        replies = self.next_token if prompt.max_tokens == 1 else self.goes_on
        text = next((reply for end, reply in replies.items() if prompt.prefill.endswith(end)), "\n")
        return Completion(text, first_tokens={text: 0.0})


def test_an_aim_that_a_function_spells_out_is_not_refused():
    turn = Agent([pantry_put], Misnaming(" add an item to a shopping list")).ask("we need tea")
    assert [(step.name, step.params) for step in turn.changes] == [("pantry_put", {"item": "tea"})]


def list_notes(tray: Literal["open", "archive"] = "open") -> list[dict]:
    """The notes in a tray."""
    return []


def pantry_move(item: str, tray: Literal["open", "archive"]) -> None:
    """Put a note in a tray."""


def test_a_verb_that_is_a_choice_is_done_by_setting_it_and_not_by_listing_it():
    model = Misnaming(" archive it")
    model.next_token |= {"python\n": "pantry_move"}
    model.goes_on |= {"\npantry_move": '(item="tea", tray="archive")\n'}
    turn = Agent([list_notes, pantry_move], model).ask("archive tea")
    assert [(step.name, step.params) for step in turn.changes] == [("pantry_move", {"item": "tea", "tray": "archive"})]


def test_a_required_call_is_made_for_a_question_where_no_function_reads():
    model = Misnaming(" see the stock")
    model.next_token["Kind:"] = " question"
    turn = Agent([pantry_put], model, approve=lambda _: True).finish(Turn("is there tea?"), must_call=True)
    assert [step.name for step in turn.changes] == ["pantry_put"]


def post_to_cook(text: str) -> None:
    """Reach the kitchen."""


def test_telling_someone_is_done_by_the_function_that_takes_a_message():
    model = Misnaming(" tell the cook")
    model.next_token |= {", call": " pantry_put", "python\n": "post_to_cook"}
    model.goes_on |= {"\npost_to_cook": '(text="We are out of tea")\n'}
    turn = Agent([pantry_put, post_to_cook], model, approve=lambda _: True).ask("let the cook know we are out of tea")
    assert [step.name for step in turn.changes] == ["post_to_cook"]
    assert turn.doubts == ['You may have meant "pantry put" rather than "post to cook".']


def list_tins() -> list[dict]:
    """The tins."""
    return [{"name": "Assam", "grams": 80}, {"name": "Sencha", "grams": 20}]


class Wavering(Misnaming):
    def generate(self, prompt, on_text=None):
        if prompt.prefill == "Kind:":
            return Completion(" action", first_tokens={" action": -0.4, " question": -1.2})
        return super().generate(prompt, on_text)


def test_news_beside_a_question_that_is_only_said_back_does_not_pass_for_recorded():
    model = Wavering(" see the tins")
    model.next_token[", call"] = " list_tins"
    model.goes_on |= {"Answer:": " Assam has 80 grams. Sencha is empty."}
    turn = Agent([list_tins, pantry_put], model).ask("how much assam is there? sencha is empty")
    assert (turn.changes, turn.answer) == ([], "Assam has 80 grams. Sencha is empty.\nNothing was changed.")


def tin_report() -> str:
    """What is in the tins."""
    return "We still have 80 grams of Assam."


def test_a_text_on_which_its_code_would_fail_is_read_by_eye():
    model = Misnaming(" see the tins")
    model.next_token |= {"Kind:": " question", ", call": " tin_report"}
    model.goes_on |= {"\nprint": '([x["grams"] for x in the_tin_report])\n', "Answer:": " There are 80 grams."}
    turn = Agent([tin_report], model).ask("how much assam is there?")
    assert (turn.ok, turn.answer) == (True, "There are 80 grams.")


def update_tin(name: str, **fields) -> None:
    """Update a tin."""


def edit_tin(name: str, field: str, value: str) -> None:
    """Edit a tin."""


@pytest.mark.parametrize(
    ("function", "arguments", "params"),
    [
        (update_tin, '(name="Assam", grams=5)', {"name": "Assam", "grams": 5}),
        (edit_tin, '(name="Assam", field="grams", value="5")', {"name": "Assam", "field": "grams", "value": "5"}),
    ],
)
def test_a_function_that_sets_any_field_is_offered_for_an_aim_that_none_has(function, arguments, params):
    model, approvals = Misnaming(" weigh a tin"), []
    model.next_token |= {", call": " none", "python\n": function.__name__}
    model.goes_on |= {f"\n{function.__name__}": f"{arguments}\n"}
    turn = Agent([list_tins, function], model, approve=lambda each: not approvals.append(each)).ask("assam weighs 5")
    assert [step.params for step in turn.changes] == [params]
    assert [doubt[:41] for each in approvals for doubt in each.doubts] == ["No function is plainly there to weigh a t"]
    assert ("**fields" in str(turn.model_calls[0].prompt.messages)) == (function is update_tin)


def price_tin(name, price):
    """Price a tin."""
    return "priced"


@pytest.mark.parametrize(("request_", "price"), [("price assam at 3.1", 3.1), ("price assam at 3.10", "3.10")])
def test_an_amount_for_a_parameter_without_a_type_is_a_number_unless_it_was_typed_so(request_, price):
    model = Misnaming(" price a tin")
    model.next_token |= {", call": " price_tin", "python\n": "price_tin"}
    model.goes_on |= {"\nprice_tin": '(name="assam", price="3.10")\n', "price=3.1": ")\n"}
    turn = Agent([price_tin], model, approve=lambda _: True).ask(request_)
    assert [step.params["price"] for step in turn.changes] == [price]
