"""What an application needs: async, events, typed output, pauses and saved state."""

import asyncio
import contextvars
import json
import threading
from pathlib import Path

import pytest
from pydantic import BaseModel
from support import DATA

import easy_fnc
from easy_fnc import Agent, Completion, Listener, OutputError, Recorder, ScriptedBackend, StateError, tool

USER = contextvars.ContextVar("user")
sent = []


def contacts() -> list[str]:
    return ["ann", "bo"]


@tool(confirm=True)
def send(to: str) -> None:
    sent.append(to)


@pytest.fixture(autouse=True)
def _nothing_sent():
    sent.clear()


def test_async_tools_run_on_the_callers_loop_and_sync_ones_beside_it():
    released, heard = threading.Event(), []

    async def which_loop() -> int:
        asyncio.get_running_loop().call_later(0.05, released.set)
        return id(asyncio.get_running_loop())

    def wait_for_loop() -> bool:
        return released.wait(10)

    class Hears(Listener):
        async def answering(self, piece):
            heard.append(piece)

    async def approve(question):
        return True

    async def main():
        backend = ScriptedBackend(["which_loop()\nwait_for_loop()\nsend('ann')", "Sent."])
        turn = await Agent([which_loop, wait_for_loop, send], backend, approve=approve, listener=Hears()).ask_async(
            "Go"
        )
        return [step.result for step in turn.steps] == [id(asyncio.get_running_loop()), True, None]

    assert asyncio.run(main())
    assert (sent, heard) == (["ann"], ["Sent."])


def test_cancelling_stops_the_turn_and_keeps_its_record():
    async def main():
        async def hang() -> None:
            task.cancel()
            await asyncio.sleep(30)

        agent = Agent(
            [contacts, hang, send], ScriptedBackend(["contacts()\nhang()\nsend('bo')"]), approve=lambda _: True
        )
        task = asyncio.ensure_future(agent.ask_async("Go"))
        with pytest.raises(asyncio.CancelledError):
            await task
        return agent.conversation.turns[0]

    assert [step.status for step in asyncio.run(main()).steps] == ["done", "unknown", "skipped"]
    assert not sent


def test_async_tools_share_one_loop_across_turns_and_threads():
    loops = set()

    async def note() -> None:
        loops.add(asyncio.get_running_loop())

    def ask():
        assert Agent([note], ScriptedBackend(["note()", "Ok."])).ask("Go").ok

    async def inside_a_loop():
        ask()

    ask()
    asyncio.run(inside_a_loop())
    (thread := threading.Thread(target=ask)).start()
    thread.join()
    assert len(loops) == 1


def test_context_variables_reach_parallel_tools():
    @tool(parallel=True)
    def who(n: int) -> str:
        return USER.get()

    USER.set("ann")
    turn = Agent([who], ScriptedBackend(["who(1)\nwho(2)", "Ann."])).ask("Who?")
    assert [step.result for step in turn.steps] == ["ann", "ann"]


@pytest.mark.parametrize("is_async", [False, True])
def test_events(is_async):
    agent = Agent([contacts], ScriptedBackend(["contacts()", "Ann and Bo."]))

    async def collected():
        return [event async for event in agent.stream_async("Who?")]

    events = asyncio.run(collected()) if is_async else list(agent.stream("Who?"))
    assert list(dict.fromkeys(event.kind for event in events)) == ["plan", "step", "text", "turn"]
    assert [event.step.status for event in events if event.kind == "step"] == ["running", "done"]
    assert "".join(event.text for event in events if event.kind == "text") == events[-1].turn.answer


class Count(BaseModel):
    people: int


def test_output_is_retried_with_its_error():
    backend = ScriptedBackend(["contacts()", '{"people": "two"}', Completion('{"people": 2}', generated_tokens=7)])
    turn = Agent([contacts], backend).ask("How many?", output=Count)
    assert (turn.output, turn.usage.requests, turn.usage.generated_tokens) == (Count(people=2), 3, 7)
    assert "people" in backend.prompts[-1].messages[-1]["content"]
    assert backend.prompts[-1].schema["required"] == ["people"]
    with pytest.raises(OutputError):
        Agent([], ScriptedBackend(lambda prompt: "Many.")).ask("How many?", output=Count)


def test_a_paused_turn_goes_on_in_another_agent():
    first = Agent([contacts, send], ScriptedBackend(["for c in contacts():\n    send(c)"]), approve="pause")
    assert first.ask("Greet all").pending[0].items == [{"to": "ann"}, {"to": "bo"}]
    with pytest.raises(StateError, match="resume"):
        first.ask("Hello?")
    other = Agent([contacts, send], ScriptedBackend(["Sent."]), approve="pause")
    other.restore(json.loads(json.dumps(first.state())))
    assert (sent, other.resume(True).answer, sent) == (sent, "Sent.", ["ann", "bo"])
    with pytest.raises(StateError):
        other.resume(True)


def test_a_state_of_version_1_resumes_and_one_that_does_not_fit_is_refused():
    state = json.loads((DATA / "state-1.json").read_bytes())
    with pytest.raises(StateError, match="send"):
        Agent([contacts], ScriptedBackend([])).restore(state)
    agent = Agent([contacts, send], ScriptedBackend(["Sent."]), approve="pause")
    agent.restore(state)
    assert (len(agent.resume(True).changes), sent) == (2, ["ann", "bo"])


def test_a_saved_conversation_loads_into_an_agent():
    with Agent(
        [contacts], ScriptedBackend(["last = contacts()[-1]", "Bo."]), listener=Recorder(Path("c.jsonl"))
    ) as agent:
        agent.ask("Who is last?")
    other = Agent([send], ScriptedBackend(["send(last)", "Sent."]), approve=lambda _: True)
    other.load("c.jsonl")
    other.ask("Write to them")
    assert sent == ["bo"]


def test_spans_follow_the_genai_conventions():
    from opentelemetry import trace
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import SimpleSpanProcessor
    from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

    provider, exporter = TracerProvider(), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    trace.set_tracer_provider(provider)
    Agent([contacts], ScriptedBackend(["contacts()", "Two."])).ask("Who?")
    *inner, turn = exporter.get_finished_spans()
    provider.shutdown()
    assert [s.attributes["gen_ai.operation.name"] for s in (*inner, turn)] == [
        "chat",
        "execute_tool",
        "chat",
        "invoke_agent",
    ]
    assert {span.parent.span_id for span in inner} == {turn.context.span_id}


def test_the_exports_and_the_earlier_names():
    from easy_fnc.conversation import Turn
    from easy_fnc.history import Recorder as Earlier

    from easy_fnc.planners import Model, Planning, PlanSupervisor, Prompter, Situation, TurnContext
    from easy_fnc.provision import DownloadDialog, Setup

    promised = "Agent Backend Completion Listener ModelInfo Prompt Recorder Tool Toolbox Turn parse_reply run_plan tool"
    assert {*promised.split()} <= {name for name in easy_fnc.__all__ if hasattr(easy_fnc, name)}
    assert (Model, Planning, Situation, Setup) == (Prompter, PlanSupervisor, TurnContext, DownloadDialog)
    assert (Earlier, Turn) == (Recorder, easy_fnc.Turn)
