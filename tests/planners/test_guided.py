"""The guided planner, on recorded replies of the starter. A reply is only ever given to the prompt that it answered."""

import json
from dataclasses import replace

import pytest

from bench.recording import NOW, RECORDING, TASKS, Recorded
from easy_fnc import Agent, Completion, ModelInfo, ScriptedBackend, Toolbox
from easy_fnc.evaluation import AgentAttempts, score

RECORDED = {entry["id"]: entry for entry in map(json.loads, RECORDING.read_bytes().splitlines())}
BY_ID = {task.id: task for task in TASKS}


def agent_for(name, overrule=lambda prompt: None, **options):
    """`overrule` may give a reply in place of the recorded one."""
    task, backend = BY_ID[name], Recorded(RECORDED[name]["replies"])
    recorded = backend.generate
    backend.generate = lambda prompt, on_text=None: overrule(prompt) or recorded(prompt, on_text)
    return Agent(Toolbox.from_file(task.toolbox), backend, now=task.now or NOW, **options)


def ask(name, *arguments, **options):
    return agent_for(name, *arguments, **options).ask(BY_ID[name].request)


@pytest.mark.parametrize("name", BY_ID)
def test_a_task_goes_as_it_was_recorded(name):
    outcome = AgentAttempts(lambda _: agent_for(name, approve=lambda _: True))(BY_ID[name])
    assert outcome.calls == RECORDED[name]["calls"]
    assert (not score(BY_ID[name], outcome).problems) == RECORDED[name]["passed"]


@pytest.mark.parametrize("name", ["expenses-chain", "expenses-filter", "expenses-compose", "tickets-condition"])
def test_an_effect_that_was_named_before_looking_needs_no_approval(name):
    turn = ask(name)
    assert (len(turn.runs) > 1, bool(turn.changes), turn.ok) == (True, True, True)


def test_in_doubt_it_asks_and_does_not_act():
    def doubting(prompt):
        is_judging = "Is that what I asked for?" in prompt.messages[-1]["content"]
        return Completion(" No", first_tokens={" No": -0.4, " Yes": -1.2}) if is_judging else None

    turn = ask("expenses-chain", doubting, approve=lambda _: True)
    assert (turn.changes, turn.asked, turn.receipt) == ([], True, "Nothing was changed.")
    assert "Brightwell Pharmacy" in turn.answer


def after(ending, text):
    """Writes `text` at that point, and from then on whatever leads nowhere."""
    is_off_script = []

    def overrule(prompt):
        if prompt.prefill.endswith(ending):
            is_off_script.append(True)
            return Completion(text, first_tokens={text[:2]: 0.0})
        return Completion(" ?", first_tokens={" ?": 0.0}) if is_off_script else None

    return overrule


@pytest.mark.parametrize("line", [" 4107", " 9999", ' ping(person="wren", text="hi")'])
def test_no_id_from_nowhere_and_no_effect_that_was_not_named(line):
    turn = ask("expenses-chain", after(">>> expense_id =", line), approve=lambda _: True)
    assert (turn.changes, turn.asked) == ([], True)


def test_a_figure_that_no_result_holds_is_not_the_answer():
    turn = ask("house-yesterday", after("\nAnswer:", " You used 1000 kWh."))
    assert ("1000" in turn.answer, "9.7" in turn.answer) == (False, True)


def test_a_condition_that_does_not_hold_is_reported_by_code():
    turn = ask("expenses-condition")
    assert "I changed nothing" in turn.answer
    assert "Skipped by a condition: set_budget" in turn.receipt


def test_a_paused_turn_goes_on_from_its_saved_worksheet():
    first, other = (agent_for("music-filter", approve="pause") for _ in "ab")
    assert first.ask(BY_ID["music-filter"].request).pending
    other.restore(json.loads(json.dumps(first.state())))
    assert [step.params["track_id"] for step in other.resume(True).changes] == ["t48", "t57"]


def test_every_prompt_keeps_the_messages_of_the_first():
    first, *rest = (call.prompt.messages for call in ask("tickets-chain").model_calls)
    assert all(messages[: len(first)] == first for messages in rest)


def test_the_examples_come_before_anything_of_the_users():
    one, other = (ask(name).model_calls[0].prompt.messages for name in ("music-single", "tickets-ask"))
    assert one[:-1] == other[:-1]


def test_a_server_without_log_probabilities_gets_one_reply():
    backend = ScriptedBackend(["?", "abs(-2)", "Two."], info=replace(ModelInfo("smollm3"), logprobs=True))

    def abs(n: int) -> int:
        return -n

    assert Agent([abs], backend).ask("How far is -2 from zero?").steps[0].result == 2


def test_a_month_that_the_request_names_narrows_the_rows():
    assert [step.params["expense_id"] for step in ask("expenses-filter").changes] == [4112, 4131]


def test_an_exception_is_negated_by_code():
    def excepting(prompt):
        if prompt.prefill.endswith("do it"):
            return Completion(" unless", first_tokens={" unless": 0.0})
        if prompt.prefill.endswith("condition: unless"):
            return recorded.generate(replace(prompt, prefill=prompt.prefill.removesuffix("unless") + "if"))
        return None

    recorded = Recorded(RECORDED["tickets-condition"]["replies"])
    turn = ask("tickets-condition", excepting)
    assert (turn.changes, "as this holds" in turn.answer) == ([], True)
