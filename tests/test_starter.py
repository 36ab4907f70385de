"""Whole turns on a real model: make test-model. With EASY_FNC_MODEL=starter, all of them run, on that model."""

import json
import os
from pathlib import Path

import httpx
import pytest
from huggingface_hub import hf_hub_download
from support import ROOT, closest_model, fake_ollama, live_stream, write_stream
from tokenizers import Tokenizer

from easy_fnc import Agent, Toolbox
from easy_fnc.provision.models import STARTER

pytestmark = pytest.mark.starter
NAME = os.environ.get("EASY_FNC_MODEL", "hf:HuggingFaceTB/SmolLM2-1.7B-Instruct")
needs_starter = pytest.mark.usefixtures("only_the_starter")
CAPTURE, LOOK = "capture_youtube_live_frame_and_save", "ask_gpt4v_about_image_file"


@pytest.fixture(scope="module")
def found(ollama_url, pytestconfig):
    return closest_model([STARTER if NAME == "starter" else NAME], ollama_url, pytestconfig)


@pytest.fixture
def starter(found):
    return found[1]


@pytest.fixture
def only_the_starter(found):
    if NAME != "starter":
        pytest.skip("takes minutes: set EASY_FNC_MODEL=starter")
    if found[0] != STARTER:
        pytest.skip(f"holds only for the starter, which cannot be had; the model is {found[0]}")


@pytest.fixture
def agent(starter, monkeypatch, tmp_path):
    """With a stream and a stand-in vision model on loopback."""
    seen = json.dumps({"vehicles": {"number_of_vehicles": 3}})
    with live_stream(write_stream(tmp_path)) as link, fake_ollama(seen, sees=True) as (options, _):
        monkeypatch.setenv("EASY_FNC_CAMERA_LINK", link)
        monkeypatch.setenv("EASY_FNC_CAMERA_HOSTS", "127.0.0.1")
        monkeypatch.setenv("OLLAMA_HOST", options[-1])
        yield Agent(Toolbox.from_file(ROOT / "functions.py"), starter)


def test_the_import_counts_tokens_as_the_models_own_tokenizer_does(found, starter, ollama_url):
    text = 'r1 = find("Però, 東京!")\n  # 1234567.5\tdon\'t  [x["id"] for x in r1]\n\n'
    repo = found[0].removeprefix("hf:")
    tokens = Tokenizer.from_file(hf_hub_download(repo, "tokenizer.json")).encode(text, add_special_tokens=False).ids
    options = {"num_predict": 1, "num_ctx": starter.info.context}
    body = {"model": starter.info.name, "prompt": text, "raw": True, "stream": False, "options": options}
    counted = httpx.post(f"{ollama_url}/api/generate", json=body, timeout=300, trust_env=False).json()
    assert counted["prompt_eval_count"] == len(tokens)


def test_the_main_job(agent):
    turn = agent.ask("Can you get me a random city and the weather forecast for it?")
    city, forecast = turn.steps
    assert (city.name, forecast.name, forecast.params) == (
        "get_random_city",
        "get_weather_forecast",
        {"location": city.result},
    )
    assert city.result in turn.answer


@needs_starter
def test_small_talk_calls_nothing(agent):
    turn = agent.ask("Good evening!")
    assert turn.answer
    assert not turn.steps


@needs_starter
def test_a_frame_and_then_a_question_about_it(agent):
    (captured,) = agent.ask("Capture a frame from the live stream").steps
    (looked,) = agent.ask("Can you extract information from this file?").steps
    assert (captured.name, looked.name, looked.ok) == (CAPTURE, LOOK, True)
    assert Path(looked.params["path"]) == captured.result


@needs_starter
def test_both_in_one_chain(agent):
    turn = agent.ask("Capture a frame from the live stream and extract information from it")
    assert [(step.name, step.ok) for step in turn.steps] == [(CAPTURE, True), (LOOK, True)]


@needs_starter
def test_italian(starter):
    reply = Agent(Toolbox.from_file(ROOT / "examples/italiano.py"), starter).plan(
        "Crea un prodotto di nome AIR size L price 100"
    )
    assert [(call.name, call.params) for call in reply.calls] == [
        ("create_product", {"product_name": "AIR", "size": "L", "price": 100})
    ]


@needs_starter
def test_the_main_job_on_tools_known_only_by_their_openai_schemas(starter):
    functions = Toolbox.from_file(ROOT / "functions.py")
    schemas = Toolbox.from_schemas(functions.openai()[:3])
    city, forecast = Agent(schemas, starter).plan("What is the weather in a random city?").calls
    assert (city.name, forecast.params) == ("get_random_city", {"location": f"${city.output}$"})
