"""A blind plan is held against the request."""

import ast

import pytest

from easy_fnc import Agent, Completion, ModelInfo, Toolbox
from easy_fnc.plan.suspects import Sources
from easy_fnc.planners.guided.grounding import Grounding


def snap(link: str | None = None, width: int = 640) -> str:
    return "a.jpg"


def caption(path: str) -> str:
    return "a cat"


def delete_photo(photo_id: str) -> None: ...


BOX = Toolbox([snap, caption, delete_photo])


@pytest.mark.parametrize(
    ("written", "tidied"),
    [
        ("snap(link='http://made.up', width=9)", "snap(width=9)"),
        ("snap(link='http://cam.test')", "snap(link='http://cam.test')"),
        ("snap()\ncaption(snap())", "caption(snap())"),
        ("snap(), caption('a')", "snap()\ncaption('a')"),
        ("snap()\nsnap()", "snap()\nsnap()"),
    ],
)
def test_tidying(written, tidied):
    plan = Grounding(ast.parse(written), BOX, Sources("look at http://cam.test"))
    plan.tidy()
    assert ast.unparse(plan.tree) == tidied


class Writes:
    """Writes one call, and says whether it fits."""

    info = ModelInfo("smollm3", billions=3, logprobs=True)

    def __init__(self, name, arguments, fits):
        self.replies = {"Call:": f" {name}(", f"Call: {name}": arguments, "Answer:": f" {fits}", "": "I cannot."}

    def generate(self, prompt, on_text=None):
        text = self.replies[prompt.prefill]
        return Completion(text, first_tokens={text: 0.0})


@pytest.mark.parametrize(("fits", "names"), [("Yes", ["caption"]), ("No", [])])
def test_a_call_with_a_value_from_nowhere_is_judged(fits, names):
    reply = Agent(BOX, Writes("caption", '("cat.jpg")', fits)).plan("Why do lenses fog?")
    assert [call.name for call in reply.calls] == names


def test_an_effects_id_from_nowhere_is_asked_for():
    reply = Agent(BOX, Writes("delete_photo", '("p1")', "Yes")).plan("Delete a photo")
    assert (reply.calls, reply.text) == ([], "What photo id should I use for delete_photo?")
