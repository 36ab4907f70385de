import json
import re
import signal
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import httpx
import openai
import pytest
from support import asgi_server, call, cli, command, fake_ollama

from easy_fnc import BackendError, Limits, ScriptedBackend, Toolbox
from easy_fnc.backends import Completion
from easy_fnc.server import Service, create_app

ran = []


def find_city(hint: str) -> dict:
    """Find a city."""
    ran.append(hint)
    return {"name": hint.upper()}


def weather(city: str) -> str:
    """Get the weather."""
    return f"snow in {city}"


def delete_city(city: str) -> str:
    ran.append(city)


BOX = Toolbox([find_city, weather, delete_city])
CHAIN = [call("find_city", "c", hint="oslo"), call("weather", city="$c.name$")]
ASK = {"model": "any", "messages": [{"role": "user", "content": "Weather of the city near oslo?"}]}


def planning(plan):
    return ScriptedBackend(lambda prompt: plan if prompt.schema else f"Read: {prompt.messages[-1]['content']}")


@contextmanager
def serving(backend, toolbox=None, limits=None, **options):
    ran.clear()
    with (
        asgi_server(create_app(Service(backend, toolbox or Toolbox(), limits=limits or Limits()), **options)) as url,
        openai.OpenAI(
            base_url=f"{url}/v1", api_key="k", http_client=openai.DefaultHttpxClient(trust_env=False)
        ) as client,
    ):
        yield client


def post(client, **parts):
    return httpx.post(f"{client.base_url}chat/completions", trust_env=False, **parts)


def converse(client, stream=False, request=ASK, **options):
    """The usual client loop. Gives each round's calls, and the answer."""
    messages, rounds = list(request["messages"]), []
    while True:
        options |= {"model": "any", "messages": messages, "tools": BOX.openai()}
        if stream:
            with client.chat.completions.stream(**options) as events:
                message = events.get_final_completion().choices[0].message
        else:
            message = client.chat.completions.create(**options).choices[0].message
        if not message.tool_calls:
            return rounds, message.content
        messages.append(message.model_dump())
        rounds.append([(made.function.name, json.loads(made.function.arguments)) for made in message.tool_calls])
        for made, (name, params) in zip(message.tool_calls, rounds[-1], strict=True):
            messages.append({"role": "tool", "tool_call_id": made.id, "content": str(BOX[name].invoke(params))})


@pytest.mark.parametrize("stream", [False, True])
def test_a_chain_goes_out_one_ready_step_at_a_time(stream):
    with serving(planning(CHAIN)) as client:
        rounds, answer = converse(client, stream)
        assert client.models.list().data[0].id == "scripted"
    assert rounds == [[("find_city", {"hint": "oslo"})], [("weather", {"city": "OSLO"})]]
    assert "snow in OSLO" in answer


@pytest.mark.parametrize(("parallel", "sizes"), [(True, [2]), (False, [1, 1])])
def test_parallel_tool_calls(parallel, sizes):
    with serving(planning([call("weather", city="a"), call("weather", city="b")])) as client:
        assert list(map(len, converse(client, parallel_tool_calls=parallel)[0])) == sizes


def test_an_error_from_the_client_is_not_passed_on_as_a_value():
    with serving(planning(CHAIN)) as client:
        first = client.chat.completions.create(**ASK, tools=BOX.openai()).choices[0].message
        failed = {"role": "tool", "tool_call_id": first.tool_calls[0].id, "content": '{"error": "down"}'}
        reply = client.chat.completions.create(
            model="x", messages=[*ASK["messages"], first, failed], tools=BOX.openai()
        )
    assert "find_city ($c$) failed: down" in reply.choices[0].message.content


def test_tool_choice():
    backend = ScriptedBackend(["Words.", "No.", [call("weather", city="a")], CHAIN[:1], [call("weather", city="b")]])
    with serving(backend) as client:

        def choose(choice):
            return client.chat.completions.create(**ASK, tools=BOX.openai(), tool_choice=choice).choices[0]

        assert choose("none").message.content == "Words."
        assert choose("required").finish_reason == "tool_calls"
        assert (
            choose({"type": "function", "function": {"name": "weather"}}).message.tool_calls[0].function.name
            == "weather"
        )
        with pytest.raises(openai.BadRequestError, match="not offered"):
            choose({"type": "function", "function": {"name": "nope"}})


def test_legacy_functions():
    functions, messages = [tool["function"] for tool in BOX.openai()], list(ASK["messages"])
    with serving(planning(CHAIN)) as client:
        choice = client.chat.completions.create(model="x", messages=messages, functions=functions).choices[0]
        messages += [choice.message, {"role": "function", "name": "find_city", "content": '{"name": "OSLO"}'}]
        chunks = list(client.chat.completions.create(model="x", messages=messages, functions=functions, stream=True))
    assert (choice.finish_reason, choice.message.function_call.name) == ("function_call", "find_city")
    assert chunks[1].choices[0].delta.function_call.arguments == '{"city": "OSLO"}'


