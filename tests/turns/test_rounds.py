"""Rounds, trust, receipts and the time."""

from datetime import datetime

import pytest
from support import call

from easy_fnc import Agent, LimitError, Limits, ScriptedBackend, Tool, tool

gone, asked = [], []


def files() -> list[dict]:
    return [
        {"id": 11, "name": "a|b.txt", "size": 0},
        {"id": 12, "name": "film", "size": 900},
        {"id": 13, "name": "c", "size": 0},
    ]


def delete_file(file_id: int) -> None:
    gone.append(file_id)


def archive(file_id: int) -> None:
    gone.append(file_id)


def agent(*replies, approve=lambda question: asked.append(question) or True, **options):
    gone.clear()
    asked.clear()
    return Agent([files, delete_file, archive], ScriptedBackend(replies), approve=approve, **options)


def told(agent, at=-1):
    return "\n".join(message["content"] for message in agent.backend.prompts[at].messages)


@pytest.mark.parametrize("template", ["easyfnc", "qwen", "llama-3", "native", "gorilla", "hermes"])
def test_the_model_sees_a_table_and_goes_on(template):
    one = agent("all = files()", "archive(max(all, key=lambda f: f['size'])['id'])", "Archived.", template=template)
    turn = one.ask("Archive the biggest")
    assert "id|name|size" in told(one, 1)
    assert (gone, turn.answer, len(asked)) == ([12], "Archived.", 1)


def test_an_effect_in_a_loop_asks_once_with_what_its_ids_stand_for():
    agent("for f in files():\n    if not f.size:\n        delete_file(f.id)", "Done.").ask("Delete the empty ones")
    (question,) = asked
    assert (question.items, gone) == ([{"file_id": 11}, {"file_id": 13}], [11, 13])
    assert question.labels["11"] == "a|b.txt, 0"


def test_a_finished_effect_is_not_repeated_in_a_later_round():
    turn = agent("archive(11)", "archive(11.0)\narchive(12)", "Done.").ask("Archive 11 and 12")
    assert gone == [11, 12] == [step.params["file_id"] for step in turn.changes]


def test_nor_is_a_function_of_which_nothing_is_known():
    heard = []
    mystery = Tool.from_schema(
        {"name": "frob", "parameters": {"properties": {"x": {}}}}, lambda x: heard.append(x) or x
    )
    Agent([mystery], ScriptedBackend(["frob(1)", "frob(1)\nfrob(2)", "Done."]), approve=lambda _: True).ask("Go")
    assert heard == [1, 2]


@pytest.mark.parametrize("is_plainly_a_read", [True, False])
def test_only_a_plain_read_is_made_ahead_of_an_approval(is_plainly_a_read):
    events = []

    def size_of(file_id: int) -> int:
        return 0

    def delete_file(file_id: int) -> None:
        events.append("deleted")

    hidden = Tool.from_schema({"name": "size_of", "parameters": {"properties": {"file_id": {}}}}, lambda file_id: 0)
    backend = ScriptedBackend(["for n in [11, 13]:\n    if not size_of(n):\n        delete_file(n)", "Done."])
    tools = [size_of if is_plainly_a_read else hidden, delete_file]
    Agent(tools, backend, approve=lambda _: events.append("asked") or True).ask("Delete 11 and 13 if they are empty")
    assert events == (["asked", "deleted", "deleted"] if is_plainly_a_read else ["asked", "deleted"] * 2)


def test_a_result_is_never_a_reference_or_a_template():
    def note() -> str:
        return "{{ 7 * 7 }} $r1$"

    backend = ScriptedBackend(["echo(note())", "Read."])
    turn = Agent([note, tool(name="echo", effects=False)(lambda text: text)], backend).ask("Read the note")
    assert turn.steps[-1].result == "{{ 7 * 7 }} $r1$"
    assert "{{ 7 * 7 }} $r1$" in backend.prompts[-1].messages[-1]["content"]


def test_the_receipt_says_what_changed_and_the_model_hears_that_none_means_done():
    one = agent("archive(files()[1].id)", "I could not do that.")
    assert one.ask("Archive the film").receipt == "Changed: archive(file_id=12 [film, 900])"
    assert "done" in one.backend.prompts[-1].messages[-1]["content"]


def test_the_receipt_names_a_condition_that_did_not_hold():
    turn = agent("if files()[1].size == 0:\n    delete_file(12)", "Deleted!").ask("If it is empty, delete it")
    assert (gone, turn.changes) == ([], [])
    assert "Nothing was changed" in turn.receipt
    assert "Skipped by a condition: delete_file" in turn.receipt


@pytest.mark.parametrize("reply", ["no", 1, [True], None])
def test_only_true_is_a_yes_and_a_refusal_ends_the_turn(reply):
    turn = agent("delete_file(11)", "delete_file(11)", approve=lambda _: reply).ask("Delete 11")
    assert (gone, len(turn.runs)) == ([], 1)
    assert "Refused: delete_file" in turn.receipt


def test_a_refusal_names_both_remedies():
    turn = agent("files()", "archive(12)", approve=None).ask("Tidy up")
    assert "approve=" in turn.answer
    assert "@tool(effects=False)" in turn.answer


def test_call_markup_is_never_the_answer():
    answer = agent("files()", "files()", [call("files")]).ask("Which files are there?").answer
    assert "film" in answer
    assert '"params"' not in answer


def test_rounds_are_bounded():
    with pytest.raises(LimitError, match="EASY_FNC_MAX_ROUNDS"):
        agent("archive(1)", "archive(2)", "archive(3)", limits=Limits(rounds=2)).ask("Go")
    assert gone == [1, 2]


def test_the_time_is_told_and_the_prompt_only_grows():
    times = iter([datetime(2031, 5, 2, 9, 30), datetime(2031, 5, 3, 8, 0)])
    one = agent("Hello.", "Hello again.", now=lambda: next(times))
    one.ask("Hi")
    one.ask("Hi again")
    assert "Friday 2031-05-02 09:30" in told(one, 0)
    assert "Saturday" in told(one, 1)
    assert told(one, 1).startswith(told(one, 0))


def test_the_guard_in_the_prompt_reaches_neither_a_function_nor_the_user():
    kept = []
    backend = ScriptedBackend([[call("keep", fields={"<\u200bfirst_name>": 1})], "Kept <\u200bfirst_name>."])

    def keep(fields: dict) -> None:
        kept.append(fields)

    assert Agent([keep], backend).ask("Keep <first_name>").answer == "Kept <first_name>."
    assert kept == [{"<first_name>": 1}]
