"""Who ends a server, with a stand-in for Ollama."""

import os
import subprocess
import sys
import time
from pathlib import Path

import httpx
import pytest
from support import cli, fake_ollama, free_port

STAND_IN = """
import http.server, os
class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self): self.send_response(200); self.end_headers()
http.server.HTTPServer(("127.0.0.1", int(os.environ["OLLAMA_HOST"].split(":")[1])), Handler).serve_forever()
"""


@pytest.fixture(autouse=True)
def _stand_in(tmp_path, monkeypatch):
    Path("ollama").write_text(f"#!{sys.executable}{STAND_IN}")
    Path("ollama").chmod(0o700)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("EASY_FNC_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("OLLAMA_HOST", f"127.0.0.1:{free_port()}")


def started(idle_seconds):
    script = (
        "from easy_fnc.provision import DownloadDialog, server;"
        f"print(server.find_ollama(DownloadDialog(False, {idle_seconds})))"
    )
    return subprocess.check_output([sys.executable, "-c", script], text=True, timeout=60).strip()


def is_up(url):
    try:
        return httpx.get(url, trust_env=False).is_success
    except httpx.HTTPError:
        return False


def test_the_library_stops_its_own():
    assert not is_up(started(0))


def test_a_commands_server_stays_until_it_is_stopped():
    assert is_up(url := started(120))
    assert url in cli("stop").stdout
    assert not is_up(url)


def test_it_ends_when_idle():
    url, deadline = started(3), time.monotonic() + 30
    while is_up(url):
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_another_server_is_left_alone():
    with fake_ollama() as (model, _):
        assert "No Ollama" in cli("stop", OLLAMA_HOST=model[-1]).stdout
        assert is_up(model[-1])