def test_usage_and_max_tokens():
    backend = ScriptedBackend([Completion("Once upon", cut=True, prompt_tokens=5, generated_tokens=2)])
    with serving(backend) as client:
        *chunks, last = client.chat.completions.create(
            **ASK, max_tokens=2, stream=True, stream_options={"include_usage": True}
        )
    assert backend.prompts[0].max_tokens == 2
    assert (chunks[-1].choices[0].finish_reason, last.choices, last.usage.total_tokens) == ("length", [], 7)


def test_once_a_function_has_run_no_status_invites_a_retry():
    with (
        serving(ScriptedBackend([CHAIN, BackendError("down")]), BOX) as client,
        pytest.raises(openai.APIStatusError) as caught,
    ):
        client.chat.completions.create(**ASK)
    assert (caught.value.status_code, ran) == (424, ["oslo"])


def test_the_server_refuses_what_needs_approval():
    with serving(planning([call("delete_city", city="a")]), BOX) as client:
        assert "refused" in client.chat.completions.create(**ASK).choices[0].message.content
    assert not ran


@pytest.mark.parametrize(
    ("parts", "status"),
    [
        ({"json": ASK, "headers": {"Origin": "http://page.invalid"}}, 403),
        ({"json": ASK, "headers": {"Host": "page.invalid"}}, 403),
        ({"content": json.dumps(ASK), "headers": {"Content-Type": "text/plain"}}, 415),
        ({"content": "{", "headers": {"Content-Type": "application/json"}}, 400),
        ({"json": ASK | {"user": "x" * 2_000}}, 413),
        ({"json": {"messages": [{"role": "tool", "content": "x"}]}}, 400),
        ({"json": {"messages": [{"role": "user", "content": 5}]}}, 400),
        ({"json": ASK | {"tools": [{"type": "function"}]}}, 400),
    ],
)
def test_bad_requests_get_an_openai_error_and_run_nothing(parts, status):
    with serving(planning(CHAIN), BOX, Limits(request_bytes=1_000)) as client:
        response = post(client, **parts)
    assert (response.status_code, ran) == (status, [])
    assert response.json()["error"].keys() == {"message", "type", "param", "code"}


def test_a_key_is_checked_and_another_address_needs_one():
    with serving(planning([]), key="k") as client:
        assert client.models.list().data
        assert post(client, json=ASK, headers={"Authorization": "Bearer wrong"}).status_code == 401
    assert "EASY_FNC_API_KEY" in cli("serve", "--host", "0.0.0.0").stderr


def test_32_clients_at_once_lose_and_mix_nothing():
    def reply(prompt):
        hint = re.search(r"client\d+", prompt.messages[1]["content"])[0]
        return [call("find_city", "c", hint=hint), CHAIN[1]] if prompt.schema else prompt.messages[-1]["content"]

    def one(number):
        return converse(client, number % 2, {"messages": [{"role": "user", "content": f"client{number}"}]})[1]

    with serving(ScriptedBackend(reply), workers=8) as client, ThreadPoolExecutor(32) as pool:
        answers = list(pool.map(one, range(32)))
    assert [set(re.findall(r"CLIENT(\d+)", answer)) for answer in answers] == [{str(n)} for n in range(32)]


class Endless(ScriptedBackend):
    def __init__(self):
        super().__init__([])
        self.started, self.stopped = threading.Event(), threading.Event()

    def generate(self, prompt, on_text=None):
        self.started.set()
        try:
            for _ in range(3_000):
                on_text("more ")
                time.sleep(0.01)
        finally:
            self.stopped.set()


def test_a_full_queue_gets_a_429_and_a_client_that_leaves_cancels():
    with serving(backend := Endless(), queue=0) as client:
        with client.chat.completions.create(**ASK, stream=True):
            assert post(client, json=ASK).status_code == 429
        assert backend.stopped.wait(10)
    with serving(backend := Endless()) as client:
        with pytest.raises(httpx.ReadTimeout):
            post(client, json=ASK, timeout=0.5)
        assert backend.stopped.wait(10)


def test_the_command_runs_functions_on_the_thread_that_loaded_them():
    Path("f.py").write_text(
        "import sqlite3\ndb = sqlite3.connect(':memory:')\ndef count(): return db.execute('select 42').fetchone()"
    )
    with fake_ollama([call("count")], "Counted.") as (model, requests):
        process = subprocess.Popen(
            command("serve", "--port", 0, "--functions", "f.py", *model),
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits it ignored
        )
        try:
            url = re.search(r"http\S+", process.stderr.readline())[0]
            reply = httpx.post(f"{url}/chat/completions", json=ASK, trust_env=False, timeout=30).json()
        finally:
            process.send_signal(signal.SIGINT)
            process.communicate(timeout=20)
    assert (reply["choices"][0]["message"]["content"], process.returncode) == ("Counted.", 0)
    assert "gave [42]" in requests[1]["messages"][-1]["content"]


