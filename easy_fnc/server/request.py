"""A chat request's body."""

from typing import Any, Literal, TypeVar

from pydantic import BaseModel, Field, ValidationError, field_validator

from easy_fnc.errors import EasyFncError, suggest
from easy_fnc.toolbox import Toolbox

M = TypeVar("M", bound=BaseModel)


class Refusal(EasyFncError):
    """An error with its HTTP status and OpenAI code."""

    def __init__(self, message: str, status: int = 400, code: str | None = None, param: str | None = None) -> None:
        super().__init__(message)
        self.status, self.code, self.param = status, code, param

    def body(self) -> dict[str, Any]:
        kinds = {401: "authentication_error", 403: "permission_error", 424: "server_error", 429: "rate_limit_error"}
        kind = kinds.get(self.status, "server_error" if self.status >= 500 else "invalid_request_error")
        return {"error": {"message": str(self), "type": kind, "param": self.param, "code": self.code}}


def validated(model: type[M], body: bytes) -> M:
    try:
        return model.model_validate_json(body)
    except ValidationError as cause:
        problem = cause.errors()[0]
        param = str(problem["loc"][0]) if problem["loc"] else None
        raise Refusal(f"{param or 'The body'}: {problem['msg']}.", param=param) from cause


class ChatRequest(BaseModel):
    messages: list[dict[str, Any]] = Field(min_length=1)
    tools: list[dict[str, Any]] | None = None
    tool_choice: Literal["none", "auto", "required"] | dict[str, Any] | None = None
    parallel_tool_calls: bool | None = None
    functions: list[dict[str, Any]] | None = None
    function_call: Literal["none", "auto"] | dict[str, Any] | None = None
    stream: bool | None = None
    stream_options: dict[str, Any] | None = None
    n: Literal[1] | None = None
    # The rest shape only the answer. Planning is always greedy, and a plan is never cut.
    max_tokens: int | None = Field(None, gt=0)
    max_completion_tokens: int | None = Field(None, gt=0)
    temperature: float | None = Field(None, ge=0, le=2)
    top_p: float | None = Field(None, ge=0, le=1)
    seed: int | None = None
    stop: str | list[str] | None = None
    response_format: dict[str, Any] | None = None

    @field_validator("max_tokens", "max_completion_tokens", mode="before")
    @classmethod
    def _unlimited(cls, given: Any) -> Any:
        return None if given == -1 else given  # as llama-server and LM Studio take it

    @field_validator("response_format")
    @classmethod
    def _with_a_valid_schema(cls, wanted: Any) -> Any:
        from jsonschema import Draft202012Validator, FormatChecker, SchemaError

        named = (wanted or {}).get("json_schema")
        try:
            schema = named.get("schema") if isinstance(named, dict) else None
            Draft202012Validator.check_schema({} if schema is None else schema, format_checker=FormatChecker(()))
        except SchemaError as cause:
            raise ValueError(f"its schema is not valid JSON Schema ({cause.message[:200]})") from None
        return wanted

    @classmethod
    def read(cls, body: bytes) -> "ChatRequest":
        return validated(cls, body)

    @property
    def is_legacy(self) -> bool:
        return bool(self.functions) and not self.tools

    @property
    def schema_for_answer(self) -> Any:
        wanted = self.response_format or {}
        if wanted.get("type") == "json_schema" and isinstance(wanted.get("json_schema"), dict):
            return wanted["json_schema"].get("schema")
        return {"type": "object"} if wanted.get("type") == "json_object" else None

    def allowed(self, toolbox: Toolbox) -> tuple[Toolbox, bool]:
        """The tools that `tool_choice` leaves, and whether one must be called."""
        choice = self.tool_choice or self.function_call or "auto"
        if isinstance(choice, str):
            toolbox, must_call = Toolbox() if choice == "none" else toolbox, choice == "required"
        else:
            try:
                subset = choice.get("allowed_tools") or (choice if "tools" in choice else {"tools": [choice]})
                names = [str(entry.get("function", entry)["name"]) for entry in subset["tools"]]
            except (AttributeError, LookupError, TypeError):
                raise Refusal("tool_choice must name a function.", param="tool_choice") from None
            if unknown := next((name for name in names if name not in toolbox), None):
                hint = suggest(unknown, toolbox.names)
                raise Refusal(f"tool_choice names {unknown!r}, which is not offered. {hint}", param="tool_choice")
            toolbox, must_call = Toolbox(toolbox[name] for name in names), subset.get("mode") != "auto"
        if must_call and not toolbox:
            raise Refusal("tool_choice requires a call, but there are no tools. Send some.", param="tool_choice")
        return toolbox, must_call
