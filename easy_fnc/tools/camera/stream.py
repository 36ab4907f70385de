"""The newest frame of a live HLS stream."""

import io
import os
import re
import threading
from concurrent.futures import Future, wait
from typing import Any
from urllib.parse import urljoin, urlsplit

from easy_fnc.errors import CameraError
from easy_fnc.limits import Limits, variable

DEFAULT_LINK = "https://www.youtube.com/watch?v=LMZQ7eFhm58"
_YOUTUBE = ("youtube.com", "www.youtube.com", "m.youtube.com", "youtu.be")
# Video alone will do, and a format of unknown height is not ruled out.
_FORMAT = "bv*[protocol^=m3u8][height<=?720]/wv*[protocol^=m3u8]"
_LARGEST = 64 << 20
# FFmpeg does not recognise a very short transport stream, so empty packets are added.
_PADDING = (b"\x47\x1f\xff\x10" + b"\xff" * 184) * 32


def newest_frame(link: str | None) -> Any:
    link = (link or os.environ.get("EASY_FNC_CAMERA_LINK") or DEFAULT_LINK).strip()
    link = link if "://" in link else f"https://{link}"
    extractors, seconds = _extractors_for(link), Limits.from_env().stream_seconds
    segment: Future[bytes] = Future()

    def fetch() -> None:
        try:
            segment.set_result(_newest_segment(link, extractors, seconds))
        except Exception as error:
            segment.set_exception(error)

    # A socket's timeout alone would let a server that trickles bytes hold the call for ever.
    threading.Thread(target=fetch, daemon=True).start()
    if not wait([segment], seconds).done:
        raise CameraError(
            f"The stream has stalled: no video came in {seconds:g} s. Try again, or raise {variable('stream_seconds')}."
        )
    return _last_frame(segment.result())


def _extractors_for(link: str) -> list[str]:
    """Refuses a link that is not to YouTube or to a host that the user has listed."""
    listed = os.environ.get("EASY_FNC_CAMERA_HOSTS", "").lower().replace(",", " ").split()
    # Parsers disagree about a user name, a backslash or a space, so a link may have none before its path.
    found = re.fullmatch(r"(?i)https?://(([a-z0-9.-]+|\[[0-9a-f:]+\])(?::[0-9]{1,5})?)(?:[/?#][^\s\\]*)?", link)
    if not found:
        raise CameraError(f"{link!r} is not a web link. Give one such as {DEFAULT_LINK}")
    address, host = found[1].lower(), found[2].lower()
    if address in _YOUTUBE:
        return ["youtube.*"]
    if not {address, host, host.strip("[]")} & set(listed):
        raise CameraError(f"{host} is not an allowed host. Use a YouTube link, or add it to EASY_FNC_CAMERA_HOSTS.")
    return ["generic"]


class _Silent:
    def debug(self, message: str) -> None:
        pass

    warning = error = debug


def _newest_segment(link: str, extractors: list[str], seconds: float) -> bytes:
    import yt_dlp

    options = {
        "format": _FORMAT,
        "allowed_extractors": extractors,
        "noplaylist": True,
        "playlist_items": "1",
        "socket_timeout": seconds + 1,
        "cachedir": False,
        "logger": _Silent(),
        "color": "never",
        "js_runtimes": {"deno": {}, "node": {}},
        "compat_opts": ["no-certifi"] if os.environ.get("SSL_CERT_FILE") else [],
    }
    try:
        with yt_dlp.YoutubeDL(options) as client:
            found = client.extract_info(link, download=False)
            found = next(iter(found.get("entries") or []), found)
            if not found.get("url") or found.get("live_status") not in ("is_live", None):
                raise CameraError(f"{link} is offline: it is not live now. Use a link to a stream that is.")
            # yt-dlp fetches, not OpenCV: its HTTPS finds no root certificates, and it sends no headers.
            playlist, base = _download(client, found["url"], found)
            parts = _newest_parts(playlist.decode(errors="replace"))
            return b"".join(_download(client, urljoin(base, part), found)[0] for part in parts)
    except yt_dlp.utils.YoutubeDLError as cause:
        reason = str(cause).removeprefix("ERROR: ").partition("; please report")[0]
        raise CameraError(
            f"The stream is offline or cannot be read ({reason}). Check the link and the network."
        ) from cause


def _download(client: Any, url: str, found: dict[str, Any]) -> tuple[bytes, str]:
    from yt_dlp.networking import Request

    if urlsplit(url).scheme not in ("http", "https"):
        raise CameraError("The stream's playlist points outside the web, so it is refused. Use another stream.")
    with client.urlopen(Request(url, headers=found.get("http_headers") or {})) as response:
        if len(data := response.read(_LARGEST + 1)) > _LARGEST:
            raise CameraError(f"A piece of the stream is over {_LARGEST >> 20} MiB. Use a live HLS stream.")
        return data, response.url


def _newest_parts(playlist: str) -> list[str]:
    """The last segment's address, after that of the header it needs, if any."""
    segments = [line for line in map(str.strip, playlist.splitlines()) if line and not line.startswith("#")]
    if "#EXT-X-ENDLIST" in playlist or not segments:
        raise CameraError("The stream is offline: it has ended, or not begun. Use a link to a stream that is live.")
    if re.search(r"#EXT-X-BYTERANGE|#EXT-X-KEY:(?!METHOD=NONE)", playlist):
        raise CameraError("The stream is encrypted or uses byte ranges, which is not supported. Use another stream.")
    return [*re.findall(r'#EXT-X-MAP:.*?URI="([^"]+)"', playlist)[-1:], segments[-1]]


def _last_frame(segment: bytes) -> Any:
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    os.environ.setdefault("OPENCV_LOG_LEVEL", "OFF")
    import cv2

    frame, is_transport_stream = None, segment[:1] == b"\x47"
    # Only video containers: FFmpeg would also follow a playlist that was sent as a segment.
    if is_transport_stream or segment[4:8] in (b"ftyp", b"styp", b"moov"):
        buffer: Any = io.BytesIO(segment + _PADDING * is_transport_stream)
        capture = cv2.VideoCapture(buffer, cv2.CAP_FFMPEG, [])
        try:
            while (read := capture.read())[0]:
                frame = read[1]
        finally:
            capture.release()
    if frame is None:
        raise CameraError("The stream's video cannot be decoded. Try again, or use another stream.")
    return frame
