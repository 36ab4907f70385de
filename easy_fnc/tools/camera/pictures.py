"""Pictures on disk: where they may be, and what their names say."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

from easy_fnc.errors import CameraError

_UNKNOWN_PLACE = "unclear"
_LONGEST_PLACE = 50  # characters; a file's name may have 255 bytes
_LARGEST = 64 << 20
_NAME = re.compile(r"cap_(\d{4})\D?(\d\d)\D?(\d\d)_(\d\d)\D?(\d\d)\D?(\d\d)(?:-\d+)?_(.+)")


@dataclass(frozen=True)
class Picture:
    jpeg: bytes
    width: int
    height: int
    taken: datetime | None  # these two are from the file's name
    place: str | None


def data_dir() -> Path:
    return Path(os.environ.get("EASY_FNC_DATA") or "data").expanduser()


def save_frame(frame: Any, place: str | None) -> Path:
    label = "-".join(re.findall(r"\w+", place or ""))[:_LONGEST_PLACE] or _UNKNOWN_PLACE
    moment, jpeg = f"{datetime.now():%Y-%m-%d_%H-%M-%S}", _as_jpeg(frame)
    try:
        data_dir().mkdir(parents=True, exist_ok=True)
        paths = (data_dir() / f"cap_{moment}{f'-{n}' * (n > 1)}_{label}.jpg" for n in count(1))
        return next(path for path in paths if _create(path, jpeg))
    except OSError as cause:
        raise CameraError(
            f"Cannot save in {data_dir()}: {cause.strerror}. Free some space, or set EASY_FNC_DATA."
        ) from cause


def _create(path: Path, content: bytes) -> bool:
    try:
        with path.open("xb") as file:
            file.write(content)
    except FileExistsError:
        return False
    except OSError:
        path.unlink(missing_ok=True)
        raise
    return True


def _as_jpeg(pixels: Any) -> bytes:
    import cv2

    return bytes(cv2.imencode(".jpg", pixels)[1])


def read_picture(name: str | Path) -> Picture:
    import cv2
    import numpy

    path = _allowed(Path(name).expanduser())
    if not path.is_file():
        raise CameraError(f"There is no file {name}. Capture a frame first, or check the path.")
    pixels = None
    if 0 < path.stat().st_size <= _LARGEST:
        pixels = cv2.imdecode(numpy.frombuffer(path.read_bytes(), numpy.uint8), cv2.IMREAD_COLOR)
    if pixels is None:
        raise CameraError(f"{name} is not an image of up to {_LARGEST >> 20} MiB. Give a JPEG, PNG or WebP file.")
    taken, place = None, None
    if found := _NAME.fullmatch(path.stem):
        *numbers, label = found.groups()
        place = None if label == _UNKNOWN_PLACE else label
        with suppress(ValueError):
            taken = datetime.strptime("".join(numbers), "%Y%m%d%H%M%S")
    # Encoded afresh, so that the model gets the pixels and nothing else that the file holds.
    return Picture(_as_jpeg(pixels), pixels.shape[1], pixels.shape[0], taken, place)


def _allowed(path: Path) -> Path:
    listed = filter(None, os.environ.get("EASY_FNC_IMAGE_DIRS", "").split(os.pathsep))
    folders = [folder.resolve() for folder in (data_dir(), *(Path(name).expanduser() for name in listed))]
    is_bare_name = len(path.parts) == 1 and not path.exists()
    resolved = (data_dir() / path if is_bare_name else path).resolve()
    if not any(resolved.is_relative_to(folder) for folder in folders):
        raise CameraError(f"{path} is outside {data_dir()}. Copy it there, or add its folder to EASY_FNC_IMAGE_DIRS.")
    return resolved
