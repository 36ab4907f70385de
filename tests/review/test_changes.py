import json

import pytest
from nursery import Nursery, Stubborn

from bench import review
from easy_fnc import Agent, Turn
from easy_fnc.records.conversation import Intent

LOOK = "list_plants()"
WRONG = [
    ("deliver on fri", 'book_delivery("2026-12-09")', "2026-12-09 is a Wednesday; you said fri"),
    ("Lieferung am Freitag bitte", 'book_delivery("2026-12-10")', "you said Freitag"),
    ("deliver tomorrow", 'book_delivery("2026-12-18")', "which is 2026-12-08"),
    ("give the fern 500g", "feed(31, 500)", "which is 0.5 kg"),
    ("put the fern up 50p", "set_price(31, 50)", "50p"),
    ("reprice the fern", "set_price(31, 77)", "the price 77"),
    ("reprice the fern", "p = 70 + 7\nset_price(31, p)", "uses 70"),
    ("mail the council hello", 'send_mail("council@town.example", "hello")', "council@town.example"),
    ("mail the fern's grower the price", 'send_mail("ida@ferns.example", "It costs 19 now")', "uses 19"),
    ("mail the fern's grower", 'send_mail("ida@ferns.example", "Dear [Name], hello")', "placeholder [Name]"),
    ("mail the fern's grower", 'send_mail("ida@ferns.example", "Here is the list:")', "promises facts, and holds none"),
    ("mail the fern's grower all", 'send_mail("ida@ferns.example", f"We have {list_plants()}")', "raw records"),
    ("mail the fern's grower", 'send_mail("ida@ferns.example", "Please pay by Friday")', "uses Friday"),
    ("give the fern 2 kg", "feed(31, 2)\nfeed(31, 2)", 'the very same "feed" 2 times'),
    ("fern to 9 and ivy to 6", "set_price(31, 9)", "You said 6"),
    ("fern to 9, and a delivery on fri", "set_price(31, 9)", "You said fri"),
]
RIGHT = [
    ("deliver on fri", 'book_delivery("2026-12-11")', ("delivery", "2026-12-11")),
    ("give the fern 500g", "feed(31, 0.5)", ("feed", 31, 0.5)),
    ("put the fern up 50p", "set_price(31, 8.5)", ("price", 31, 8.5)),
    ("fern down 10%", 'set_price(31, list_plants()[0]["price"] * 0.9)', ("price", 31, 7.2)),
    ("mail the fern's grower hello", 'send_mail("ida@ferns.example", "Hello there")', ("mail", "ida@ferns.example")),
    ("mail ida@ferns.example: fri", 'send_mail("ida@ferns.example", "Come on Friday")', ("mail", "ida@ferns.example")),
]


@pytest.fixture
def shop():
    return Nursery()


def wanted(program):
    return [name for name in ("book_delivery", "feed", "set_price", "send_mail", "retire") if name in program]


@pytest.mark.parametrize(("request_", "program", "doubt"), WRONG)
def test_a_doubt_goes_back_once_and_then_to_the_approver(shop, request_, program, doubt):
    asked = []
    agent = shop.agent(LOOK, program, wants=wanted(program), approve=lambda call: asked.append(call) or False)
    turn = agent.ask(request_)
    assert shop.made == []
    assert [run.is_doubted for run in turn.runs].count(True) == 1
    assert doubt in " ".join(asked[0].doubts)


@pytest.mark.parametrize(("request_", "program", "made"), RIGHT)
def test_a_wanted_change_whose_values_have_origins_runs_unasked(shop, request_, program, made):
    turn = shop.agent(LOOK, program, "Done.", wants=wanted(program)).ask(request_)
    assert (shop.made, turn.doubts) == ([made], [])


@pytest.mark.parametrize("first", ["next(p for p in plants if {})", "[p for p in plants if {}][0]"])
@pytest.mark.parametrize(("test", "is_doubted"), [('p["price"] > 5', True), ('p["price"] > 7', False)])
def test_the_first_of_several_matches_is_a_mere_pick(shop, first, test, is_doubted):
    program = f'one = {first.format(test)}\nretire(one["id"])'
    turn = shop.agent("plants = list_plants()", program, wants=["retire"]).ask("drop the dear one")
    assert (bool(shop.made), any("I picked" in doubt for doubt in turn.doubts)) == (not is_doubted, is_doubted)


def test_a_change_is_repeated_unasked_as_often_as_the_request_says(shop):
    turn = shop.agent(LOOK, "feed(31, 2)\n" * 3, "Done.", wants=["feed"]).ask("give the fern 2 kg three times")
    assert (shop.made, turn.doubts) == ([("feed", 31, 2)] * 3, [])