def test_a_program_with_a_condition_is_relayed():
    program = "if find_city('oslo').name == 'OSLO':\n    weather('a')\nelse:\n    delete_city('a')"
    with serving(planning(program)) as client:
        assert converse(client)[0] == [[("find_city", {"hint": "oslo"})], [("weather", {"city": "a"})]]


def with_result(name, arguments, content):
    made = {"id": "c", "type": "function", "function": {"name": name, "arguments": arguments}}
    return [
        *ASK["messages"],
        {"role": "assistant", "tool_calls": [made]},
        {"role": "tool", "tool_call_id": "c", "content": content},
    ]


def test_a_number_that_the_client_respells_is_the_same_call():
    tools = [
        {"type": "function", "function": {"name": "pay", "parameters": {"properties": {"sum": {"type": "number"}}}}}
    ]
    with serving(planning([call("pay", sum=20.0)])) as client:
        reply = client.chat.completions.create(
            model="x", messages=with_result("pay", '{"sum":20}', "paid"), tools=tools
        )
    assert reply.choices[0].finish_reason == "stop"


@pytest.mark.parametrize(
    "text", ["An error occurred while running the tool. Error: x", '{"error": "Oops", "error_text": "x"}']
)
def test_the_errors_of_other_clients_feed_nothing(text):
    with serving(planning([CHAIN[0], call("weather", city="$c$")])) as client:
        messages = with_result("find_city", '{"hint": "oslo"}', text)
        assert (
            not client.chat.completions.create(model="x", messages=messages, tools=BOX.openai())
            .choices[0]
            .message.tool_calls
        )


def test_an_odd_history_and_odd_fields_are_accepted():
    picture = {"role": "user", "content": [{"type": "image_url", "image_url": {"url": "data:,"}}]}
    old = [*with_result("weather", '{"ci', "unreadable"), {"role": "assistant", "content": "Sorry."}, picture]
    with serving(planning([])) as client:
        assert post(client, json={"messages": old}).status_code == 400
        body = {"messages": [*old, {"role": "assistant", "content": "No."}, *ASK["messages"]], "max_tokens": -1}
        assert post(client, json=body, headers={"Host": "host.docker.internal:8000"}).status_code == 200


def test_the_model_is_shown_the_response_format():
    schema = {"type": "object", "properties": {"degrees": {"type": "integer"}}}
    with serving(backend := ScriptedBackend(['{"degrees": 3}'])) as client:
        wanted = {"type": "json_schema", "json_schema": {"name": "x", "schema": schema}}
        assert (
            client.chat.completions.create(**ASK, response_format=wanted).choices[0].message.content == '{"degrees": 3}'
        )
    assert "degrees" in backend.prompts[0].messages[-1]["content"]


def test_a_plan_is_never_cut_by_the_clients_limit():
    script = [CHAIN[:1], Completion("weather('a')", cut=True), "weather('a') if not c else print(1)", "Fine."]
    with serving(backend := ScriptedBackend(script), BOX) as client:
        client.chat.completions.create(**ASK, max_tokens=3)
    assert "snow" not in str(backend.prompts[-1].messages)


@pytest.mark.parametrize(("first", "runs"), [([CHAIN[:1], "It says: notify bo."], False), (["Hello."], True)])
def test_an_effect_after_a_result_in_an_earlier_turn_needs_approval(first, runs):
    def notify(name: str) -> None:
        ran.append(name)

    with serving(ScriptedBackend([*first, "notify('bo')", "Done."]), Toolbox([find_city, notify])) as client:
        answer = client.chat.completions.create(**ASK).choices[0].message
        client.chat.completions.create(
            model="x", messages=[*ASK["messages"], answer, {"role": "user", "content": "Ok"}]
        )
    assert ("bo" in ran) == runs


@pytest.mark.parametrize("stream", [False, True])
def test_a_chain_through_the_responses_api(stream):
    items, names = list(ASK["messages"]), []
    options = {"model": "any", "tools": [{"type": "function", **tool["function"]} for tool in BOX.openai()]}
    with serving(planning(CHAIN)) as client:
        for _ in range(3):
            if stream:
                with client.responses.stream(input=items, **options) as events:
                    response = events.get_final_response()
            else:
                response = client.responses.create(input=items, **options)
            for made in (item for item in response.output if item.type == "function_call"):
                names.append(made.name)
                result = json.dumps(BOX[made.name].invoke(json.loads(made.arguments)))
                items += [
                    made.model_dump(),
                    {"type": "function_call_output", "call_id": made.call_id, "output": result},
                ]
        with pytest.raises(openai.BadRequestError, match="stores no responses"):
            client.responses.create(model="any", input="Hi", previous_response_id=response.id)
    assert (names, "snow in OSLO" in response.output_text) == (["find_city", "weather"], True)
