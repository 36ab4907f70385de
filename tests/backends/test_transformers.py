from pathlib import Path

import pytest

from easy_fnc import Agent
from easy_fnc.backends import Prompt
from easy_fnc.tools.camera import describe_image

pytestmark = pytest.mark.transformers


def double(number: int) -> int:
    """Double a number."""
    return 2 * number


def test_text():
    agent = Agent([double], "transformers:HuggingFaceTB/SmolLM2-135M-Instruct", download=True)
    prompt, pieces = (
        Prompt([{"role": "user", "content": "Count."}], prefill="One, two,", stop=[" five"], max_tokens=20),
        [],
    )
    fresh = agent.backend.generate(prompt, pieces.append)
    assert fresh.text == "".join(pieces) == agent.backend.generate(prompt).text == " three, four,"
    assert agent.plan("Double 21.").calls[0].params == {"number": 21}


def test_images(monkeypatch):
    import cv2
    import numpy

    monkeypatch.setenv("EASY_FNC_VISION_MODEL", "transformers:HuggingFaceTB/SmolVLM-256M-Instruct")
    monkeypatch.setenv("EASY_FNC_DOWNLOAD", "1")
    Path("data").mkdir()
    cv2.imwrite("data/a.png", numpy.full((120, 480, 3), (0, 0, 255), numpy.uint8))
    scene = describe_image("data/a.png", "What colour is this image?")
    assert "red" in scene.answer.lower()
    assert (scene.dimensions.width, scene.timestamp, scene.location) == (480, None, None)
