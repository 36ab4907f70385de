"""What real servers need, each as a mock on loopback."""

import json
import re
from contextlib import contextmanager
from pathlib import Path

import pytest
from support import fake_ollama, http_server

from easy_fnc import Agent, BackendError, ContextError, Limits, Prompt
from easy_fnc.backends.openai import OpenAIBackend

PNG = b"\x89PNG\r\n\x1a\n" + bytes(20)
CALL = {"tool_calls": [{"index": 0, "id": "functions.look:0", "function": {"name": "look", "arguments": "{}"}}]}
HELLO = Prompt([{"role": "user", "content": "Hello"}], options={"think": False, "chat_template_kwargs": {"a": 1}})


def look() -> bytes:
    return PNG


@contextmanager
def server(*replies, **model):
    """A reply is a delta, or a status and an error's message. The last is repeated."""
    pending, sent = list(replies), []

    def respond(handler, body):
        if body is None:
            return handler.reply({"data": [{"id": "m", **model}]})
        sent.append(body)
        reply = pending.pop(0) if pending[1:] else pending[0]
        if isinstance(reply, tuple):
            return handler.reply({"error": {"message": reply[1]}}, reply[0])
        return handler.reply(f"data: {json.dumps({'choices': [{'delta': reply, 'finish_reason': 'stop'}]})}\n".encode())

    with http_server(respond, lists_models=True) as url:
        yield f"{url}/v1", sent


def test_ids_reasoning_and_images_go_back_in_turn():
    with server(CALL | {"reasoning_content": "Let me see."}, {"content": [{"type": "text", "text": "A cat."}]}) as (
        url,
        sent,
    ):
        assert Agent([look], "openai:m", base_url=url).ask("What is there?").answer == "A cat."
    *_, calling, result, between, pictures = sent[-1]["messages"]
    assert (calling["reasoning_content"], result["tool_call_id"]) == ("Let me see.", "functions.look:0")
    assert (result["content"].startswith('"<a PNG image, 28 bytes'), between["role"]) == (True, "assistant")
    assert pictures["content"][0]["image_url"]["url"].startswith("data:image/png;base64,")


def test_a_model_that_does_not_see_gets_the_description_alone():
    with server(CALL, (400, "image input is not supported"), {"content": "A picture."}) as (url, sent):
        assert Agent([look], "openai:m", base_url=url).ask("What is there?").answer == "A picture."
    assert "base64" not in str(sent[-1])


@pytest.mark.parametrize("sees", [True, False])
def test_a_path_to_an_image(sees):
    def get_frame() -> Path:
        Path("frame.png").write_bytes(PNG)
        return Path("frame.png")

    with fake_ollama("get_frame()", "A road.", sees=sees) as (options, sent):
        Agent([get_frame], "fake", base_url=options[-1], options={"keep_alive": -1}).ask("What is there?")
    assert ("images" in sent[-1]["messages"][-1], sent[-1]["keep_alive"]) == (sees, -1)


def test_the_profile_and_the_users_own_settings():
    full = (400, "This model's maximum context length is 4096 tokens. You sent 3000 in the messages")
    with server((503, "Loading model"), full, {"content": "Hi"}, owned_by="vllm", max_model_len=4096) as (url, sent):
        backend = OpenAIBackend("m", url)
        assert (backend.generate(HELLO).text, backend.info.context) == ("Hi", 4096)
    assert (sent[-1]["max_tokens"], sent[-1]["repetition_penalty"]) == (1096, 1)
    assert sent[-1]["chat_template_kwargs"] == {"enable_thinking": False, "a": 1}


def test_a_small_model_on_llama_server_is_guided():
    with server({}, meta={"n_params": 2 * 10**9}) as (url, _):
        assert Agent([look], "openai:any", base_url=url).planning.name == "guided"


def test_an_error_is_called_what_it_is():
    with server((400, "Invalid schema: in context=('a',), no type")) as (url, _), pytest.raises(BackendError) as caught:
        OpenAIBackend("m", url).generate(HELLO)
    assert not isinstance(caught.value, ContextError)


def test_a_call_that_the_server_cannot_parse_goes_back_to_the_model():
    with server((500, "error parsing tool call: raw='{'"), CALL, {"content": "A cat."}) as (url, _):
        assert Agent([look], "openai:m", base_url=url).ask("What is there?").answer == "A cat."


def test_a_long_conversation_keeps_its_requests_and_says_so_once():
    with server({"content": "Noted. " * 150}) as (url, sent):
        agent = Agent([], "openai:m", base_url=url, limits=Limits(context_tokens=1500))
        events = [event for number in range(20) for event in agent.stream(f"Note {number}")]
    assert sum(event.kind == "notice" for event in events) == 1
    assert len(str(sent[-1]["messages"])) < 1500 * 5
    assert re.findall(r"Note (\d+)", str(sent[-1]["messages"])) == list(map(str, range(20)))
