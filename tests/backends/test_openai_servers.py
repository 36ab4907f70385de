"""What OpenAI-compatible servers really send and refuse."""

import json

import pytest
from support import http_server

from easy_fnc import BackendError, Prompt
from easy_fnc.backends.openai import OpenAIBackend

ASK = [{"role": "user", "content": "Hi"}]


def streamed(handler, *deltas):
    events = [{"choices": [{"delta": delta}], "usage": None} for delta in deltas]
    events.append({"choices": [{"finish_reason": "stop"}], "usage": {"prompt_tokens": None}})
    handler.reply("".join(f"data: {json.dumps(event)}\n\n" for event in events).encode())


def piece(name=None, arguments=None, **place):
    return {"tool_calls": [{"function": {"name": name, "arguments": arguments}, **place}]}


@pytest.mark.parametrize(
    ("deltas", "values"),
    [
        ([piece("f", '{"x": 1}', id="a", index=0), piece("f", '{"x": 2}', id="b", index=0)], [1, 2]),
        ([piece("f", '{"x": 1}', id="a", index=0), piece("f", '{"x":1}', id="a", index=1)], [1]),
        ([piece("f", '{"x": 1}', id="a", index=0), piece("f", '{"x": 1}', id="b", index=1)], [1, 1]),
        ([piece("f", '{"x": 1}', id="a", index=0), piece("f", '{"x": 2}', id="a", index=1)], [1, 2]),
        ([piece("f", '{"x"', id="a", index=0), piece("f", ": 1}", index=0)], [1]),
        (
            [
                piece("f", '{"x"', id="a"),
                piece("f", '{"x"', id="b"),
                piece(None, ": 1}", id="a"),
                piece(None, ": 2}", id="b"),
            ],
            [1, 2],
        ),
        ([piece("f", "{}", id="a", index=0), piece(None, {"x": 1}, index=0)], [1]),
    ],
)
def test_streamed_calls_are_merged(deltas, values):
    with http_server(lambda handler, _: streamed(handler, *deltas)) as url:
        calls = OpenAIBackend("m", url).generate(Prompt(ASK)).tool_calls
    assert [(call["name"], json.loads(call["arguments"])) for call in calls] == [("f", {"x": x}) for x in values]


def test_what_a_reasoning_model_refuses_is_learnt_once():
    bodies = []

    def respond(handler, body):
        bodies.append(body)
        if refused := next((name for name in ("max_tokens", "temperature") if name in body), None):
            return handler.reply({"error": {"message": "Unsupported", "param": refused}}, 400)
        return streamed(handler, {"content": "Hello"})

    with http_server(respond) as url:
        backend = OpenAIBackend("o4", url)
        assert [backend.generate(Prompt(ASK, options={"temperature": 0})).text for _ in "ab"] == ["Hello"] * 2
    assert (len(bodies), bodies[-1]["max_completion_tokens"]) == (4, 2048)


@pytest.mark.parametrize(("wait", "tries"), [("0", 3), ("Wed, 21 Oct 2015 07:28:00 GMT", 3), ("3600", 1)])
def test_retry_after(wait, tries):
    seen = []
    with (
        http_server(
            lambda handler, _: (seen.append(1), handler.reply({}, 429, headers=[("Retry-After", wait)]))
        ) as url,
        pytest.raises(BackendError, match="busy"),
    ):
        OpenAIBackend("m", url).generate(Prompt(ASK))
    assert len(seen) == tries


@pytest.mark.parametrize("required", [["a"], []])
def test_strict_where_the_schema_allows(required):
    schema = {
        "type": "object",
        "properties": {"a": {"type": "string"}},
        "required": required,
        "additionalProperties": False,
    }
    bodies = []
    with http_server(lambda handler, body: (bodies.append(body), streamed(handler))) as url:
        OpenAIBackend("m", url).generate(
            Prompt(ASK, schema=schema, tools=[{"function": {"name": "f", "parameters": schema}}])
        )
    holders = bodies[0]["response_format"]["json_schema"], bodies[0]["tools"][0]["function"]
    assert ["strict" in holder for holder in holders] == [bool(required)] * 2


def test_a_repeated_start_is_not_passed_on():
    pieces = []
    with http_server(lambda handler, _: streamed(handler, {"content": "Answer"}, {"content": ": Yes"})) as url:
        assert OpenAIBackend("m", url).generate(Prompt(ASK, prefill="Answer:"), pieces.append).text == " Yes"
    assert pieces == [" Yes"]


def test_a_null_choice_is_a_backend_error():
    with (
        http_server(lambda handler, _: handler.reply(b'data: {"choices": [null]}\n\n')) as url,
        pytest.raises(BackendError),
    ):
        OpenAIBackend("m", url).generate(Prompt(ASK))
