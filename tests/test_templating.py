import json
from pathlib import Path

import pytest
from support import ROOT

from easy_fnc import Agent, ScriptedBackend, TemplateError, Toolbox, parse_reply
from easy_fnc.backends import ModelInfo
from easy_fnc.openai_format import to_openai_response, to_zefiro_choice
from easy_fnc.templating import load_template

ITALIAN = Toolbox.from_file(ROOT / "examples/italiano.py")
ZEFIRO_CALL = (
    """<<functioncall>> {"name": "create_product", "arguments": '{"product_name": "AIR", "size": "L", "price": 100}'}"""
)


@pytest.mark.parametrize(
    ("name", "billions", "template", "planner"),
    [
        ("adrienbrault/nous-hermes2pro-llama3-8b:f16", 8, "hermes", "one-reply"),
        ("llama3.2", 3, "llama-3.1", "guided"),
        ("llama3.1", 8, "llama-3.1", "guided"),
        ("llama3.3", 70, "llama-3.1", "one-reply"),
        ("llama3", 8, "easyfnc", "guided"),
        ("qwen3.5:0.8b", 0.8, "qwen", "guided"),
        ("hf:HuggingFaceTB/SmolLM2-1.7B-Instruct", 1.7, "smollm2", "guided"),
        ("mii-community/zefiro-functioncalling-v0.3-alpha", 7, "zefiro", "one-reply"),
        ("mistral-nemo", 12, "easyfnc", "one-reply"),
    ],
)
def test_a_template_is_picked_for_the_model(name, billions, template, planner):
    picked = load_template(None, ModelInfo(name, "", billions))
    assert (picked.name, picked.settings.planner) == (template, planner)


def first_prompt(template):
    backend = ScriptedBackend(["Ciao."])
    Agent(ITALIAN, backend, template=template).plan("Com'è?")
    return [message["content"] for message in backend.prompts[0].messages]


def test_a_users_template_comes_first_however_it_was_saved():
    Path("templates").mkdir()
    Path("templates/easyfnc.jinja").write_bytes("\ufeff{# a #} \r\nPerò:\r\n{{ functions | length }}\r\n ".encode())
    assert first_prompt(None) == ["Però:\n4", "Com'è?"]


def test_an_empty_template_is_an_error():
    Path("t.jinja").touch()
    with pytest.raises(TemplateError, match=r"t\.jinja is empty"):
        first_prompt("t.jinja")


@pytest.mark.parametrize("source", ["{% if %}", "{{ nope }}", "{{ nope | tojson }}", "{{ ''.__class__.__mro__ }}"])
def test_a_broken_or_prying_template_names_its_line(source):
    Path("t.jinja").write_text(f"fine\n{source}")
    with pytest.raises(TemplateError, match=r"t\.jinja, line 2"):
        first_prompt("t.jinja")


@pytest.mark.parametrize("template", ["hermes-2-pro", "llama-3"])
def test_the_tagged_templates_example_parses(template):
    example = first_prompt(template)[0].rpartition("band.\n")[2]
    assert [call.name for call in parse_reply(example).calls] == ["favourite_band", "top_song", "play_song"]


def test_zefiros_prompt_is_its_trained_one():
    functions = " ".join(json.dumps(tool["function"], ensure_ascii=False) for tool in ITALIAN.openai())
    start = "Tu sei un assistenze utile che ha accesso alle seguenti funzioni. Usa le funzioni solo se necessario - \n "
    assert first_prompt("zefiro")[0] == f"{start}{functions} \n "


def test_gorilla_takes_its_functions_with_the_question():
    (prompt,) = first_prompt("gorilla")
    assert prompt.startswith('<<function>>[{"name": "order_dinner"')
    assert prompt.endswith("]\n<<question>>Com'è?")


@pytest.mark.parametrize(
    ("template", "reply"),
    [
        (
            "zefiro",
            ZEFIRO_CALL + """ <<functioncall>> {"name": "get_weather", "arguments": '{"location": "L'Aquila"}'}""",
        ),
        (
            "gorilla",
            "<<function>>create_product(product_name='AIR', size='L', price=100)"
            """<<function>>get_weather(location="L'Aquila")""",
        ),
    ],
)
def test_a_turn_with_several_calls_and_an_apostrophe(template, reply):
    agent = Agent(ITALIAN, ScriptedBackend([reply, "Fatto."]), template=template)
    turn = agent.ask("Crea")
    assert [step.params for step in turn.steps] == [
        {"product_name": "AIR", "size": "L", "price": 100},
        {"location": "L'Aquila"},
    ]
    replayed = agent.backend.prompts[1].messages[-2]["content"]
    assert parse_reply(replayed, ITALIAN).calls == parse_reply(reply, ITALIAN).calls


def test_a_reply_converts_to_both_shapes():
    from openai.types.chat import ChatCompletion

    reply, arguments = parse_reply(ZEFIRO_CALL), {"product_name": "AIR", "size": "L", "price": 100}
    message = {
        "role": "assistant",
        "content": 'create_product(product_name="AIR",size="L",price="100")',
        "function_call": [{"name": "create_product", "arguments": arguments}],
    }
    assert to_zefiro_choice(reply) == {"index": 0, "message": message, "finish_reason": "stop"}
    choice = ChatCompletion.model_validate(to_openai_response(reply)).choices[0]
    assert json.loads(choice.message.tool_calls[0].function.arguments) == arguments
    assert to_openai_response(parse_reply("Ciao!"))["choices"][0]["message"]["content"] == "Ciao!"


@pytest.mark.parametrize(
    ("name", "reply", "shown"),
    [
        (
            "hermes3",
            '<tool_call>\n{"name": "halve", "arguments": {"n": 8}}\n</tool_call>',
            '{"name": "halve", "content": "4"}',
        ),
        ("llama3.1", '{"name": "halve", "parameters": {"n": 8}}', "halve gave 4"),
    ],
)
def test_without_tool_support_a_family_gets_its_trained_format_as_text(name, reply, shown):
    def halve(n: int) -> int:
        return n // 2

    backend = ScriptedBackend([reply, "Four."], info=ModelInfo(name))
    assert Agent([halve], backend).ask("Half of 8?").answer == "Four."
    assert "<|" not in str(backend.prompts[0].messages)
    assert backend.prompts[1].messages[-2]["content"] == reply
    assert shown in backend.prompts[1].messages[-1]["content"]
