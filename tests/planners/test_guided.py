"""The guided planner, on recorded replies of the starter. A reply is only ever given to the prompt that it answered.

After a change to a prompt, record again: make bench ARGS="record --cached"
"""

import json
import re

import pytest

from bench.cache import Cached
from bench.recording import NOW, RECORDING, STARTER, TASKS
from easy_fnc import Agent, ScriptedBackend, Toolbox
from easy_fnc.cli.display import Display
from easy_fnc.evaluation import AgentAttempts, score
from easy_fnc.terminal import Screen

RECORDED = {entry["id"]: entry for entry in map(json.loads, RECORDING.read_bytes().splitlines())}
BY_ID = {task.id: task for task in TASKS}


def agent_for(name, **options):
    task = BY_ID[name]
    backend = Cached(STARTER, dict(RECORDED[name]["replies"]))
    return Agent(Toolbox.from_file(task.toolbox), backend, now=task.now or NOW, **options)


def ask(name, **options):
    return agent_for(name, **options).ask(BY_ID[name].request)


@pytest.mark.parametrize("name", BY_ID)
def test_a_task_goes_as_it_was_recorded(name):
    outcome = AgentAttempts(lambda _: agent_for(name, approve=lambda _: True))(BY_ID[name])
    assert outcome.calls == RECORDED[name]["calls"]
    assert (not score(BY_ID[name], outcome).problems) == RECORDED[name]["passed"]
    names = [name for name in Toolbox.from_file(BY_ID[name].toolbox).names if "_" in name]
    assert not re.search("|".join([*names, r"\$\w+\$"]), outcome.answer)


@pytest.mark.parametrize("name", ["lettings-L3", "rota-R7", "brew-B3"])
def test_a_change_that_was_chosen_before_looking_needs_no_approval(name):
    turn = ask(name)
    assert (len(turn.runs) > 1, bool(turn.changes), turn.ok) == (True, True, True)


def test_the_choice_is_made_with_no_result_in_view():
    calls = ask("lettings-L3").model_calls
    choosing = [call for call in calls if "```" not in call.prompt.prefill]
    assert ["Kowal" in str(call.prompt.messages) for call in (*choosing, calls[-1])] == [False] * len(choosing) + [True]


def test_what_no_function_does_is_said_plainly():
    turn = ask("lettings-L10", approve=lambda _: True)
    assert (turn.steps, turn.answer.startswith("I can't do that with these functions. I can: ")) == ([], True)


@pytest.mark.parametrize("name", ["deals-map", "theatre-cancel"])
def test_a_loose_verb_is_put_to_the_user_and_not_refused(name):
    turn = ask(name)
    assert (turn.changes, turn.asked, "comes nearest" in turn.answer) == ([], True, True)


@pytest.mark.parametrize(("name", "change"), [("parking-statement", "change plate"), ("gallery-chain", "update price")])
def test_news_of_an_old_row_is_put_to_the_user_as_a_change_to_it(name, change):
    turn = ask(name)
    assert (turn.changes, turn.asked, f'rather than "{change}"' in turn.answer) == ([], True, True)


@pytest.mark.parametrize(
    ("name", "is_said"),
    [("choir-statement", True), ("cluster-chat", False), ("expenses-language", False)],
)
def test_news_that_was_only_answered_does_not_pass_for_recorded(name, is_said):
    assert ask(name).answer.endswith("\nNothing was changed.") == is_said


def test_an_answer_gives_the_figure_that_was_worked_out():
    turn = ask("rota-R8")
    assert re.findall(r"\d+", turn.answer) == [str(value) for _, value in turn.runs[-1].shown]


def test_a_paused_turn_goes_on_in_another_agent():
    first, other = (agent_for("rota-R5", approve="pause") for _ in "ab")
    other.toolbox = first.toolbox
    assert first.ask(BY_ID["rota-R5"].request).pending
    other.restore(json.loads(json.dumps(first.state())))
    assert [step.name for step in other.resume(True).changes] == ["remove_shift", "assign_shift"]


def test_the_examples_come_before_anything_of_the_users():
    one, other = ([call.prompt.messages[:-1] for call in ask(name).model_calls] for name in ("brew-B4", "rota-R7"))
    assert all(messages == one[0] for messages in (*one, *other))


def test_a_server_without_log_probabilities_gets_one_reply():
    backend = ScriptedBackend(["?", "abs(-2)", "Two."], info=STARTER)

    def abs(n: int) -> int:
        return -n

    assert Agent([abs], backend).ask("How far is -2 from zero?").steps[0].result == 2


