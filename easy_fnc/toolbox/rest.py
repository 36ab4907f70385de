"""Calling one REST operation."""

import base64
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

import httpx

from easy_fnc.common.addresses import is_loopback
from easy_fnc.common.files import read_secret
from easy_fnc.errors import EasyFncError, OutcomeUnknown
from easy_fnc.json_data.values import map_text, masked, shorten
from easy_fnc.toolbox.rest_encoding import Parameter, body_parts, header, is_json, pairs, segment


def client_for(url: str) -> httpx.Client:
    # No read timeout: the call's own limit applies, and reports an outcome that is unknown as such.
    return httpx.Client(timeout=httpx.Timeout(None, connect=10), trust_env=not is_loopback(httpx.URL(url).host))


@dataclass(frozen=True)
class Credential:
    variable: str
    scheme: dict[str, Any]

    def argument(self) -> tuple[Parameter, str]:
        secret = read_secret(self.variable)
        if self.scheme["type"] == "apiKey":
            return Parameter(self.scheme["in"], self.scheme["name"]), secret
        is_basic = str(self.scheme.get("scheme")).lower() == "basic"
        value = f"Basic {base64.b64encode(secret.encode()).decode()}" if is_basic else f"Bearer {secret}"
        return Parameter("header", "Authorization"), value


@dataclass
class Operation:
    method: str
    server: str
    path: str
    credentials: list[list[Credential]]
    parameters: dict[str, Parameter] = field(default_factory=dict)  # by the name that the model sees
    media_type: str = ""
    needs_body: bool = False

    def call(self, params: dict[str, Any]) -> Any:
        credentials = self._credentials()
        proofs = [credential.argument() for credential in credentials]
        secrets = [value.rpartition(" ")[2] for _, value in proofs] + [read_secret(c.variable) for c in credentials]
        secrets += [quote(secret, safe="") for secret in secrets]
        request = self._request([*((self.parameters[name], value) for name, value in params.items()), *proofs])
        try:
            with client_for(self.server) as client:
                response = client.request(self.method, **request)  # a redirect could lead to another host
        except httpx.HTTPError as cause:
            is_harmless = self.method in ("GET", "HEAD") or isinstance(cause, httpx.ConnectError | httpx.ConnectTimeout)
            error = EasyFncError if is_harmless else OutcomeUnknown
            raise error(f"{self.server} did not answer: {masked(str(cause), secrets)}") from None
        if not response.is_success:
            detail = "a redirect, which is not followed" if response.is_redirect else masked(response.text, secrets)
            # A server may fail, or a gateway give up, after the work is done. 303 points to the work's result.
            is_unsure = response.status_code == 303 or (
                response.is_server_error and response.status_code not in (501, 503)
            )
            error = OutcomeUnknown if is_unsure and self.method not in ("GET", "HEAD") else EasyFncError
            raise error(f"HTTP {response.status_code}: {shorten(detail, 500)}")
        if not response.content:
            return {"status": response.status_code}
        return map_text(_result(response), lambda text: masked(text, secrets))

    def _credentials(self) -> list[Credential]:
        usable = [option for option in self.credentials if all(read_secret(entry.variable) for entry in option)]
        if not usable:
            raise EasyFncError(f"It needs a credential. Set {' and '.join(c.variable for c in self.credentials[0])}")
        return max(usable, key=len)

    def _request(self, arguments: list[tuple[Parameter, Any]]) -> dict[str, Any]:
        path, query, headers, cookies = self.path, list[tuple[str, str]](), dict[str, str](), list[str]()
        body = [(parameter, value) for parameter, value in arguments if parameter.place in ("body", "field")]
        for parameter, value in arguments:
            if parameter.place == "path":
                path = path.replace(f"{{{parameter.name}}}", segment(parameter, value))
            elif parameter.place == "query":
                query += pairs(parameter, value)
            elif parameter.place == "header" and value is not None:
                headers[parameter.name] = header(parameter, value)
            elif parameter.place == "cookie":
                cookies += [f"{quote(name)}={quote(text)}" for name, text in pairs(parameter, value)]
        headers |= {"Cookie": "; ".join(cookies)} if cookies else {}
        parts = body_parts(self.media_type, body) if body or self.needs_body else {}
        headers |= {"Content-Type": self.media_type} if "content" in parts else {}
        return {"url": self.server + path, "params": query, "headers": headers, **parts}


def _result(response: httpx.Response) -> Any:
    """The request has succeeded, so no body makes it a failure."""
    kind = response.headers.get("content-type", "").partition(";")[0].strip().lower()
    with suppress(ValueError):
        if is_json(kind):
            return response.json()
    if not kind.startswith(("image/", "audio/", "video/", "application/pdf")) and b"\0" not in response.content:
        with suppress(UnicodeDecodeError):
            return response.text if kind.startswith("text/") else response.content.decode(response.encoding or "utf-8")
    return f"<{kind or 'binary'} content, {len(response.content):,} bytes>"
