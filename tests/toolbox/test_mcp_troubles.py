import json
import sys
import time
from pathlib import Path

import pytest

from easy_fnc import Agent, Limits, ScriptedBackend, Toolbox, parse_reply, run_plan

pytest.importorskip("mcp")

SERVER = """
import json, sys
def listed(name, **more): return {"name": name, "inputSchema": {"type": "object"}, **more}
WRAPPED = {"type": "object", "properties": {"result": {"type": "string"}}}
tools = [listed("order", outputSchema=WRAPPED), listed("stock", outputSchema=WRAPPED), listed("hang"), listed("grow")]
results = {"stock": {"structuredContent": {"result": '{"rope": 7}'}}}
def send(**message): print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)
for asked in map(json.loads, sys.stdin):
    method, name = asked["method"], asked.get("params", {}).get("name")
    with open("heard", "a") as file: print(name or method, file=file)
    if name == "grow":
        tools.append(listed("shrink"))
        send(method="notifications/tools/list_changed")
    if method == "initialize":
        about = {"protocolVersion": "2025-06-18", "serverInfo": {"name": "s", "version": "1"}}
        send(id=asked["id"], result=about | {"capabilities": {"tools": {}}})
    elif method.startswith("tools/") and name != "hang":
        send(id=asked["id"], result={"content": [], **results.get(name, {})} if name else {"tools": tools})
    elif "id" in asked and not name:
        send(id=asked["id"], error={"code": -32601, "message": "unknown"})
"""


@pytest.fixture
def box(_own_settings):
    shop = {"command": sys.executable, "args": ["-c", SERVER], "cwd": str(Path.cwd())}
    Path("mcp.json").write_text(json.dumps({"mcpServers": {"shop": shop, "gone": {"command": "no-such-program"}}}))
    with pytest.warns(UserWarning, match="'gone'.*left out"):
        return Toolbox.from_mcp("mcp.json")


def run(box, program, **options):
    return run_plan(parse_reply(program, box).calls, box, approve=lambda _: True, **options)


def eventually(test):
    return any(test() or time.sleep(0.05) for _ in range(200))


def test_a_call_with_no_usable_reply_is_not_retried(box):
    turn = Agent(box, ScriptedBackend(["order()"] * 3), approve=lambda _: True).ask("Order")
    assert ([step.status for step in turn.steps], Path("heard").read_text().count("order")) == (["unknown"], 1)


def test_json_inside_a_string_is_a_value(box):
    assert run(box, "n = stock()['rope']").outputs["n"] == 7


def test_a_call_that_overruns_is_cancelled(box):
    assert run(box, "hang()", limits=Limits(call_seconds=1)).failure.status == "unknown"
    assert eventually(lambda: "notifications/cancelled" in Path("heard").read_text())


def test_a_changed_list_is_taken_up_through_what_was_made_of_it(box):
    narrowed = (box + Toolbox()).without("hang").prefixed("shop")
    run(box, "grow()")
    assert eventually(lambda: narrowed.current().names == ["shop_order", "shop_stock", "shop_grow", "shop_shrink"])