@pytest.mark.parametrize(
    ("program", "is_kept"),
    [
        ('set_wage("Kit", 9)', True),
        ('message_staff(["Kit"], "hi")', False),
        ('set_wage("Kit", 9)\nmessage_staff(["Kit"], "hi")', False),
        ("list_staff()", False),
        ("cannot", False),
    ],
)
def test_examples_that_the_choice_does_not_follow_leave_the_rest_of_the_turn_as_it_was(program, is_kept):
    untaught = ask("rota-R7").model_calls
    replies = {call.prompt.prefill: call.completion for call in untaught}
    agent = agent_for("rota-R7", examples=[{"request": "sort Kit out", "program": program}])
    agent.backend.generate = lambda prompt, on_text=None: replies[prompt.prefill]
    prompts = [call.prompt for call in agent.ask(BY_ID["rota-R7"].request).model_calls]
    assert "sort Kit out" in str(prompts[0].messages)
    assert ("sort Kit out" in str(prompts[-1].messages)) == is_kept
    assert is_kept or prompts[-len(untaught) :] == [call.prompt for call in untaught]


def test_a_condition_must_look_at_the_field_that_it_names():
    assert "nothing checks that" in " ".join(ask("driving-condition").doubts)
    assert not ask("printshop-condition").doubts


def test_a_change_that_takes_the_place_of_the_first_choice_is_put_to_the_user():
    turn = ask("printshop-statement")
    assert (turn.changes, turn.asked, "You may have meant" in turn.answer) == ([], True, True)


@pytest.mark.parametrize(("name", "change"), [("lettings-L7", "close_repair"), ("fleet-chain", "close_fault")])
def test_news_of_an_old_row_that_was_taken_for_a_new_one_is_chosen_again_and_put_to_the_user(name, change):
    asked = []
    turn = ask(name, approve=lambda call: asked.append(call.name) or True)
    assert [step.name for step in turn.changes] == asked == [change]


@pytest.mark.parametrize(
    ("name", "start", "untrue"),
    [
        ("foodbank-nothing", 'I found no mention of "Wilsons"', "Yes"),
        ("marina-question", "This is what I found", "John"),
    ],
)
def test_code_says_what_was_found_where_the_model_makes_a_row_or_a_name_up(name, start, untrue):
    answer = ask(name).answer
    assert (answer.startswith(start), untrue in answer) == (True, False)


@pytest.mark.parametrize("name", ["todo-question", "foodbank-join"])
def test_a_question_that_sounds_like_an_order_changes_nothing(name):
    assert not ask(name, approve=lambda _: True).changes


def test_the_chat_tells_of_a_change_once_after_it_has_run(capsys):
    turn = ask("marina-two-part", approve=lambda _: True)
    Display(screen := Screen(), screen).turn_ended(turn)
    assert (turn.receipt.count("Changed: "), turn.answer.count("Done: "), capsys.readouterr().out) == (2, 2, "")


def test_words_of_the_models_that_look_like_codes_do_not_hide_the_receipt(capsys):
    def send_note(text: str) -> None: ...

    turn = Agent([send_note], ScriptedBackend(['send_note("sold")', "Done: send note (text: kept)."])).ask("note it")
    Display(screen := Screen(), screen).turn_ended(turn)
    assert 'Changed: send_note(text="sold")' in capsys.readouterr().out


def test_a_change_that_has_run_is_not_announced_beside_the_answer():
    answer = ask("tickets-both", approve=lambda _: True).answer
    assert (answer.startswith("Done: close ticket"), answer.endswith("is Alder Freight.")) == (True, True)


@pytest.mark.parametrize("name", ["guesthouse-filter", "podcast-filter", "hives-map"])
def test_a_request_that_singles_out_no_row_reaches_every_row_that_fits(name):
    turn = ask(name, approve=lambda _: True)
    assert (turn.runs[-1].written.startswith("for x in"), len(turn.changes) > 1) == (True, True)


@pytest.mark.parametrize(
    ("name", "is_looked_up"), [("podcast-language", True), ("domains-pick", True), ("office-11", False)]
)
def test_a_question_that_a_list_may_answer_is_not_taken_for_talk(name, is_looked_up):
    assert bool(ask(name).steps) == is_looked_up


@pytest.mark.parametrize(("name", "told"), [("florist-both", "Sol"), ("stables-both", "Yusuf")])
def test_a_question_beside_a_change_is_answered_and_the_change_is_not_foretold(name, told):
    answer = ask(name, approve=lambda _: True).answer
    assert (told in answer, "will be" in answer) == (True, False)


def test_an_order_for_which_no_function_was_chosen_is_not_taken_for_talk():
    assert ask("gallery-cannot").answer.startswith("I can't do that")


@pytest.mark.parametrize("name", ["lettings-L9", "expenses-compute"])
def test_an_answer_does_not_speak_as_the_user(name):
    turn = ask(name)
    assert (turn.model_calls[-2].completion.text.strip()[:2], turn.answer[:4]) == ("I ", "You ")


