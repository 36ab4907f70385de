"""Against a mock that behaves as Ollama's sources say."""

from contextlib import contextmanager

import pytest
from support import http_server

from easy_fnc import Agent, BackendError, Prompt
from easy_fnc.backends.ollama import OllamaBackend

ASK = [{"role": "user", "content": "Hi"}]
SCHEMA = {"type": "object"}


@contextmanager
def ollama(name, version="0.24.0", closes_replies=False, reply="{}", **shown):
    sent = []

    def respond(handler, body):
        if handler.path in ("/api/version", "/api/show"):
            return handler.reply({"version": version, "capabilities": ["completion", "thinking"]} | shown)
        if body.get("_debug_render_only"):
            text = "".join(f"<{m['role']}>{m['content']}" for m in body["messages"])
            is_open = body["messages"][-1]["role"] == "assistant" and not closes_replies
            return handler.reply({"_debug_info": {"rendered_template": text + "<assistant>" * (not is_open)}})
        sent.append(body | {"path": handler.path})
        return handler.reply({"message": {"content": reply}, "done": True})

    with http_server(respond) as url:
        yield OllamaBackend(name, url), sent


@pytest.mark.parametrize(
    ("name", "facts", "path", "think"),
    [
        ("qwen3.5:4b", {}, "/api/generate", False),
        ("qwen3.5:4b", {"version": "0.31.2"}, "/api/chat", False),
        ("gpt-oss:20b", {}, "/api/chat", "low"),
        ("qwen3:4b", {}, "/api/chat", True),
        ("qwen3:4b-instruct", {"capabilities": ["completion"]}, "/api/chat", False),
        ("unheard-of", {"thinking": {"values": ["low", "high"]}}, "/api/chat", "low"),
    ],
)
def test_each_family_gets_a_request_that_keeps_its_format(name, facts, path, think):
    with ollama(name, **facts) as (backend, sent):
        backend.generate(Prompt(ASK, schema=SCHEMA, options={"think": False}))
    assert (sent[0]["path"], sent[0]["think"], sent[0]["format"]) == (path, think, SCHEMA)
    assert sent[0]["options"]["presence_penalty"] == sent[0]["options"]["frequency_penalty"] == 0
    assert backend.info.logprobs == (not think)


def test_a_reply_that_the_template_would_close_is_continued_raw():
    with ollama("gemma4", closes_replies=True) as (backend, sent):
        backend.generate(Prompt(ASK, prefill="Kind:"))
    assert (sent[0]["raw"], sent[0]["prompt"]) == (True, "<user>Hi<assistant>Kind:")
    with ollama("llama3.2") as (backend, sent):
        backend.generate(Prompt(ASK, prefill="Kind:"))
    assert sent[0]["messages"][-1] == {"role": "assistant", "content": "Kind:"}


@pytest.mark.parametrize(("version", "is_held"), [("0.24.0", False), ("0.30.0", True)])
def test_a_grammar_that_would_be_cut_is_left_off(version, is_held):
    schema = {"type": "object", "properties": {f"an_optional_field_{n}": {"type": "string"} for n in range(45)}}
    for name in ("the_address_to_deliver_to", "params", "calls"):
        schema = {"type": "object", "properties": {name: schema}}
    with ollama("any", version) as (backend, sent):
        backend.generate(Prompt(ASK, schema=schema))
    assert ("format" in sent[0]) == is_held


def test_an_empty_reply_is_an_error():
    with ollama("any", reply="") as (backend, _), pytest.raises(BackendError, match="empty"):
        Agent([abs], backend).ask("Hi")


@pytest.mark.parametrize(("name", "planner"), [("qwen3.5:4b", "one-reply"), ("qwen2.5:3b", "guided")])
def test_a_model_that_loses_its_cache_gets_a_prompt_that_only_grows(name, planner):
    with ollama(name, model_info={"general.parameter_count": 3.5e9}) as (backend, _):
        assert Agent([], backend).planning.name == planner
