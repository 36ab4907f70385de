"""Streaming requests to a model server, with its failures put into words."""

import json
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import httpx

from easy_fnc.addresses import is_loopback
from easy_fnc.errors import BackendError, ContextError
from easy_fnc.limits import Limits, variable
from easy_fnc.values import masked, shorten


class ModelServer:
    def __init__(self, label: str, url: str, remedies: Mapping[int, str], limits: Limits, key: str = "") -> None:
        """`remedies` says what to do for each status; 0 stands for a server that cannot be reached."""
        address = httpx.URL(url)
        self._name = f"{label} at {address.copy_with(userinfo=b'')}"
        self._remedies = {429: "It is busy: try again shortly.", 503: "It is busy: try again shortly.", **remedies}
        self._key = key
        self._limits = limits
        self._client = httpx.Client(
            base_url=address,
            headers={"Authorization": f"Bearer {key}"} if key else {},
            timeout=httpx.Timeout(limits.wait_seconds, connect=10),
            # llama-server offers to keep a connection, and then drops it under the next request.
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=0),
            trust_env=not is_loopback(address.host),  # a proxy cannot reach this machine's loopback
        )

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
    def _response(self, path: str, body: Mapping[str, Any]) -> Iterator[httpx.Response]:
        headers = {"Content-Type": "application/json"}
        try:
            with self._client.stream("POST", path, content=json.dumps(body), headers=headers) as response:
                if not response.is_success:
                    response.read()
                    raise self._failure(response.status_code, response.text)
                yield response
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
        if "exceed_context_size" in body or (status == 400 and "context" in message.lower()):
            return ContextError(
                f"The prompt does not fit the model's context ({message}). Shorten the request, offer fewer "
                f"functions, or set {variable('context_tokens')} to a size that the model has."
            )
        return BackendError(f"{self._name} failed: {message}. {self._remedies.get(status, 'See its log for more.')}")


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
