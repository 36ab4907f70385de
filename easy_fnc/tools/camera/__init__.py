"""Live camera tools. yt-dlp and OpenCV are imported only when one is called."""

from pathlib import Path

from easy_fnc.fn_to_fc import tool_schema
from easy_fnc.toolbox import tool
from easy_fnc.tools.camera.pictures import read_picture, save_frame
from easy_fnc.tools.camera.scene import Scene
from easy_fnc.tools.camera.stream import newest_frame
from easy_fnc.tools.camera.vision import look_at

__all__ = [
    "Scene",
    "YTLiveTools",
    "ask_gpt4v_about_image_file",
    "capture_youtube_live_frame_and_save",
    "describe_image",
]


@tool(effects=False)  # it only ever adds a file to the data directory
def capture_youtube_live_frame_and_save(
    link: str | None = None,  # YouTube Live link
    place: str | None = None,  # Location of live image
) -> Path:  # The path of the saved image file
    """Capture a frame from a live stream and save it."""
    return save_frame(newest_frame(link), place)


@tool(effects=False, timeout=600)
def ask_gpt4v_about_image_file(
    path: str,  # Path to the image file
) -> str:
    """Extract information from an image file: describe what the picture shows."""
    return describe_image(path).model_dump_json()


@tool(effects=False, timeout=600)
def describe_image(
    path: str,  # Path to the image file
    question: str | None = None,  # What else to find out about it
) -> Scene:
    """Extract information from an image file: describe what the picture shows."""
    return look_at(read_picture(path), question)


YTLiveTools = [
    tool_schema(f, "youtube_live") for f in (capture_youtube_live_frame_and_save, ask_gpt4v_about_image_file)
]
