import json
import runpy
import sys
from pathlib import Path

import pytest
from support import DATA, asgi_server, call, cli, http_server

from easy_fnc import Toolbox, ToolboxError, run_plan
from easy_fnc.toolbox.mcp_config import read_config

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
    again = run_plan([call("pages"), call("attachment")], box)
    assert [step.result for step in again.steps] == [[{"n": 1}, {"n": 2}], "Buy milk"]


def test_a_file_as_an_editor_writes_it(monkeypatch):
    monkeypatch.setenv("API_KEY", "k")
    Path(".vscode").mkdir()
    Path(".env").write_text("C='from a file'")
    Path(".vscode/mcp.json").write_text(
        """{"servers": { // mine
          "a": {"command": "${workspaceFolder}/run", "envFile": ".env",
                "env": {"A": "${input:api-key}${env:API_KEY}", "B": "${UNSET:-fallback}"},},
          "b": {"disabled": true, "env": {"A": "${UNSET}"}}}}"""
    )
    (entry,) = read_config(Path(".vscode/mcp.json")).values()
    assert (entry.command, entry.env) == (f"{Path.cwd()}/run", {"A": "kk", "B": "fallback", "C": "from a file"})


def test_sse_choices_for_each_server_and_clashing_names():
    with asgi_server(runpy.run_path(DATA / "mcp_server.py")["server"].sse_app()) as url:
        entry = {"type": "sse", "url": f"{url}/sse"}
        servers = {"a": entry | {"only": ["shout"], "bind": {"text": "hi"}}, "b": entry | {"only": ["shout", "pages"]}}
        Path("mcp.json").write_text(json.dumps({"mcpServers": servers}))
        box = Toolbox.from_mcp("mcp.json")
        assert (box.names, run_plan([call("a_shout")], box).steps[0].result) == (["a_shout", "b_shout", "pages"], "HI")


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
