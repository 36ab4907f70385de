import json

import pytest
from support import http_server

from easy_fnc import Agent, BackendError, EasyFncError, Prompt, tool
from easy_fnc.backends.openai import OpenAIBackend


@tool(name="math.double")
def double(number: int) -> int:
    return 2 * number


def events(*deltas, reason="stop"):
    choices = [*({"delta": delta} for delta in deltas), {"delta": {}, "finish_reason": reason}]
    return (
        "".join(f"data: {json.dumps({'choices': [choice]})}\n\n" for choice in choices).encode() + b"data: [DONE]\n\n"
    )


def test_native_calls_arrive_in_pieces_and_results_go_back(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", " sk-secret\n")
    pieces = [{"name": "math_double", "arguments": '{"num'}, {"arguments": 'ber": 4}'}]
    replies, seen = (
        [events(*({"tool_calls": [{"index": 0, "function": p}]} for p in pieces)), events({"content": "8."})],
        [],
    )

    def respond(handler, body):
        seen.append((handler.headers["Authorization"], body))
        handler.reply(replies.pop(0))

    with http_server(respond) as url:
        turn = Agent([double], "openai:big", base_url=f"{url}/v1").ask("Double 4")
    key, body = seen[1]
    calling, result = body["messages"][-2:]
    assert (turn.answer, key, body["tools"][0]["function"]["name"]) == ("8.", "Bearer sk-secret", "math_double")
    assert result == {"role": "tool", "content": "8", "tool_call_id": calling["tool_calls"][0]["id"]}


@pytest.mark.parametrize(
    "body", [{"error": {"message": "bad sk-secret"}}, {"message": "bad sk-secret"}, b"bad sk-secret"]
)
def test_no_error_shows_the_key(body, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    with (
        http_server(lambda handler, _: handler.reply(body, 401)) as url,
        pytest.raises(BackendError, match=r"bad \*\*\*\. Check"),
    ):
        Agent([double], "openai:big", base_url=url).ask("Hi")


def test_a_stream_that_just_stops_is_an_error():
    with http_server(lambda handler, _: handler.reply(events({"content": "Hel"}, reason=None))) as url:
        agent = Agent([double], "openai:big", base_url=url)
        with pytest.raises(BackendError, match="stopped before its end"):
            agent.ask("Hi")


@pytest.mark.parametrize(("base_url", "message"), [(None, "OPENAI_API_KEY"), ("localhost:8000", "not a base URL")])
def test_missing_settings(base_url, message):
    with pytest.raises(EasyFncError, match=message):
        Agent([double], "openai:big", base_url=base_url)


def test_a_server_that_offers_to_keep_a_connection_and_then_drops_it():
    def respond(handler, _):
        if handler.protocol_version == "HTTP/1.1":  # a second request on this connection
            raise ConnectionError
        handler.protocol_version, handler.close_connection = "HTTP/1.1", False
        handler.reply(events({"content": "Hello."}))

    with http_server(respond) as url:
        agent = Agent([double], "openai:big", base_url=f"{url}/v1")
        assert [agent.ask("Hi").answer for _ in range(2)] == ["Hello.", "Hello."]


def test_a_reply_tells_where_another_token_was_nearly_as_likely():
    def chunk(*ranked):
        top = [{"token": token, "logprob": logprob} for token, logprob in ranked]
        return {"delta": {"content": ranked[0][0]}, "logprobs": {"content": [top[0] | {"top_logprobs": top}]}}

    chunks = [
        chunk(("Go", -0.7), ("Going", -0.7), ("Run", -5.0)),
        chunk((" left", -0.6), (" right", -0.8)),
        {"delta": {}, "finish_reason": "stop"},
    ]
    stream = "".join(f"data: {json.dumps({'choices': [choice]})}\n\n" for choice in chunks).encode()
    with http_server(lambda handler, _: handler.reply(stream)) as url:
        reply = OpenAIBackend("small", url).generate(Prompt([{"role": "user", "content": "Which way?"}], logprobs=True))
    assert (reply.first_tokens["Run"], reply.forks) == (-5.0, [(2, " left", " right", 0.82)])