@pytest.mark.parametrize("name", ["watering-map", "domains-map"])
def test_a_group_takes_the_place_of_one_of_its_rows_and_is_put_to_the_user(name):
    assert (ask(name).changes, len(ask(name, approve=lambda _: True).changes)) == ([], 2)


@pytest.mark.parametrize("name", ["tickets-newest", "laptops-pick"])
def test_a_row_that_is_meant_by_its_rank_is_not_widened_to_a_group(name):
    assert len(ask(name, approve=lambda _: True).changes) == 1


@pytest.mark.parametrize(("name", "left_out"), [("rota-R10", "add employee"), ("wedding-statement", "invite")])
def test_a_first_step_that_would_add_a_row_again_is_left_out_once_the_user_agrees(name, left_out):
    turn = ask(name)
    assert (turn.changes, f'You may have meant "{left_out}"' in turn.answer) == ([], True)


def test_one_end_of_a_span_of_days_is_put_to_the_user_with_the_other():
    turn = ask("lostproperty-newest")
    assert (turn.changes, "grey rucksack" in turn.answer, "black umbrella" in turn.answer) == ([], True, True)


@pytest.mark.parametrize(
    ("name", "answer"),
    [("lostproperty-cannot", 'I found no mention of "cctv".'), ("timesheets-chat", "I could not find that out.")],
)
def test_what_no_result_bears_out_is_not_told_as_a_finding(name, answer):
    assert ask(name).answer == answer


def test_a_question_for_which_it_makes_up_a_function_is_put_to_the_only_list():
    assert "reading glasses is higher" in ask("lostproperty-compare").answer


def test_a_name_that_was_refused_is_looked_up_and_the_error_stays_out_of_the_answer():
    turn = ask("removals-chain")
    assert (turn.runs[0].ok, "piano" in turn.answer) == (False, True)
    assert "Error:" not in str(turn.model_calls[-1].prompt.messages)


def test_a_change_that_has_given_way_is_not_replaced_a_second_time():
    assert [step.name for step in ask("couriers-single", approve=lambda _: True).changes] == ["dispatch"]


def test_a_filter_that_left_nothing_is_told_though_a_later_statement_printed_it():
    assert ask("couriers-nothing").answer == "I found nothing that fits: dropoff = Airport."


def test_a_day_is_not_asked_for_by_a_name_that_is_no_noun():
    assert ask("newsletter-ask").answer == "What day should I use?"


def test_a_terse_question_that_it_takes_for_a_greeting_is_looked_up():
    assert "warfarin" in ask("pharmacy-question").answer


def test_a_bare_figure_goes_where_it_was_asked_for():
    agent = agent_for("regatta-reply")
    assert agent.ask(BY_ID["regatta-reply"].before[0]).asked
    assert [step.params for step in agent.ask("1035").changes] == [{"sail_no": 4090, "handicap": 1035}]


def test_a_row_is_named_apart_by_any_name_that_it_has(monkeypatch):
    monkeypatch.setattr("easy_fnc.planners.guided.exceptions.excepted", lambda *_: None)  # as when the model misses it
    assert 'You spoke of "Teal" apart, and this treats it like the others.' in ask("regatta-negation").doubts


def test_no_value_is_looked_up_by_a_guess_at_a_choice():
    turn = ask("tickets-ask")
    assert turn.asked and "on_call" not in [step.name for step in turn.steps]


@pytest.mark.parametrize(
    ("name", "first"), [("aquarium-statement", "file water test"), ("allotments-relative", "take payment")]
)
def test_a_guess_gives_way_to_the_change_that_is_named_for_its_aim_and_the_user_is_asked(name, first):
    turn = ask(name)
    assert turn.asked and f'You may have meant "{first}"' in turn.answer


def test_a_value_that_a_new_row_cannot_take_is_set_on_it_afterwards():
    assert ask("ferry-feeds").changes[-1].params == {"booking_id": 658, "vehicle": "car"}


def test_what_a_nested_argument_needs_is_asked_for():
    assert ask("domains-transfer").answer == "What host and what value should I use?"


def test_a_time_that_nothing_uses_is_told_whole():
    assert "You said 12:40, and nothing uses that." in ask("ferry-negation").doubts


@pytest.mark.parametrize(
    ("name", "first", "second"),
    [("ferry-statement", "add vehicle", "board"), ("studios-map", "move session", "switch room")],
)
def test_a_second_opinion_is_put_to_the_user(name, first, second):
    turn = ask(name)
    assert (turn.changes, f'You may have meant "{first}" rather than "{second}".' in turn.answer) == ([], True)


@pytest.mark.parametrize(("name", "spared"), [("mushrooms-negation", "loft"), ("watering-negation", "Rose border")])
def test_a_row_that_is_named_as_an_exception_is_left_alone(name, spared):
    turn = ask(name, approve=lambda _: True)
    assert (len(turn.changes), spared in turn.answer) == (2, False)


