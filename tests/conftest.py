import os

import pytest
from support import closest_model, start_ollama, stop_ollama

SMALL = [f"hf:HuggingFaceTB/SmolLM2-{size}-Instruct" for size in ("135M", "360M", "1.7B")]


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
def smallest(ollama_url, pytestconfig):
    return closest_model(SMALL, ollama_url, pytestconfig)


@pytest.fixture
def small_model(smallest):
    return smallest[1]
