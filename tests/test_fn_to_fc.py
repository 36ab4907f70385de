import json
import sys
from typing import Optional

import pytest
from openai.types.chat import ChatCompletionMessageFunctionToolCall
from support import call

from easy_fnc import EasyFncError, ScriptedBackend
from easy_fnc import fn_to_fc as fc

MAYBE_TEXT = Optional[str]  # noqa: UP045


def greet(
    name: str,  # Who, such as #1
    word: MAYBE_TEXT = "Hello",  # What to say
) -> str:  # The greeting
    """Greet someone."""
    return f"{word}, {name}"


def remove_all() -> str:
    return "removed"


def tool_call(name, /, **arguments):
    return {"id": "c1", "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}


def test_schemas():
    optional = {
        "anyOf": [
            {"type": "string", "description": "What to say"},
            {"type": "null", "description": "A default value will be automatically used."},
        ]
    }
    assert fc.extract_parameter_comments(greet) == {"name": "Who, such as #1", "word": "What to say"}
    assert fc.param_converter(MAYBE_TEXT, "What to say") == optional
    assert fc.param_converter(str, "x") == {"type": "string", "description": "x"}
    properties = {"name": {"type": "string", "description": "Who, such as #1"}, "word": optional}
    assert fc.tool_schema(greet)["function"] == {
        "name": "greet",
        "description": "Greet someone.",
        "parameters": {"type": "object", "properties": properties, "required": ["name"]},
        "metadata": {"module": __name__, "service": __name__},
    }
    assert fc.fn_metadata(fc.tool_schema(remove_all, "store"))["service"] == "store"


@pytest.mark.parametrize("shape", [dict, ChatCompletionMessageFunctionToolCall.model_validate])
def test_running_a_call(shape):
    made, tools = shape(tool_call("greet", name="$x$", word=None)), json.loads(json.dumps([fc.tool_schema(greet)]))
    assert (fc.fn_name(made), fc.fn_exec(made, tools)) == ("greet", "Hello, $x$")
    assert json.loads(fc.fn_result_content(made, tools)) == {"name": "$x$", "word": None, "greet": "Hello, $x$"}


def test_only_a_registered_function_that_was_offered_runs():
    fc.tool_schema(greet)
    with pytest.raises(EasyFncError, match="not among"):
        fc.fn_exec(tool_call("greet", name="a"), [])
    with pytest.raises(EasyFncError, match="not registered"):
        fc.fn_exec(tool_call("s"), [{"function": {"name": "s", "metadata": {"module": "this"}}}])
    assert "this" not in sys.modules
    with pytest.raises(EasyFncError, match="refused"):
        fc.fn_exec(tool_call("remove_all"), [fc.tool_schema(remove_all)])


def test_complete_appends_valid_messages_and_carries_on_from_them(capsys):
    plan = [call("greet", "a", name="Oslo"), call("greet", name="$a$")]
    backend, tools = ScriptedBackend([plan, "Twice.", "Yes."]), [fc.tool_schema(greet)]
    messages = fc.form_msgs([("system", "Be brief."), ("user", "Greet twice \x1b[2J")])
    assert fc.complete(messages, tools, model=backend) == ("assistant", "Twice.")
    assert [m["role"] for m in messages[2:]] == ["assistant", "tool", "assistant", "tool", "assistant"]
    assert fc.fn_args(messages[4]["tool_calls"][0]) == {"name": "Hello, Oslo"}
    assert messages[5]["tool_call_id"] == messages[4]["tool_calls"][0]["id"]
    fc.complete([*messages, fc.form_msg("user", "Done?")], tools, model=backend)
    sent = str(backend.prompts[-1])
    assert "Hello, Hello, Oslo" in sent
    assert "Be brief." in sent
    assert "metadata" not in sent
    fc.print_msgs(messages)
    assert 'greet(name="Oslo")' in (shown := capsys.readouterr().out)
    assert "\x1b" not in shown