def test_a_handover_takes_the_rows_of_the_one_who_leaves_and_is_put_to_the_user():
    assert ask("workshop-map").changes == []
    made = ask("workshop-map", approve=lambda _: True).changes
    assert [step.params for step in made] == [{"card_no": 88, "mechanic": "Rafa"}, {"card_no": 93, "mechanic": "Rafa"}]


def test_the_place_of_a_named_row_is_not_taken_for_its_id():
    assert [step.params for step in ask("snags-single").changes] == [{"snag_id": 47, "assignee": "Gwen"}]


def test_a_text_that_was_sought_among_rows_is_not_told_as_a_condition_that_failed():
    assert "did not hold" not in ask("walks-condition", approve=lambda _: True).answer


@pytest.mark.parametrize(
    ("name", "made"),
    [("backups-both", {"job_id": 83, "paused": True}), ("pharmacy-both", {"rx": "RX-5107"})],
)
def test_the_row_that_was_only_asked_about_is_not_changed(name, made):
    assert [list(step.params.values()) for step in ask(name).changes] == [list(made.values())]


def test_news_beside_a_question_is_put_to_the_user():
    turn = ask("squad-both")
    assert (turn.changes, turn.doubts) == ([], ['You did not seem to ask for "set injured".'])


def test_the_user_confirms_that_a_part_stands_outside_the_condition():
    turn = ask("regatta-partly")
    doubt = 'I took "fee received" to be wanted whether or not the condition holds.'
    assert (turn.changes, turn.doubts) == ([], [doubt])


def test_a_new_thing_is_added_and_not_taken_for_an_old_one():
    assert ask("lostproperty-feeds").changes == []
    made = ask("lostproperty-feeds", approve=lambda _: True).changes
    assert [step.name for step in made] == ["register_item", "move_to_locker"]
    assert made[1].params == {"ticket": "LP-431", "locker": 2}


def test_a_test_that_fails_gives_way_to_a_field_of_the_named_row():
    assert [step.params for step in ask("workshop-else").changes] == [{"card_no": 93, "mechanic": "Rafa"}]


def test_the_rows_that_pass_a_filter_are_named_whatever_column_was_printed():
    assert ask("nursery-filter").answer == "Mabel Osei and Rory Tan can't have egg."


def test_a_name_that_no_change_uses_is_a_doubt():
    assert "You said bea, and nothing uses that." in ask("cleaners-feeds").doubts


def made_by(name):
    return [(step.name, step.params) for step in ask(name, approve=lambda _: True).changes]


def test_a_loop_gets_the_filter_that_the_model_nearly_wrote():
    assert [params["rideId"] for _, params in made_by("taxis-group")] == ["r_404", "r_407"]


def test_an_aim_that_ends_in_a_state_is_not_refused():
    assert [params["stage"] for _, params in made_by("launderette-map")] == ["washing", "washing"]


def test_one_of_two_changes_gives_way_where_it_would_add_a_row_again():
    assert [name for name, _ in made_by("taxis-two-part")] == ["cancelRide", "changePickupTime"]
    assert [name for name, _ in made_by("pottery-statement")] == ["set_stage"]
    assert ask("taxis-two-part").changes == ask("taxis-statement").changes == []  # the user is asked


def test_a_new_id_is_taken_from_a_sentence():
    assert made_by("optician-feeds")[1] == ("take_payment", {"order_id": 523, "amount": 30})


def test_a_first_column_of_numbers_is_a_key():
    assert made_by("launderette-feeds")[1] == ("update_price", {"ticket": "3310", "price": 16})
    assert "3309 (Riverside Rugby)" in ask("launderette-relative").answer


def test_an_optional_field_is_not_copied_from_other_rows():
    assert [params.keys() for _, params in made_by("optician-map")] == [{"order_id", "status"}] * 3


def test_a_time_in_words_is_confirmed_and_not_asked_for_again():
    assert made_by("taxis-time") == [("changePickupTime", {"rideId": "r_404", "time": "10:30"})]
    assert ask("taxis-time").changes == []


def test_a_message_that_is_tacked_on_is_a_doubt():
    assert ask("launderette-statement").doubts == ['You did not seem to ask for "send sms".']


def test_no_row_is_said_to_have_what_a_filter_sought_in_vain():
    assert ask("taxis-nothing").answer == 'I found no mention of "University".'


def test_a_list_that_was_searched_in_vain_is_shown_once_the_code_calls_for_it():
    assert re.findall(r"\d+", ask("taxis-filter").answer) == ["404", "409"]


def test_an_order_that_is_only_said_back_does_not_pass_for_done():
    assert ask("optician-condition").answer.endswith("Nothing was changed.")