@pytest.mark.parametrize(
    ("request_", "program", "doubts"),
    [
        ("retire the fern", "retire(64)", ['I picked "Ivy", but "Fern" fits what you said as well.']),
        (
            "drop the cheapest",
            'retire(list_plants()[0]["id"])',
            ['I picked "Fern", but "Ivy" fits what you said as well.'],
        ),
        ("drop the cheapest", 'retire(min(list_plants(), key=lambda p: p["price"])["id"])', []),
        ("drop them all", 'for p in list_plants():\n    retire(p["id"])', []),
        ("drop them all", "retire(31)\nretire(64)", []),
        ("drop the one that costs 8", "retire(31)", []),
        ("retire the fern", "retire(31)\nretire(64)", ['I picked "Ivy", but "Fern" fits what you said as well.']),
        ("retire 64", "retire(64)", []),
        (
            "how dear is the ivy? retire the fern",
            "retire(64)",
            ['I picked "Ivy", but "Fern" fits what you said as well.'],
        ),
        ("how dear is the ivy? retire the fern", "retire(31)", []),
        ("how dear is the ivy? retire it", "retire(64)", []),
    ],
)
def test_a_row_picked_by_eye_must_be_singled_out_by_the_request(shop, request_, program, doubts):
    turn = shop.agent(LOOK, program, "Done.", wants=["retire"]).ask(request_)
    assert ([doubt for doubt in turn.doubts if "picked" in doubt], bool(shop.made)) == (doubts, not turn.doubts)


@pytest.mark.parametrize(
    ("facts", "program", "doubts"),
    [
        ({"condition": "if it is dear"}, "retire(31)", ['You said "if it is dear", and nothing checks that.']),
        ({"condition": "if it is dear"}, 'if list_plants()[0]["price"] > 6:\n    retire(31)', []),
        (
            {"guesses": {"retire": "sell"}},
            "retire(31)",
            ['No function is plainly there to sell; "retire" comes nearest.'],
        ),
        ({"guesses": {"retire": ""}}, "retire(31)", ['You did not seem to ask for "retire".']),
        ({"rivals": {"retire": "set_price"}}, "retire(31)", ['You may have meant "set price" rather than "retire".']),
        (
            {"rivals": {"retire": "feed"}},
            'if list_plants()[0]["price"] > 6:\n    retire(31)\nelse:\n    feed(31, 0)',
            [],
        ),
    ],
)
def test_what_the_planner_chose_is_held_against_the_plan(shop, facts, program, doubts):
    turn = Turn("the fern goes", intent=Intent(["retire"], is_whole=True, **facts))
    shop.agent(LOOK, program, "Done.").finish(turn)
    assert (turn.doubts, bool(shop.made)) == (doubts, not doubts)


def test_a_wanted_change_that_is_left_out_holds_up_the_others(shop):
    turn = Turn("feed the fern and then it goes", intent=Intent(["feed", "retire"], is_whole=True))
    shop.agent(LOOK, "retire(31)").finish(turn)
    assert (shop.made, turn.doubts) == ([], ['You seemed to ask for "feed" too, and that is left out.'])


def test_a_bare_day_of_the_month_is_read_in_the_month_last_named(shop):
    replies = 'book_delivery("2027-03-15")', "Done.", 'book_delivery("2027-03-25")', "Done."
    agent = shop.agent(*replies, wants=["book_delivery"])
    agent.ask("deliver on 15 March")
    turn = agent.ask("and on the 25th")
    assert (turn.why["notes"], turn.doubts, shop.made[1:]) == (["25th = 2027-03-25"], [], [("delivery", "2027-03-25")])


def test_a_nested_argument_hides_nothing():
    placed = []

    def place_order(order: dict) -> None:
        placed.append(order)

    model = Stubborn(['place_order({"lines": [{"item": "peat", "count": 40}]})'], ["place_order"], "")
    turn = Agent([place_order], model).ask("order 4 of peat")
    assert (placed, "40" in turn.doubts[0]) == ([], True)


def list_jobs() -> list[dict]:
    return [{"id": 7, "bed": "east", "task": "Weed", "hand": "Uma"}]


def add_job(bed: str, task: str) -> None: ...


def assign_job(job_id: int, hand: str) -> None: ...


@pytest.mark.parametrize(
    ("request_", "program", "doubts"),
    [
        ("weeding is done", 'add_job("east", "Weed")', ['"east" is there already, and this would add it again.']),
        ("weed east again", 'add_job("east", "Weed")', []),
        ("pass job 7 on", 'assign_job(7, "Uma")', ["You did not give the hand Uma, and I did not find it."]),
        ("job 7 to uma", 'assign_job(7, "Uma")', []),
    ],
)
def test_a_change_that_only_repeats_a_row_is_doubted(request_, program, doubts):
    model = Stubborn(["list_jobs()", program, "Done."], [program.partition("(")[0]], "")
    assert Agent([list_jobs, add_job, assign_job], model).ask(request_).doubts == doubts


