"""Who may make a request. The checks keep out web pages in the user's own browser."""

import hmac
import re

from starlette.requests import Request

from easy_fnc.common.addresses import is_loopback
from easy_fnc.limits import Limits, variable
from easy_fnc.server.request import Refusal


def admit(request: Request, key: str) -> None:
    headers = request.headers
    if "origin" in headers:
        raise Refusal("Requests from web pages are refused. Call this server from a program.", 403)
    if key:
        given = headers.get("authorization", "").partition(" ")[2].strip()
        if not hmac.compare_digest(given.encode(), key.encode()):
            raise Refusal(
                "The API key is wrong or missing. Send the server's EASY_FNC_API_KEY.", 401, "invalid_api_key"
            )
    # A page can point its own name at 127.0.0.1, but it cannot change the Host header.
    elif not _is_this_machine(re.sub(r":\d+$", "", headers.get("host", "")).strip("[]").lower()):
        raise Refusal("Without an API key, the server must be addressed as localhost or 127.0.0.1.", 403)


def _is_this_machine(host: str) -> bool:
    """Also as a container calls it. No web page can own a name under .internal."""
    return is_loopback(host) or host in ("host.docker.internal", "host.containers.internal")


async def read_body(request: Request, limits: Limits) -> bytes:
    if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise Refusal("The Content-Type must be application/json.", 415)
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limits.request_bytes:
            raise Refusal(f"The request is over {limits.request_bytes:,} bytes ({variable('request_bytes')}).", 413)
    return bytes(body)
