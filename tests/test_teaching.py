import json
from datetime import date, datetime
from pathlib import Path
from typing import Literal

import pytest
from support import DATA, cli, fake_ollama

from easy_fnc import Agent, Edit, ExampleError, ScriptedBackend, Tool
from easy_fnc.teaching.lessons import program_of

MONDAY = datetime(2026, 12, 7, 9)
SAMPLE = DATA / "examples-1.yaml"


def list_staff() -> list[dict]:
    return [{"id": 4, "name": "Rosa", "wage": 14.0}, {"id": 9, "name": "Kit", "wage": 12.0}]


def set_wage(name: str, wage: float) -> None: ...


def assign(name: str, day: date, slot: Literal["morning", "evening"]) -> None: ...


def order(item: str, kg: float) -> None: ...


def remove_person(person_id: int) -> None: ...


def agent_with(*replies, examples=SAMPLE, now=MONDAY, **options):
    tools = [list_staff, set_wage, assign, order, remove_person]
    return Agent(tools, ScriptedBackend(list(replies)), examples=examples, now=now, **options)


@pytest.mark.parametrize(
    ("request_", "params"),
    [
        ("Give Rosa 1.5 more an hour!", ["Rosa", 15.5]),
        ("give kit 2 more an hour", ["Kit", 14]),
        ("put rosa on wed morning", ["Rosa", date(2026, 12, 9), "morning"]),
        ("order 250g of Sugar", ["sugar", 0.25]),
    ],
)
def test_an_equal_request_runs_with_no_model(request_, params):
    agent = agent_with()
    turn = agent.ask(request_)
    assert ([list(step.params.values()) for step in turn.changes], agent.backend.prompts) == ([params], [])
    assert turn.answer.startswith("Done: ")


@pytest.mark.parametrize(
    "request_",
    [
        "don't give Rosa 1.5 more an hour",
        "give Rosa 1.5 less an hour",
        "give Rosa -1.5 more an hour",
        "give Rosa 5% more an hour",
        "give Rosa 1,500 more an hour",
        "give her 1.5 more an hour",
        "give Zed 1.5 more an hour",
        "put Kit on fri night",
        "order 500kg of flour",
        "pay the cook 20",
        "first one gets 20",
    ],
)
def test_a_near_miss_goes_to_the_model_with_the_example(request_):
    agent = agent_with("Hm.")
    turn = agent.ask(request_)
    assert (turn.changes, turn.answer) == ([], "Hm.")
    assert "I have taught you" in agent.backend.prompts[0].messages[-1]["content"]


def test_a_stale_date_is_not_replayed():
    assert agent_with("Hm.", now=datetime(2026, 12, 14)).ask("put Kit on fri evening").changes == []


def test_approvals_still_apply():
    agent = agent_with(examples=[{"request": "drop person 4", "program": "remove_person(4)"}])
    assert [step.status for step in agent.ask("drop person 9").steps] == ["refused"]


def test_no_model_is_started_for_an_example():
    assert (
        Agent([list_staff, set_wage, assign, order], "absent", base_url="nowhere", examples=SAMPLE)
        .ask("order 5g of salt")
        .ok
    )


def test_teaching_keeps_the_file_as_it_was_saved():
    saved = b"\xef\xbb\xbf# mine\r\n  - request: order 1 of box #7\r\n    program: order('box #7', 1)"
    Path("e.yaml").write_bytes(saved)
    agent = agent_with(examples="e.yaml")
    agent.teach("wage: Kit 9", 'set_wage("Kit", 9)')
    assert Path("e.yaml").read_bytes().startswith(saved[3:] + b"\r\n")
    again = agent_with(examples="e.yaml")
    assert [again.ask(text).changes[0].name for text in ("wage: Rosa 8", "order 2 of box #7")] == ["set_wage", "order"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n- request: a\n  program: gone(1)", r"line 2 .*gone"),
        ("- request: a\n\tprogram: b", "line 2.*Indent with spaces"),
        ("- request: a", "line 1: an example has a request and a program"),
        ("request: a", "not a list"),
    ],
)
def test_a_bad_example_is_named(text, message):
    Path("e.yaml").write_text(text)
    with pytest.raises(ExampleError, match=message):
        agent_with(examples="e.yaml")


