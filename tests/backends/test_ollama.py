"""The protocol, on a real Ollama and a model too small to plan well."""

import httpx
import pytest
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from easy_fnc import Agent, BackendError, ContextError, Limits, Toolbox, parse_reply
from easy_fnc.backends import Prompt
from easy_fnc.backends.ollama import OllamaBackend
from easy_fnc.backends.openai import OpenAIBackend
from easy_fnc.planners.grammar import plan_schema

HELLO = [{"role": "user", "content": "Say hello."}]


def double(number: int) -> int:
    """Double a number."""
    return 2 * number


@pytest.mark.parametrize(
    "text",
    ['[{"name": "get_weather", "params": {"location": "$city$"}, "output": "$w$"}]', "f(x=1234.5)\n  # Però, 東京!"],
)
def test_token_counts_match_the_models_own_tokenizer(ollama_url, smallest, small_model, text):
    tokenizer = Tokenizer.from_file(hf_hub_download(smallest[0].removeprefix("hf:"), "tokenizer.json"))
    body = {
        "model": small_model.info.name,
        "prompt": text,
        "raw": True,
        "stream": False,
        "options": {"num_predict": 1, "num_ctx": 8192},
    }
    counted = httpx.post(f"{ollama_url}/api/generate", json=body, timeout=120, trust_env=False).json()
    assert counted["prompt_eval_count"] == len(tokenizer.encode(text, add_special_tokens=False).ids)


@pytest.fixture(params=["native", "v1"])
def backend(request, ollama_url, small_model):
    return small_model if request.param == "native" else OpenAIBackend(small_model.info.name, f"{ollama_url}/v1")


def test_streaming_and_the_length_limit(backend):
    pieces = []
    reply = backend.generate(Prompt(HELLO, max_tokens=2, options={"temperature": 0}), pieces.append)
    assert reply.text == "".join(pieces) != ""
    assert (reply.cut, reply.generated_tokens) == (True, 2)


def test_a_started_reply_is_continued_with_log_probabilities(backend):
    reply = backend.generate(Prompt(HELLO, prefill="One, two, three,", max_tokens=1, logprobs=True))
    assert max(reply.first_tokens, key=reply.first_tokens.get) == " four"


def test_the_plan_schema_holds_the_reply(backend):
    schema = plan_schema(Toolbox([double]), must_call=True)
    schema["properties"]["thoughts"] = {"const": ""}  # this model would never stop thinking
    schema["properties"]["calls"]["maxItems"] = 1
    reply = backend.generate(
        Prompt([{"role": "user", "content": "Double 4."}], schema=schema, max_tokens=200, options={"temperature": 0})
    )
    assert [call.name for call in parse_reply(reply.text).calls] == ["double"]


def test_a_guided_turn(small_model):
    agent = Agent([double], small_model, limits=Limits(reply_tokens=400))
    assert agent.plan("Double 21.").calls[0].params == {"number": 21}


def test_overflow_and_a_missing_model_are_errors(ollama_url, small_model):
    with pytest.raises(ContextError, match="EASY_FNC_MAX_CONTEXT_TOKENS"):
        small_model.generate(Prompt([{"role": "user", "content": "word " * 9_000}]))
    with pytest.raises(BackendError, match="ollama pull absent"):
        OllamaBackend("absent", ollama_url)
