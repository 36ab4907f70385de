"""OpenTelemetry spans, by the GenAI conventions. No request, argument or result goes into one."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

Report = Callable[[Mapping[str, Any]], None]


@contextmanager
def _span(operation: str, subject: str, attributes: Mapping[str, Any], kind: str = "INTERNAL") -> Iterator[Report]:
    # Whoever collects spans has imported it; nobody else should pay for that.
    if not (trace := sys.modules.get("opentelemetry.trace")):
        yield lambda facts: None
        return

    def report(facts: Mapping[str, Any]) -> None:
        span.set_attributes(facts)
        if "error.type" in facts:
            span.set_status(trace.StatusCode.ERROR)

    with trace.get_tracer("easy_fnc").start_as_current_span(
        f"{operation} {subject}",
        kind=trace.SpanKind[kind],
        attributes={"gen_ai.operation.name": operation, **attributes},
        record_exception=False,
        set_status_on_exception=False,
    ) as span:
        try:
            yield report
        except Exception as error:
            report({"error.type": type(error).__name__})
            raise


def _model(name: str) -> dict[str, str]:
    kind, _, rest = name.partition(":")
    provider, model = (kind, rest) if kind in ("openai", "transformers") else ("ollama", name)
    return {"gen_ai.provider.name": provider, "gen_ai.request.model": model}


def turn_span(model: str, conversation: str = "") -> Any:
    facts = {"gen_ai.agent.name": "easy_fnc", "gen_ai.conversation.id": conversation, **_model(model)}
    return _span("invoke_agent", "easy_fnc", facts)


def model_span(model: str, address: str = "") -> Any:
    facts = _model(model) | ({"server.address": address} if address else {})
    return _span("chat", facts["gen_ai.request.model"], facts, "CLIENT")


def tool_span(name: str) -> Any:
    return _span("execute_tool", name, {"gen_ai.tool.name": name, "gen_ai.tool.type": "function"})
