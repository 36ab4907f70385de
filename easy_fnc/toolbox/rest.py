"""Calling one REST operation."""

import base64
import json
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

import httpx

from easy_fnc.addresses import is_loopback
from easy_fnc.errors import EasyFncError, OutcomeUnknown
from easy_fnc.files import read_secret
from easy_fnc.values import map_text, masked, shorten, to_text

_DELIMITERS = {"spaceDelimited": " ", "pipeDelimited": "|"}


def client_for(url: str) -> httpx.Client:
    # No read timeout: the call's own limit applies, and reports an outcome that is unknown as such.
    return httpx.Client(timeout=httpx.Timeout(None, connect=10), trust_env=not is_loopback(httpx.URL(url).host))


@dataclass(frozen=True)
class Parameter:
    place: str  # path, query, header, cookie, body (all of it) or field (one field of the body)
    name: str
    style: str = "form"
    explode: bool = True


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
            raise EasyFncError(f"HTTP {response.status_code}: {shorten(detail, 500)}")
        if not response.content:
            return {"status": response.status_code}
        result = response.json() if "json" in response.headers.get("content-type", "") else response.text
        return map_text(result, lambda text: masked(text, secrets))

    def _credentials(self) -> list[Credential]:
        usable = [option for option in self.credentials if all(read_secret(entry.variable) for entry in option)]
        if not usable:
            raise EasyFncError(f"It needs a credential. Set {' and '.join(c.variable for c in self.credentials[0])}")
        return max(usable, key=len)

    def _request(self, arguments: list[tuple[Parameter, Any]]) -> dict[str, Any]:
        path, query, headers, cookies = self.path, list[tuple[str, str]](), dict[str, str](), list[str]()
        body: Any = {} if self.needs_body else None
        for parameter, value in arguments:
            if parameter.place == "path":
                path = path.replace(f"{{{parameter.name}}}", _segment(parameter.name, value))
            elif parameter.place == "query":
                query += _pairs(parameter, value)
            elif parameter.place == "header":
                headers[parameter.name] = _header(parameter.name, value)
            elif parameter.place == "cookie":
                cookies.append(f"{parameter.name}={quote(_joined(value))}")
            else:
                body = value if parameter.place == "body" else (body or {}) | {parameter.name: value}
        headers |= {"Cookie": "; ".join(cookies)} if cookies else {}
        request = {"url": self.server + path, "params": query, "headers": headers}
        if body is None:
            return request
        headers["Content-Type"] = self.media_type
        return request | ({"content": json.dumps(body)} if "json" in self.media_type else {"data": body})


def _joined(value: Any, delimiter: str = ",") -> str:
    items = [part for pair in value.items() for part in pair] if isinstance(value, dict) else value
    return delimiter.join(map(to_text, items)) if isinstance(items, list) else to_text(items)


def _segment(name: str, value: Any) -> str:
    # Escaping a slash is not enough, as many servers decode it before they route.
    if (text := _joined(value)) in ("", ".", "..") or "/" in text or "\\" in text:
        raise EasyFncError(f"{name} cannot be {shorten(text, 80)!r}: it must be one segment of a path, with no slash")
    return quote(text, safe=",")


def _header(name: str, value: Any) -> str:
    if not (text := _joined(value)).isascii() or not text.isprintable():
        raise EasyFncError(f"{name} is sent as a header, so it must be one line of ASCII")
    return text.strip()


def _pairs(parameter: Parameter, value: Any) -> list[tuple[str, str]]:
    name = parameter.name
    if isinstance(value, dict) and parameter.style == "deepObject":
        return [(f"{name}[{key}]", to_text(item)) for key, item in value.items()]
    if isinstance(value, dict) and parameter.explode:
        return [(key, to_text(item)) for key, item in value.items()]
    if isinstance(value, list) and parameter.explode:
        return [(name, to_text(item)) for item in value]
    return [] if value is None else [(name, _joined(value, _DELIMITERS.get(parameter.style, ",")))]
