"""Streaming requests to a model server, with its failures put into words."""

import json
import re
import time
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from email.utils import parsedate_to_datetime
from typing import Any

import httpx

from easy_fnc.common.addresses import is_loopback
from easy_fnc.errors import BackendError, ContextError, FaultyCall
from easy_fnc.json_data.values import masked, shorten
from easy_fnc.limits import Limits, variable

_RETRIES = 2
_POLL = 0.5  # seconds, while a model is loading
_LONGEST_WAIT = 120  # seconds
_OVERFLOW = re.compile(r"(?i)context[ _](length|size|window|limit)|maximum context|max_model_len|prompt is too long")
_FAULTY_CALL = re.compile(r"(?i)(error parsing|failed to parse) tool[ _]call|XML syntax error")


class FieldRefused(BackendError):
    """The server does not take the field of the request that is named in `field`."""

    field = ""


class ModelServer:
    def __init__(self, label: str, url: str, remedies: Mapping[int, str], limits: Limits, key: str = "") -> None:
        """`remedies` says what to do for each status; 0 stands for a server that cannot be reached."""
        address = httpx.URL(url)
        self._name = f"{label} at {address.copy_with(userinfo=b'')}"
        self._remedies = {429: "It is busy: try again shortly.", 503: "It is busy: try again shortly.", **remedies}
        self._key, self.host = key, address.host
        self._limits = limits
        self._client = httpx.Client(
            base_url=address,
            headers={"Authorization": f"Bearer {key}"} if key else {},
            timeout=httpx.Timeout(limits.wait_seconds, connect=10),
            # llama-server offers to keep a connection, and then drops it under the next request.
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=0),
            trust_env=not is_loopback(address.host),  # a proxy cannot reach this machine's loopback
        )

    def close(self) -> None:
        self._client.close()

    def get(self, path: str) -> dict[str, Any]:
        with self._response(path, None) as response:
            return self._decode(response.read())

    def glance(self, path: str) -> dict[str, Any]:
        """What a server says of itself, if it does so at once."""
        with suppress(httpx.HTTPError, ValueError, TypeError):
            reply = self._client.get(path, timeout=3)
            is_loading = reply.status_code == 503 and "loading" in reply.text.lower()
            return self.get(path) if is_loading else dict(reply.raise_for_status().json())
        return {}

    def post(self, path: str, body: Mapping[str, Any]) -> dict[str, Any]:
        with self._response(path, body) as response:
            return self._decode(response.read())

    def stream(self, path: str, body: Mapping[str, Any]) -> Generator[dict[str, Any], None, None]:
        """The objects of a newline-delimited or server-sent-event reply."""
        with self._response(path, body) as response:
            for line in _lines(response.iter_bytes()):
                data = line.removeprefix(b"data:").strip()
                if data and data != b"[DONE]" and not line.startswith((b":", b"event:", b"id:", b"retry:")):
                    yield self._decode(data)

    def stopped_early(self) -> BackendError:
        return BackendError(
            f"The reply from {self._name} stopped before its end, so it was not used. The server may have died, "
            "or the model was repeating itself. Try again, or use another model."
        )

    @contextmanager
    def expecting_its_format(self) -> Iterator[None]:
        try:
            yield
        except (AttributeError, LookupError, TypeError) as cause:
            raise BackendError(
                f"{self._name} sent a reply of an unknown shape ({cause}). {self._remedies[0]}"
            ) from cause

    @contextmanager
    def _response(self, path: str, body: Mapping[str, Any] | None) -> Iterator[httpx.Response]:
        method, content = ("GET", None) if body is None else ("POST", json.dumps(body))
        if self._client.is_closed:
            raise BackendError(f"The connection to {self._name} has been closed. Make a new Agent.")
        try:
            retries_left, deadline = _RETRIES, time.monotonic() + self._limits.wait_seconds
            while True:
                with self._client.stream(
                    method, path, content=content, headers={"Content-Type": "application/json"}
                ) as response:
                    if response.is_success:
                        yield response
                        return
                    response.read()
                if response.status_code == 503 and "loading" in response.text.lower() and time.monotonic() < deadline:
                    time.sleep(_POLL)
                    continue
                if not retries_left or (wait := _retry_after(response)) is None:
                    raise self._failure(response.status_code, response.text)
                retries_left -= 1
                time.sleep(wait)
        except (httpx.ConnectError, httpx.ConnectTimeout) as cause:
            raise BackendError(f"Cannot reach {self._name} ({cause}). {self._remedies[0]}") from cause
        except httpx.TimeoutException as cause:
            raise BackendError(
                f"{self._name} sent nothing for {self._limits.wait_seconds:g} s. "
                f"Restart it, or raise {variable('wait_seconds')} if the model is just slow."
            ) from cause
        except httpx.HTTPError as cause:
            raise self.stopped_early() from cause

    def _decode(self, data: bytes) -> dict[str, Any]:
        try:
            event = json.loads(data)
        except ValueError:
            event = None
        if not isinstance(event, dict):
            raise BackendError(f"{self._name} sent something that is not a JSON object. {self._remedies[0]}")
        if event.get("error") or event.get("object") == "error":
            raise self._failure(500, data.decode(errors="replace"))
        return event

    def _failure(self, status: int, body: str) -> BackendError:
        message = _error_message(body)
        # Some servers quote the key that they refused.
        message = shorten(masked(message, [self._key]), 400).rstrip(". ")
        if _FAULTY_CALL.search(message):
            return FaultyCall(f"The model wrote a call that {self._name} cannot read: {message}. Ask again.")
        if "exceed_context_size" in body or (status in (400, 413) and _OVERFLOW.search(body)):
            return ContextError(
                f"The prompt does not fit the model's context ({message}). Shorten the request, offer fewer "
                f"functions, or set {variable('context_tokens')} to a size that the model has."
            )
        failure = f"{self._name} failed: {message}. {self._remedies.get(status, 'See its log for more.')}"
        with suppress(ValueError, LookupError, TypeError):
            if status == 400 and (field := json.loads(body)["error"]["param"]):
                refused = FieldRefused(failure)
                refused.field = str(field)
                return refused
        return BackendError(failure)


def _retry_after(response: httpx.Response) -> float | None:
    """How long a busy server asks to be left alone, if that is bearable."""
    headers = response.headers
    if response.status_code != 429 and response.status_code < 500:
        return None
    for read in (
        lambda: float(headers["retry-after-ms"]) / 1000,
        lambda: float(headers["retry-after"]),
        lambda: parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time(),
    ):
        with suppress(LookupError, ValueError):
            return max(seconds, 0) if (seconds := read()) <= _LONGEST_WAIT else None  # type: ignore[no-untyped-call]
    return None


def _error_message(body: str) -> str:
    """The message of a flat, nested or plain-text error body."""
    try:
        error = json.loads(body)
    except ValueError:
        return body
    for key in ("error", "message"):
        if isinstance(error, dict):
            error = error.get(key, error)
    return str(error)


def _lines(chunks: Iterable[bytes]) -> Iterator[bytes]:
    # httpx's own iter_lines also splits on U+0085 and U+2028, which may stand inside a JSON string.
    pending = b""
    for chunk in chunks:
        *complete, pending = (pending + chunk).split(b"\n")
        yield from complete
    yield pending
