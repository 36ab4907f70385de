"""Arguments as the parts of an HTTP request, by OpenAPI's styles."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, urlencode

from easy_fnc.errors import EasyFncError
from easy_fnc.json_data.values import shorten, to_text

FORM, MULTIPART = "application/x-www-form-urlencoded", "multipart/form-data"
_DELIMITERS = {"spaceDelimited": " ", "pipeDelimited": "|"}


@dataclass(frozen=True)
class Parameter:
    place: str  # path, query, header, cookie, body (all of it) or field (one field of the body)
    name: str
    style: str = "form"  # OpenAPI's, or: json (one JSON text), part (of a form, by its type), file
    explode: bool = True


def is_json(media_type: str) -> bool:
    return media_type.partition(";")[0].strip().lower().endswith(("/json", "+json"))


def _joined(parameter: Parameter, value: Any, delimiter: str = ",", spell: Callable[[str], str] = str) -> str:
    if parameter.style == "json":
        return spell(json.dumps(value))
    if isinstance(value, dict):
        link = "=" if parameter.explode else ","
        return delimiter.join(f"{spell(key)}{link}{spell(to_text(item))}" for key, item in value.items())
    return delimiter.join(spell(to_text(item)) for item in (value if isinstance(value, list) else [value]))


def segment(parameter: Parameter, value: Any) -> str:
    def escaped(text: str) -> str:
        # Escaping a slash is not enough, as many servers decode it before they route.
        if "/" in text or "\\" in text:
            raise _not_a_segment(parameter, text)
        return quote(text, safe="")

    if parameter.style == "matrix":
        start = ";" if isinstance(value, dict) and parameter.explode else f";{quote(parameter.name)}="
    else:
        start = "." if parameter.style == "label" else ""
    if (text := start + _joined(parameter, value, start if start and parameter.explode else ",", escaped)) in (
        "",
        ".",
        "..",
    ):
        raise _not_a_segment(parameter, text)
    return text


def _not_a_segment(parameter: Parameter, text: str) -> EasyFncError:
    return EasyFncError(
        f"{parameter.name} cannot be {shorten(text, 80)!r}: it must be one segment of a path, with no slash"
    )


def header(parameter: Parameter, value: Any) -> str:
    if not (text := _joined(parameter, value)).isascii() or not text.isprintable():
        raise EasyFncError(f"{parameter.name} is sent as a header, so it must be one line of ASCII")
    return text.strip()


def pairs(parameter: Parameter, value: Any) -> list[tuple[str, str]]:
    """For a query, a cookie or a form."""
    name, style = parameter.name, parameter.style
    if value is None:
        return []
    if style == "deepObject":
        return _nested(name, value)
    if isinstance(value, dict) and style in ("part", "file"):
        return [(name, to_text(value))]
    if isinstance(value, dict) and parameter.explode and style != "json":
        return [(key, to_text(item)) for key, item in value.items()]
    if isinstance(value, list) and parameter.explode and style != "json":
        return [(name, to_text(item)) for item in value]
    if isinstance(value, dict) and style in _DELIMITERS:
        value = [part for pair in value.items() for part in pair]
    return [(name, _joined(parameter, value, _DELIMITERS.get(style, ",")))]


def _nested(name: str, value: Any) -> list[tuple[str, str]]:
    if not isinstance(value, dict | list):
        return [(name, to_text(value))]
    members = value.items() if isinstance(value, dict) else enumerate(value)
    return [pair for key, item in members for pair in _nested(f"{name}[{key}]", item)]


def body_parts(media_type: str, arguments: list[tuple[Parameter, Any]]) -> dict[str, Any]:
    """What httpx takes for a body. A file's content is the text given: no path of a model's is ever opened."""
    whole = next((value for parameter, value in arguments if parameter.place == "body"), ...)
    if isinstance(whole, dict) and media_type.startswith((FORM, MULTIPART)):
        arguments, whole = [(Parameter("field", name, "part"), value) for name, value in whole.items()], ...
    if is_json(media_type):
        return {"content": json.dumps({p.name: value for p, value in arguments} if whole is ... else whole)}
    if whole is not ... or not media_type.startswith((FORM, MULTIPART)):
        return {"content": "" if whole is ... else to_text(whole)}
    if media_type.startswith(FORM):
        return {"content": urlencode([pair for argument in arguments for pair in pairs(*argument)])}
    return {"files": [part for argument in arguments for part in _multipart(*argument)]}


def _multipart(parameter: Parameter, value: Any) -> list[Any]:
    if parameter.style == "file":
        return [(name, (name, text, "application/octet-stream")) for name, text in pairs(parameter, value)]
    first = value[0] if isinstance(value, list) and value else value
    kind = "application/json" if parameter.style == "part" and isinstance(first, dict) else None
    return [(name, (None, text, kind)) for name, text in pairs(parameter, value)]
