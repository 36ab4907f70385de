import json
import re
import ssl
import subprocess
import sys
import time
from pathlib import Path

import cv2
import numpy
import pytest
import trustme
from support import ROOT, fake_ollama, live_stream, write_stream

from easy_fnc import Agent, ScriptedBackend
from easy_fnc.backends import ModelInfo
from easy_fnc.errors import CameraError
from easy_fnc.tools.camera import ask_gpt4v_about_image_file, describe_image, stream, vision
from easy_fnc.tools.camera import capture_youtube_live_frame_and_save as capture


@pytest.fixture(autouse=True)
def _loopback_only(monkeypatch):
    monkeypatch.setenv("EASY_FNC_CAMERA_HOSTS", "127.0.0.1")
    monkeypatch.setenv("EASY_FNC_CAMERA_LINK", "http://unlisted.invalid/")
    monkeypatch.setenv("no_proxy", "127.0.0.1")


def test_the_newest_frame_is_saved_under_a_safe_new_name(tmp_path, monkeypatch):
    with live_stream(write_stream(tmp_path)) as link:
        monkeypatch.setenv("EASY_FNC_CAMERA_LINK", link)
        paths = [capture(), capture(), capture(link, '../../Töölö: "bay"?')]
    assert len(set(paths)) == 3
    assert {path.resolve().parent for path in paths} == {tmp_path / "data"}
    assert re.fullmatch(r"cap_\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d_unclear\.jpg", paths[0].name)
    assert paths[2].name.endswith("_Töölö-bay.jpg")
    assert cv2.imread(str(paths[0])).mean() == pytest.approx(200, abs=8)


def test_a_model_that_sees_gets_the_frame_with_no_second_function(tmp_path, monkeypatch):
    backend = ScriptedBackend([f"{capture.__name__}()", "A grey sky."], info=ModelInfo("eyes", vision=True))
    with live_stream(write_stream(tmp_path)) as link:
        monkeypatch.setenv("EASY_FNC_CAMERA_LINK", link)
        (step,) = Agent([capture], backend).ask("What is on the stream?").steps
    assert backend.prompts[-1].messages[-1]["images"] == [step.result.read_bytes()]


def test_https_is_verified(tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    with live_stream(write_stream(tmp_path), tls=context) as link:
        with pytest.raises(CameraError, match=r"(?i)certificate"):
            capture(link)
        authority.cert_pem.write_to_path("ca.pem")
        monkeypatch.setenv("SSL_CERT_FILE", "ca.pem")
        assert capture(link).is_file()


@pytest.mark.parametrize(
    ("segment", "ending", "message"),
    [
        (b"", "#EXT-X-ENDLIST\n", "offline"),
        (lambda handler: handler.reply(b"", 404), "", "offline or cannot be read"),
        (lambda handler: time.sleep(4), "", "stalled"),
        (b"\x47 not video" * 500, "", "cannot be decoded"),
        (b"", "#EXTINF:1,\nfile:///no/such/file.ts\n", "outside the web"),
    ],
    ids=["ended", "missing", "stalled", "undecodable", "local"],
)
def test_a_bad_stream_gives_a_clear_error(segment, ending, message, monkeypatch):
    monkeypatch.setenv("EASY_FNC_MAX_STREAM_SECONDS", "2" if message == "stalled" else "30")
    with live_stream(segment, ending) as link, pytest.raises(CameraError, match=message):
        capture(link)
    assert not Path("data").exists()


@pytest.mark.parametrize(
    "link",
    [
        "https://youtube.com.a.invalid/",
        "https://youtube.com@a.invalid/",
        "https://a.invalid\\@youtu.be",
        "file:///a",
        "a.invalid",
    ],
)
def test_other_links_are_refused_before_any_request(link, monkeypatch):
    monkeypatch.setattr(stream, "_newest_segment", lambda *_: pytest.fail("fetched"))
    with pytest.raises(CameraError, match=r"not an allowed host|not a web link"):
        capture(link)


@pytest.fixture
def picture():
    Path("data").mkdir()
    cv2.imwrite(path := "data/cap_2030-01-02_03-04-05_Pori.jpg", numpy.zeros((30, 40, 3), numpy.uint8))
    return path


def seeing(monkeypatch, replies, schemas=True):
    backend = ScriptedBackend(replies, info=ModelInfo("eyes", schemas=schemas, vision=True))
    monkeypatch.setattr(vision, "_backend", lambda: backend)


def test_the_file_gives_what_the_model_cannot(picture, monkeypatch):
    caption = {"text": "Cam 2", "timestamp": "2001-01-01 00:00:00", "location": "Paris"}
    reply = {
        "vehicles": {"number_of_vehicles": 3},
        "people": {"approximate_number": "lots"},
        "sky": 1,
        "caption": caption,
    }
    seeing(monkeypatch, [json.dumps(reply)])
    assert json.loads(ask_gpt4v_about_image_file(picture)) == {
        "timestamp": "2030-01-02T03:04:05",
        "location": "Pori",
        "dimensions": {"width": 40, "height": 30},
        "vehicles": {"number_of_vehicles": 3},
        "people": {"approximate_number": None},
        **dict.fromkeys(["buildings", "waterbodies", "street_lights", "lighting", "visibility", "sky"]),
    }


def test_a_legible_caption_comes_first(picture, monkeypatch):
    caption = {
        "text": "06.10.2031 19:04:14 Tuomiokirkko",
        "timestamp": "2031-10-06 19:04:14",
        "location": "Tuomiokirkko",
    }
    seeing(monkeypatch, [json.dumps({"caption": caption}), "Red."])
    scene = describe_image(picture, "What colour?")
    assert (scene.timestamp.year, scene.location, scene.answer) == (2031, "Tuomiokirkko", "Red.")


def test_a_model_without_schemas_is_asked_one_thing_at_a_time(picture, monkeypatch):
    seeing(
        monkeypatch, lambda prompt: "Two." if "boats" in prompt.messages[0]["content"] else "Unknown.", schemas=False
    )
    assert describe_image(picture).waterbodies.model_dump() == {"visible": None, "type": None, "number_of_boats": 2}


def test_only_images_in_allowed_folders_are_read(picture, monkeypatch):
    seeing(monkeypatch, ["{}"])
    Path("photos").mkdir()
    Path(picture).rename("photos/a.jpg")
    Path("data/link.jpg").symlink_to(Path("photos/a.jpg").resolve())
    Path("data/notes.jpg").write_text("secret")
    for path, message in {
        "data/../photos/a.jpg": "outside",
        "data/link.jpg": "outside",
        "notes.jpg": "not an image",
    }.items():
        with pytest.raises(CameraError, match=message):
            describe_image(path)
    monkeypatch.setenv("EASY_FNC_IMAGE_DIRS", "photos")
    assert describe_image("photos/a.jpg").timestamp is None


def test_without_a_vision_model_it_says_how_to_get_one(picture, monkeypatch):
    with fake_ollama() as (options, _), pytest.raises(CameraError, match="ollama pull"):
        monkeypatch.setenv("OLLAMA_HOST", options[-1])
        describe_image(picture)


def test_the_shipped_functions_load_nothing_heavy():
    script = (
        f"import sys, easy_fnc; box = easy_fnc.Toolbox.from_file({str(ROOT / 'functions.py')!r});"
        "print('ask_gpt4v_about_image_file' in box, {'cv2', 'yt_dlp', 'numpy', 'httpx'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "True set()\n"