def test_an_edited_argument_is_checked_and_counts_as_said():
    replies, asked = iter([Edit({"person_id": "x"}), Edit({"person_id": "9"})]), []
    turn = agent_with("remove_person(4)", "Ok.", approve=lambda call: asked.append(call) or next(replies)).ask("drop 4")
    assert (turn.changes[0].params, turn.edits, "not taken" in asked[1].doubts[0]) == ({"person_id": 9}, ["9"], True)


def test_a_turn_is_kept_with_its_row_found_by_name():
    plans = "staff = list_staff()", "rosa = staff[0]", "remove_person(person_id=4)"
    agent = agent_with(*plans, "Ok.", examples=None, approve=lambda _: True)
    agent.teach("rosa left", program_of([agent.ask("rosa left")], "rosa left"))
    assert agent.ask("Kit left").changes[0].params == {"person_id": 9}


def test_a_schema_with_an_implementation():
    schema = {"name": "bell", "parameters": {"type": "object", "properties": {"times": {"type": "integer"}}}}
    bell = Tool.from_schema(schema, lambda times: times * "!", effects=True)
    assert Agent([bell], ScriptedBackend(["bell('2')", "Rung."])).ask("Ring twice").changes[0].result == "!!"


@pytest.fixture
def _shop(_own_settings):
    Path("functions.py").write_text(
        "from pathlib import Path\ndef _reset(): Path('reset').touch()\n"
        "def order(item: str) -> None: Path('ordered').write_text(item)\n"
    )


@pytest.mark.usefixtures("_shop")
def test_why_and_teach_in_the_chat_and_afterwards():
    with fake_ollama('order("rope")', "Ordered.") as (model, requests):
        shown = cli(*model, stdin="get rope\n/why\n/teach\nget tar\n").stdout
    assert ('order: item = "rope": said' in shown, Path("ordered").read_text(), len(requests)) == (True, "tar", 2)
    assert "Run from the example\n  get rope" in cli("why").stdout
    assert '→ order("rope")' in cli("why", "last:1", "--prompts").stdout
    assert (
        cli("ask", "get nails", "--model", "absent", "--base-url", "nowhere").stdout == "Done: order (item: nails).\n"
    )


@pytest.mark.usefixtures("_shop")
def test_eval_says_what_runs_and_what_has_changed():
    task = {"id": "a", "request": "get rope or tar", "changes": [{"name": "order", "params": {"item": "rope"}}]}
    Path("t.jsonl").write_text(json.dumps(task | {"says": ["Ordered"], "reset": "_reset"}))
    with fake_ollama('order("rope")', "Ordered.", 'order("tar")', "Ordered.") as (model, _):
        first, second = cli("eval", "t.jsonl", *model), cli("eval", "t.jsonl", "--dry-run", *model)
    assert (first.returncode, "really run" in first.stderr, Path("reset").exists()) == (0, True, True)
    assert (second.returncode, "Broken since the last run: a" in second.stdout) == (1, True)
    assert Path("ordered").read_text() == "rope"


@pytest.mark.usefixtures("_shop")
def test_examples_are_tasks_with_themselves_left_out():
    Path("examples.yaml").write_text("- request: get rope\n  program: order('rope')\n")
    with fake_ollama('order("rope")', "Ordered.") as (model, requests):
        done = cli("eval", "examples.yaml", *model)
    assert (done.returncode, "taught" in str(requests), Path("ordered").exists()) == (0, False, False)


def test_it_can_be_taught_that_no_function_does_something():
    agent = agent_with("I cannot.", examples=[{"request": "run the payroll", "program": "cannot"}])
    answers = agent.ask("Run the payroll!").answer, agent.plan("run the payroll").text
    assert (answers, agent.backend.prompts) == (("I can't do that with these functions.",) * 2, [])
    agent.ask("payroll for March")
    assert 'For "run the payroll", call none' in agent.backend.prompts[0].messages[-1]["content"]
