"""What the server does with a request. Nothing here knows about HTTP."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from easy_fnc.agent import Agent
from easy_fnc.backends import Backend, Completion
from easy_fnc.errors import ContextError, EasyFncError, LimitError, OutputError, ParseError, PlanError, ToolboxError
from easy_fnc.limits import Limits
from easy_fnc.openai_format import assistant_message, read_messages, response
from easy_fnc.plan import Approve, Step
from easy_fnc.plan.invoke import Invoke, invoke
from easy_fnc.planners.output import SchemaOutput
from easy_fnc.records.conversation import Turn
from easy_fnc.server.exchange import Exchange
from easy_fnc.server.memory import Recent
from easy_fnc.server.relay import Relay
from easy_fnc.server.request import Refusal
from easy_fnc.templating import Template, load_template
from easy_fnc.toolbox import Tool, Toolbox


@dataclass
class Service:
    """`toolbox` holds the functions that the server runs itself, for requests that bring no tools."""

    backend: Backend
    toolbox: Toolbox = field(default_factory=Toolbox)
    template: Template | None = None
    planner: str | None = None
    approve: Approve | None = None
    limits: Limits = field(default_factory=Limits.from_env)
    invoke: Invoke = invoke
    instructions: str = ""
    options: dict[str, Any] = field(default_factory=dict)
    review: bool = True
    _questions: Recent[Turn] = field(default_factory=partial(Recent, 256), init=False, repr=False)  # open to a yes
    _rankings: Recent[Completion] = field(default_factory=Recent, init=False, repr=False)
    _plain_answers: Recent[bool] = field(
        default_factory=Recent, init=False, repr=False
    )  # written with no result in view

    def __post_init__(self) -> None:
        self.template = self.template or load_template(None, self.backend.info)

    def complete(self, exchange: Exchange) -> dict[str, Any]:
        """A `chat.completion`. Every failure is a Refusal."""
        try:
            return self._complete(exchange)
        except Exception as cause:
            refusal = cause if isinstance(cause, Refusal) else _refusal(cause)
            if exchange.has_run_a_function:  # clients retry a 5xx, which would run the function again
                refusal = Refusal(f"{refusal} A function has already run: do not just retry.", 424, "functions_ran")
            raise refusal from cause

    def _complete(self, exchange: Exchange) -> dict[str, Any]:
        request, dialogue = exchange.request, read_messages(exchange.request.messages)
        if not dialogue.turn.request.strip():
            raise Refusal("The last user message is empty. Say what you want done.", param="messages")
        offered = request.tools or request.functions
        toolbox, must_call = request.allowed(_clients_tools(offered) if offered else self.toolbox)
        agent = Agent(
            toolbox,
            exchange,
            template=self.template,
            planner=self.planner,
            approve=self.approve,
            instructions="\n\n".join(filter(None, [self.instructions, dialogue.instructions])),
            options=self.options,
            listener=exchange,
            limits=self.limits,
            review=self.review,
        )
        conversation, turn = dialogue.conversation, dialogue.turn
        # The client is not shown the server's own calls, so an answer not known to be plain may quote a result.
        conversation.quotes_results = not all(self._plain_answers.get(t.answer.strip()) for t in conversation.turns)
        said = [dialogue.instructions, *(earlier.request for earlier in conversation.turns)]
        for at, earlier in enumerate(conversation.turns):
            conversation.turns[at] = self._questions.get([said[: at + 2], earlier.answer.strip()]) or earlier
        agent.conversation, agent.invoke = conversation, partial(self._invoke, exchange)
        exchange.rankings, exchange.has_tools = self._rankings, bool(toolbox)
        output = SchemaOutput(schema) if isinstance(schema := request.schema_for_answer, dict) else None
        if offered:
            parallel = request.parallel_tool_calls is not False and not request.is_legacy
            relay = Relay(agent, turn, must_call, parallel, output)
            message, turn = assistant_message(*relay.advance(), at=turn.at), relay.played
        else:
            message = assistant_message(agent.finish(turn, must_call=must_call, output=output).answer)
            if not conversation.quotes_results and not any(earlier.runs for earlier in conversation.turns):
                self._plain_answers.put(turn.answer.strip(), True)
        if turn.open_doubts:
            self._questions.put([[*said, turn.request], turn.answer.strip()], turn)
        if request.is_legacy and "tool_calls" in message:
            message["function_call"] = message.pop("tool_calls")[0]["function"]
        model = agent.planning.model
        return response(message, self.backend.info.name, (model.prompt_tokens, model.generated_tokens), exchange.cut)

    def _invoke(self, exchange: Exchange, tool: Tool, step: Step, seconds: float) -> None:
        """A call may wait for its turn on another thread, so the last look at the client is part of the call."""

        def start(params: dict[str, Any]) -> Any:
            exchange.check()
            assert tool.invoke
            return tool.invoke(params)

        self.invoke(replace(tool, invoke=start), step, seconds)


def _clients_tools(schemas: list[Any]) -> Toolbox:
    """Approving a call is the client's business."""
    return Toolbox(replace(tool, confirm=False) for tool in Toolbox.from_schemas(schemas))


def _refusal(error: Exception) -> Refusal:
    if isinstance(error, ContextError):
        return Refusal(str(error), 400, "context_length_exceeded")
    if isinstance(error, ParseError | ToolboxError | LimitError):
        return Refusal(str(error))
    if isinstance(error, OutputError):
        return Refusal(str(error), 422, "invalid_output")
    if isinstance(error, PlanError):
        return Refusal(str(error), 422, "invalid_plan")
    if isinstance(error, EasyFncError):
        return Refusal(str(error), 502, "model_failed")
    return Refusal(f"Unexpected {type(error).__name__}: {error}", 500)