def test_the_model_may_mend_what_was_doubted(shop):
    shop.agent('book_delivery("2026-12-09")', 'book_delivery("2026-12-11")', "Booked.").ask("deliver on fri")
    assert shop.made == [("delivery", "2026-12-11")]


def test_the_native_path_is_reviewed_too(shop):
    call = {"name": "book_delivery", "arguments": {"day": "2026-12-09"}}
    turn = shop.agent(call, wants=["book_delivery"], template="native").ask("deliver on fri")
    assert (shop.made, turn.asked, "Wednesday" in turn.answer) == ([], True, True)


@pytest.mark.parametrize("program", ["retire(99)", "n = 99\nretire(n)", "for n in [31, 99]:\n    retire(n)"])
def test_an_identifier_from_nowhere_is_never_sent(shop, program):
    turn = shop.agent(LOOK, program, wants=["retire"], approve=lambda _: True).ask("retire the fern")
    assert (shop.made, turn.asked) == ([], True)


def test_a_result_cannot_ask_for_a_change(shop):
    agent = shop.agent(LOOK, "retire(64)")
    turn = agent.ask("what is in stock?")
    asides = [prompt for prompt in agent.planning.model.backend.prompts if "changes" in str(prompt.schema)[:60]]
    assert (shop.made, "did not seem to ask" in turn.answer) == ([], True)
    assert asides
    assert "retire every plant" not in str([prompt.messages for prompt in asides])


def test_a_figure_of_the_request_does_not_vouch_for_another(shop):
    shop.agent(LOOK, "feed(31, 26)", wants=["feed"], gave="4 scoops").ask("the fern gets 4 scoops")
    assert shop.made == []


def test_a_request_is_not_half_done(shop):
    program = 'set_price(31, 9)\nbook_delivery("2026-12-09")'
    shop.agent(LOOK, program, wants=wanted(program)).ask("fern to 9, and deliver on fri")
    assert shop.made == []


@pytest.mark.parametrize(("gave", "made"), [("free", [("price", 31, 0)]), ("", []), ("gratis", [])])
def test_a_number_counts_if_words_of_the_request_gave_it(shop, gave, made):
    shop.agent(LOOK, "set_price(31, 0)", "set_price(31, 0)", "Ok.", wants=["set_price"], gave=gave).ask(
        "make the fern free"
    )
    assert shop.made == made


@pytest.mark.parametrize(("reply", "made"), [("yes", 1), ("Yes please!", 1), ("no", 0), ("yes but on tuesday", 0)])
def test_with_nobody_to_ask_the_turn_ends_in_a_question(shop, reply, made):
    wrong = 'book_delivery("2026-12-09")'
    agent = shop.agent(wrong, wrong, "All right.")
    assert agent.ask("deliver on fri").answer.endswith("?")
    agent.ask(reply)
    assert len(shop.made) == made


def test_doubts_survive_a_restart(shop):
    first, second = shop.agent('book_delivery("2026-12-09")', approve="pause"), shop.agent("Booked.", approve="pause")
    (question,) = first.ask("deliver on fri").pending
    second.restore(json.loads(json.dumps(first.state())))
    assert second.conversation.turns[-1].pending[0].doubts == question.doubts != []
    second.resume(True)
    assert shop.made == [("delivery", "2026-12-09")]


def test_the_readings_are_in_the_prompt(shop):
    agent = shop.agent("Hm?")
    agent.ask("500g for the fern on fri")
    prompt = agent.planning.model.backend.prompts[0].messages[-1]["content"]
    assert ("fri = 2026-12-11" in prompt, "500g = 0.5 kg" in prompt) == (True, True)


def test_one_switch_turns_it_all_off(shop):
    turn = shop.agent("feed(99, 500)", "I fed it 12 kg.", review=False).ask("give the fern 500g")
    assert (shop.made, turn.answer) == ([("feed", 99, 500)], "I fed it 12 kg.")


def test_right_programs_pass_and_spoilt_ones_do_not():
    tried, doubted, _ = review.measure()
    right = [kind for kind in tried if kind.startswith("right")]
    spoilt = [kind for kind in tried if kind not in right]
    assert sum(doubted[kind] for kind in right) <= 0.1 * tried["right, with a change"]
    assert sum(doubted[kind] for kind in spoilt) >= 0.9 * sum(tried[kind] for kind in spoilt) > 0
