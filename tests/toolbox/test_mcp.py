import json
import runpy
import sys
from pathlib import Path

import pytest
from support import DATA, asgi_server, call, cli, http_server

from easy_fnc import Toolbox, ToolboxError, run_plan

pytest.importorskip("mcp")


def config(**entry):
    entry = {"command": sys.executable, "args": [str(DATA / "mcp_server.py")]} | entry
    Path("my servers.json").write_text("\ufeff" + json.dumps({"mcpServers": {"notes": entry}}), encoding="utf-8")
    return "my servers.json"


def test_calls_approvals_and_a_server_that_dies(monkeypatch):
    monkeypatch.setenv("MY_MARK", "!")
    box = Toolbox.from_mcp(config(env={"MARK": "${MY_MARK}"}))
    plan = [call("shout", "loud", text="é"), call("keep_note", "note", text="$loud$")]
    assert [step.status for step in run_plan(plan, box).steps] == ["done", "refused"]
    assert run_plan(plan, box, approve=lambda _: True).outputs["note"] == {"kept": "É!"}
    died, after = run_plan([call("crash"), call("shout", text="a")], box).steps
    assert (died.status, after.status) == ("unknown", "skipped")
    assert "'notes'" in died.error


def test_a_server_at_a_url():
    with asgi_server(runpy.run_path(DATA / "mcp_server.py")["server"].streamable_http_app()) as url:
        box = Toolbox.from_mcp(config(command="", url=f"{url}/mcp"))
        assert run_plan([call("shout", "loud", text="é")], box).outputs == {"loud": "É"}


def test_one_chain_mixes_python_rest_and_mcp():
    Path("functions.py").write_text("def exclaim(text: str) -> str:\n    return text + '!'\n")
    plan = [call("get_word", "w"), call("shout", "s", text="$w.word$"), call("exclaim", "e", text="$s$")]
    Path("plan.json").write_text(json.dumps(plan))
    document = {"openapi": "3.1.0", "paths": {"/word": {"get": {}}}}
    with http_server(lambda handler, _: handler.reply({"word": "hi"} if handler.path == "/word" else document)) as url:
        done = cli("run", "plan.json", "--json", "--openapi", f"{url}/openapi.json", "--mcp", config())
    assert json.loads(done.stdout)["outputs"]["e"] == "HI!"


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"command": "no-such-program"}, "Cannot start .*no-such-program"),
        ({"args": ["-c", "raise SystemExit('no licence')"]}, "it last said: no licence"),
        ({"args": "one"}, "args"),
        ({"env": {"A": "${NOT_SET_ANYWHERE}"}}, "NOT_SET_ANYWHERE"),
    ],
)
def test_a_server_that_cannot_start(entry, message):
    with pytest.raises(ToolboxError, match=message):
        Toolbox.from_mcp(config(**entry))
