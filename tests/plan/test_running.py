import asyncio
import sqlite3
import sys
import threading
import time
from dataclasses import dataclass

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import call

from easy_fnc import Limits, PlanError, Toolbox, run_plan, tool
from easy_fnc.plan.saving import standalone
from easy_fnc.tools.core import CORE_TOOLS

ran = []


@dataclass
class Order:
    skus: list[str]
    _secret: int = 1


def echo(value):
    ran.append(value)
    return value


def get_order() -> Order:
    return Order(["a", "b"])


def double(number: int) -> int:
    ran.append(number)
    return 2 * number


def label(text: str) -> str:
    return text


def delete_item(sku: str, reason: str = "") -> str:
    ran.append(sku)
    return "gone"


def fail():
    raise ValueError("no luck")


BOX = Toolbox([echo, get_order, double, label, delete_item, fail, CORE_TOOLS])


@pytest.fixture(autouse=True)
def _nothing_ran():
    ran.clear()


def last(*plan, **options):
    return run_plan(plan, BOX, **options).steps[-1]


@pytest.mark.parametrize(
    ("first", "written", "expected"),
    [
        (0, "$x$", 0),
        (None, ["$x$"], [None]),
        ({"a b": [1, {"c": False}]}, {"k": "$x.a b[1].c$"}, {"k": False}),
        ("Oslo", "Trip to $x$", "Trip to Oslo"),
        (1, "$12 or $30, $100-$200, $HOME/$USER", "$12 or $30, $100-$200, $HOME/$USER"),
        (1, "$$x$$", "$x$"),
        ("$$x$$", "again $x$", "again $x$"),
    ],
)
def test_references(first, written, expected):
    assert last(call("echo", "x", value=first), call("echo", value=written)).result == expected


def test_a_bare_reference_needs_an_output_n_name():
    plan = [call("echo", "output_1", value=5), call("echo", "x", value=6), call("echo", value=["output_1", "x"])]
    assert last(*plan).result == [5, "x"]


@pytest.mark.parametrize("path", ["$o._secret$", "$o.__class__$", "$o.skus.append$"])
def test_a_reference_never_reaches_a_private_attribute_or_a_method(path):
    assert last(call("get_order", "typed"), call("echo", "o", value="$typed$"), call("echo", value=path)).error


def test_the_check_reports_every_problem_at_once():
    with pytest.raises(PlanError) as caught:
        last(call("echo", value=1), call("doubel"), call("double", numbr=1), call("label", text="$nope$"))
    assert len(caught.value.problems) == 4
    assert "Did you mean 'double'" in str(caught.value)
    assert not ran


@settings(max_examples=50, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.integers().map(lambda n: call("double", "n", number=n)), max_size=5),
    st.sampled_from([call("nope"), call("double"), call("double", number="x"), call("echo", value="$z$"), "text"]),
    st.integers(0, 5),
)
def test_a_plan_that_fails_its_check_runs_nothing(good, bad, at):
    with pytest.raises(PlanError):
        run_plan([*good[:at], bad, *good[at:]], BOX)
    assert not ran


def test_arguments_are_converted_by_the_signature():
    assert last(call("double", number="20")).result == 40
    assert last(call("label", text="00100")).result == "00100"
    assert last(call("label", text=7)).result == "7"
    assert last(call("mean", numbers="[1, 2]")).result == 1.5
    with pytest.raises(PlanError, match="boolean"):
        last(call("double", number=True))


def test_a_map_validates_every_item_first():
    assert last(call("echo", "x", value=[1, "two"]), call("double", number="$x[*]$")).status == "failed"
    assert ran == [[1, "two"]]


def test_core_utilities():
    plan = [
        call("map_func_to_list", "doubles", func_name="double", items=[1, 2]),
        call("map_func_to_list", "texts", func_name="label", items="$doubles$"),
        call("concatenate_strings", "joined", strings="$texts$", separator="+"),
        call("get_val_from_dict", "value", dictionary={"k": "$joined$"}, key="k"),
    ]
    run = run_plan(plan, BOX)
    assert run.outputs["value"] == "2+4"
    assert run_plan([saved.to_dict() for saved in standalone([run])], BOX).outputs == run.outputs


def test_a_failure_keeps_results_and_skips_the_rest():
    run = run_plan([call("double", "a", number=1), call("fail"), call("double", number=2)], BOX)
    assert [step.status for step in run.steps] == ["done", "failed", "skipped"]
    assert (run.ok, run.outputs, run.steps[1].error) == (False, {"a": 2}, "ValueError: no luck")


def test_a_map_asks_once_and_is_refused_with_nobody_to_ask():
    plan, asked = [call("get_order", "o"), call("map_func_to_list", func_name="delete_item", items="$o.skus$")], []
    assert run_plan(plan, BOX).failure.status == "refused"
    assert not ran
    assert run_plan(plan, BOX, approve=lambda question: not asked.append(question.items)).ok
    assert asked == [[{"sku": "a"}, {"sku": "b"}]]


def test_limits():
    with pytest.raises(PlanError, match="EASY_FNC_MAX_CALLS"):
        run_plan([call("get_order")] * 1_001, BOX)
    plan = [call("echo", "x", value=[1, 2, 3]), call("double", number="$x[*]$")]
    assert "EASY_FNC_MAX_MAP_ITEMS" in last(*plan, limits=Limits(map_items=2)).error
    plan = [call("echo", "x", value=list(range(500))), {"value": "sum(n * n for n in x)", "output": "y"}]
    assert "EASY_FNC_MAX_COMPUTE_STEPS" in run_plan(plan, BOX, limits=Limits(compute_steps=100)).failure.error


def test_only_parallel_functions_overlap():
    meeting = threading.Barrier(4, timeout=10)
    database = sqlite3.connect(":memory:")
    meet = tool(name="meet", parallel=True)(lambda: meeting.wait())
    query = tool(name="query")(lambda: database.execute("select 1").fetchone()[0])
    run = run_plan([call("meet")] * 4 + [call("query")], Toolbox([meet, query]))
    database.close()
    assert sorted(step.result for step in run.steps) == [0, 1, 1, 2, 3]


async def later(value: int) -> int:
    await asyncio.sleep(0)
    return value + 1


def test_async_functions_run_inside_a_running_loop_too():
    def result():
        return run_plan([call("later", value=1)], Toolbox([later])).steps[0].result

    async def inside():
        return result()

    assert result() == asyncio.run(inside()) == 2


@pytest.mark.parametrize("parallel", [False, True])
def test_a_timeout_has_an_unknown_outcome(parallel):
    hang = tool(name="hang", timeout=0.05, parallel=parallel)(lambda: time.sleep(5))
    step = run_plan([call("hang")], Toolbox([hang])).steps[0]
    assert step.status == "unknown"
    assert "outcome unknown" in step.error


def test_sys_exit_is_a_failure():
    assert "sys.exit(3)" in run_plan([call("leave")], Toolbox([tool(name="leave")(lambda: sys.exit(3))])).steps[0].error


def test_accents_saved_apart_name_the_same_function_and_leave_values_alone():
    def città(età: str) -> str:
        return età

    plan = [call("citta\u0300", "x", **{"eta\u0300": "e\u0301"})]
    assert run_plan(plan, Toolbox([città])).outputs == {"x": "e\u0301"}
