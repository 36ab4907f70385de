"""A result that is an image."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

MOST_BYTES = 10 * 2**20
_STARTS = {b"\x89PNG\r\n": "png", b"\xff\xd8\xff": "jpeg", b"GIF8": "gif"}
_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp")


def image_format(data: bytes | bytearray) -> str:
    is_webp = data[:4] == b"RIFF" and data[8:12] == b"WEBP"
    return "webp" if is_webp else next((kind for start, kind in _STARTS.items() if data.startswith(start)), "")


def images_in(result: Any) -> list[bytes]:
    """The result itself, or the items of a short list: each as bytes, or as the path of a file."""
    items = result if isinstance(result, list | tuple) and len(result) <= 8 else [result]
    return [data for data in map(_read, items) if len(data) <= MOST_BYTES and image_format(data)]


def _read(item: Any) -> bytes:
    if isinstance(item, str | os.PathLike) and str(item).lower().endswith(_SUFFIXES):
        with suppress(OSError, ValueError):
            return Path(item).read_bytes() if Path(item).is_file() and Path(item).stat().st_size <= MOST_BYTES else b""
    return bytes(item) if isinstance(item, bytes | bytearray) else b""
