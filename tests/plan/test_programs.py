"""Programs compile into plans that do what Python would."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import DATA

from bench.suites import SUITES
from easy_fnc import Agent, EasyFncError, Limits, ScriptedBackend, Toolbox, parse_reply, run_plan
from easy_fnc.evaluation import AgentAttempts, score
from easy_fnc.parsing import read_plan
from easy_fnc.parsing.program import compile_program
from easy_fnc.plan.expressions import Budget, expression

TASKS = {task.id: task for task in SUITES["household"].tasks()}
PROGRAMS = SUITES["household"].programs()


def toolbox(made):
    def rows():
        made.append("rows")
        return [{"id": 1, "size": 30}, {"id": 2, "size": 5}, {"id": 3, "size": 12}]

    def send(value):
        made.append(("send", value))
        return len(made) % 3

    return {"rows": rows, "send": send}


def run(program, **options):
    made = []
    box = Toolbox(toolbox(made).values())
    as_json = json.dumps([call.to_dict() for call in parse_reply(program, box).calls])
    return run_plan(json.loads(as_json), box, **options), made


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_right_program_makes_the_calls_of_its_task(name):
    task, backend = TASKS[name], ScriptedBackend([PROGRAMS[name], "It is done."])
    outcome = AgentAttempts(lambda task: Agent(Toolbox.from_file(task.toolbox), backend, approve=lambda _: True))(task)
    outcome.answer = backend.prompts[-1].messages[-1]["content"]  # the value that was asked for must be shown
    assert score(task, outcome).problems == []


NUMBERS = st.recursive(
    st.sampled_from(["0", "1", "7", "a", "b", "10**30 + 1", "len(rows())"]),
    lambda inner: st.one_of(
        st.builds("({} {} {})".format, inner, st.sampled_from(["+", "-", "and", "or", "<", "=="]), inner),
        st.builds("({} if {} else {})".format, inner, inner, inner),
        st.builds("({} < {} <= {})".format, inner, inner, inner),
        st.builds("send({})".format, inner),
        st.builds("len(str({}) + f'{{a}}!')".format, inner),
        st.builds("sum([{} for r in rows() if r['size'] > {}])".format, inner, inner),
        st.builds("any({} for a in range(3))".format, inner),
        st.builds("max(rows(), key=lambda r: -r['size'])['id'] + {}".format, inner),
    ),
    max_leaves=5,
)


def blocks(depth, in_loop=False):
    simple = [st.builds("{} = {}".format, st.sampled_from("ab"), NUMBERS), st.builds("send({})".format, NUMBERS)]
    simple += [st.builds("a += {}".format, NUMBERS), *[st.sampled_from(["break", "continue"])] * in_loop]
    if depth:
        body, loop = (blocks(depth - 1, looping).map(indented) for looping in (in_loop, True))
        simple += [st.builds("if {}:\n{}\nelse:\n{}".format, NUMBERS, body, body)]
        simple += [st.builds("for b in [1, {}]:\n{}".format, NUMBERS, loop)]
    return st.lists(st.one_of(simple), min_size=1, max_size=3).map("\n".join)


def indented(block):
    return "\n".join(f"    {line}" for line in block.split("\n"))


@settings(max_examples=150, deadline=None, derandomize=True)
@given(blocks(2))
def test_the_calls_are_those_that_python_makes(block):
    program, expected = f"a = send(2)\nb = 3\n{block}\nsend([a, b])", []
    exec(program, toolbox(expected))  # the test wrote it, and no model
    done, made = run(program)
    assert (made, done.failure) == (expected, None)


@pytest.mark.parametrize(
    "line",
    [
        "import os",
        "while x: send(1)",
        "def f(): pass",
        "send(x.__class__)",
        "send(eval('1'))",
        "try: send(1)\nexcept: pass",
    ],
)
def test_outside_the_subset_nothing_runs_and_the_line_is_named(line):
    made = []
    backend = ScriptedBackend([f"x = send(0)\n{line}", "send(9)", "Sent."])
    Agent(toolbox(made).values(), backend).ask("Go")
    assert made == [("send", 9)]
    assert "line 2" in backend.prompts[1].messages[-1]["content"].lower()


def dotted(*names):
    return Toolbox.from_schemas({"name": name, "parameters": {"properties": {"to": {}}}} for name in names)


def test_a_listed_function_may_be_imported_and_called_by_the_end_of_its_name():
    calls = compile_program("from mail import send\nsend(to=1)", dotted("mail.send"))
    assert [call.name for call in calls] == ["mail.send"]


def test_the_end_of_a_name_stands_for_no_function_if_it_fits_another():
    with pytest.raises(EasyFncError, match="send"):
        run_plan(compile_program("send(to=1)", box := dotted("mail.send", "chat.send")), box)
    assert [call.name for call in compile_program("x = max([1, 2])", dotted("stock.max"))] == [""]


def test_sorting_nothing_is_an_error_and_not_an_empty_list():
    with pytest.raises(ValueError, match="sorted takes one list"):
        expression("sorted(reverse=True)").evaluate({}, Budget(Limits()))


def test_the_check_covers_a_branch_that_is_not_taken():
    with pytest.raises(EasyFncError, match="wrong"):
        run("if len(rows()) > 9:\n    send(wrong=1)")


@pytest.mark.parametrize(
    "value",
    [
        '"x" * 10**10',
        "10**10**10",
        "[0] * 10**9",
        "sum(1 for a in range(9999) for b in range(9999))",
        "f'{1:9999999999}'",
    ],
)
def test_a_runaway_stops_at_a_limit(value):
    done, made = run(f"n = len(rows())\nsend(n and {value})")
    assert (done.ok, made) == (False, ["rows"])
    assert "limit" in done.failure.error or "too" in done.failure.error


def test_a_plan_of_format_2_runs():
    made = []
    run_plan(read_plan((DATA / "plan-2.json").read_text("utf-8"), "plan", Limits()), Toolbox(toolbox(made).values()))
    assert made == ["rows", ("send", 1), ("send", 3)]


@pytest.mark.parametrize("source", ["f'{d[\"\x0b\"]}'.strip()", "max(f'{d[\"\x0b\"]}', key=len)"])
def test_an_f_string_with_a_control_character_is_a_plan_or_a_clear_error(source):
    def get_row() -> dict:
        return {}

    box = Toolbox([get_row])
    try:
        outcome = run_plan(parse_reply(f"```python\nd = get_row()\nx = {source}\n```", box).calls, box).failure.error
    except EasyFncError as error:
        outcome = str(error)
    assert "f-string" in outcome or "no field" in outcome
