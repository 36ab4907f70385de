import os

import pytest
from support import start_ollama, stop_ollama

SMALL = "hf:HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(autouse=True)
def _own_settings(tmp_path, monkeypatch):
    """No test sees the user's settings, conversations or templates, and none reaches a hosted model."""
    for name in list(os.environ):
        if name.startswith(("EASY_FNC_", "OPENAI_")) and name != "EASY_FNC_CACHE":
            monkeypatch.delenv(name)
    monkeypatch.setenv("EASY_FNC_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("OPENAI_BASE_URL", "")
    monkeypatch.setenv("COLUMNS", "200")
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def ollama_url():
    """A real Ollama of the tests' own."""
    url, process = start_ollama()
    yield url
    stop_ollama(process)


@pytest.fixture(scope="session")
def small_model(ollama_url):
    from easy_fnc.provision import DownloadDialog, connect

    return connect(SMALL, DownloadDialog(download=True), base_url=ollama_url)
