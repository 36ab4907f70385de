"""The operations of an OpenAPI 3 document as tools."""

import json
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from urllib.parse import urljoin

import httpx
from ruamel.yaml import YAML
from ruamel.yaml.constructor import SafeConstructor
from ruamel.yaml.error import YAMLError

from easy_fnc.common.files import read_text
from easy_fnc.errors import ToolboxError
from easy_fnc.json_data.documents import Document
from easy_fnc.json_data.schemas import Schema, fields, item_schema, without_null
from easy_fnc.json_data.values import jsonable
from easy_fnc.toolbox.from_schema import tool_from_schema
from easy_fnc.toolbox.rest import Credential, Operation, client_for
from easy_fnc.toolbox.rest_encoding import FORM, MULTIPART, Parameter, is_json
from easy_fnc.toolbox.tool import Tool

_METHODS = ("get", "head", "post", "put", "patch", "delete", "options", "trace")
_RESULT_ROOM = 60  # for the parts of a result's schema that references bring in
# A model must not set these, whatever the document says.
_RESERVED_HEADERS = (
    r"(?i)host|authorization|cookie|accept|content-\w+|transfer-encoding|connection|(x-)?forwarded.*|proxy-.*"
)


class _AsJson(SafeConstructor):
    """What JSON has no type for stays the text that it was written as."""


for _tag in ("timestamp", "value"):
    _AsJson.add_constructor(f"tag:yaml.org,2002:{_tag}", SafeConstructor.construct_yaml_str)


class _NoAddress(ToolboxError):
    """No operation can do without one."""


def openapi_tools(source: str, server: str | None = None) -> list[Tool]:
    document = _load(source)
    try:
        return list(_Api(document, source, server).tools())
    except (AttributeError, LookupError, TypeError) as cause:
        raise ToolboxError(f"{source} is not valid OpenAPI ({cause!r}). Check it with a validator.") from cause


def _is_url(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


def _load(source: str) -> Any:
    try:
        if _is_url(source):
            with client_for(source) as client:
                text = (
                    client.get(source, follow_redirects=True, timeout=30).raise_for_status().content.decode("utf-8-sig")
                )
        else:
            text = read_text(source, ToolboxError)
        document = json.loads(text) if text.lstrip().startswith("{") else _from_yaml(text)
    except (httpx.HTTPError, httpx.InvalidURL) as cause:
        raise ToolboxError(f"Cannot fetch {source}: {str(cause).partition(chr(10))[0]}. Check the address.") from cause
    except (ValueError, YAMLError) as cause:
        raise ToolboxError(f"{source} is not valid JSON or YAML: {' '.join(str(cause).split())}. Mend it.") from cause
    if not isinstance(document, dict) or not str(document.get("openapi")).startswith("3"):
        raise ToolboxError(
            f'{source} is not an OpenAPI 3 document: it lacks "openapi": "3.x". Convert Swagger 2 first.'
        )
    return document


def _from_yaml(text: str) -> Any:
    reader = YAML(typ="safe", pure=True)  # the C parser reads YAML 1.1, where 10:30 is a number
    reader.Constructor = _AsJson
    return jsonable(reader.load(text))


class _Api:
    def __init__(self, document: dict[str, Any], source: str, server: str | None) -> None:
        self.document, self.source, self.server = document, source, server
        self.requests, self.replies = Document(document, is_request=True), Document(document)
        self.schemes = {
            name: self._resolved(scheme)
            for name, scheme in ((document.get("components") or {}).get("securitySchemes") or {}).items()
        }

    def tools(self) -> Iterator[Tool]:
        """An operation that cannot be used is left out, with a warning."""
        found: list[tuple[Tool, list[str]]] = []
        for path, written in (self.document.get("paths") or {}).items():
            for method in _METHODS if path.startswith("/") else ():
                try:
                    if method in (item := self._resolved(written)):
                        names = _names(method, path, item[method])
                        found.append((self._tool(names[0], method, path, item), names))
                except _NoAddress:
                    raise
                except (ToolboxError, AttributeError, LookupError, TypeError, RecursionError) as error:
                    why = error if isinstance(error, ToolboxError) else f"It is not valid OpenAPI ({error!r})."
                    warnings.warn(f"{method.upper()} {path} in {self.source} is left out. {why}", stacklevel=1)
                    if not isinstance(written, dict) or "$ref" in written:
                        break
        uses, taken = Counter(name for _, names in found for name in set(names)), set[str]()
        for tool, names in found:
            numbered = (f"{names[-1]}_{number}" for number in range(2, len(found) + 2))
            free = [name for name in names if uses[name] == 1] + names[-1:]
            taken.add(name := next(name for name in (*free, *numbered) if name not in taken))
            yield replace(tool, name=name)

    def _resolved(self, node: Any) -> Any:
        for _ in range(20):
            if "$ref" not in node:
                return node
            node = self.replies.target(node["$ref"])
        raise ToolboxError(f"{self.source}: a $ref leads back to itself. Mend it.")

    def _tool(self, name: str, method: str, path: str, item: dict[str, Any]) -> Tool:
        spec, label = item[method], f"{method.upper()} {path}"
        operation = Operation(method.upper(), self._address(spec, item), path, self._credentials(spec))
        schema: Schema = {"type": "object", "properties": {}, "required": []}
        listed = map(self._resolved, [*item.get("parameters", []), *spec.get("parameters", [])])
        for parameter in {(entry["in"], entry["name"]): entry for entry in listed}.values():
            self._add_parameter(parameter, operation, schema)
        self._add_body(self._resolved(spec.get("requestBody") or {}), operation, schema)
        entry = {
            "name": name,
            "description": ". ".join(str(spec[key]).rstrip(".") for key in ("summary", "description") if spec.get(key)),
            "parameters": schema,
            "returns": self._returns(spec),
        }
        changes = method not in ("get", "head")
        source = f"{label} in {self.source}"
        return tool_from_schema(entry, operation.call, source=source, changes=changes, document=self.requests)

    def _address(self, spec: dict[str, Any], item: dict[str, Any]) -> str:
        listed = (spec.get("servers") or item.get("servers") or self.document.get("servers") or [{"url": "/"}])[0]
        url = re.sub(r"\{(\w+)\}", lambda found: str(listed["variables"][found[1]]["default"]), listed["url"])
        url = self.server or (urljoin(self.source, url) if _is_url(self.source) else url)
        if not _is_url(url):
            raise _NoAddress(f"{self.source} does not give its server's address. Name it with --openapi-server URL.")
        return url.rstrip("/")

    def _credentials(self, spec: dict[str, Any]) -> list[list[Credential]]:
        """Any one of the lists will do. The API's title is in each variable's name, so two APIs share no key."""
        title = (self.document.get("info") or {}).get("title", "")

        def credential(name: str) -> Credential:
            variable = "_".join(re.findall(r"[A-Z0-9]+", f"EASY_FNC_AUTH {title} {name}".upper()))
            return Credential(variable, self.schemes[name])

        return [list(map(credential, names)) for names in spec.get("security", self.document.get("security")) or [[]]]

    def _add_parameter(self, written: dict[str, Any], operation: Operation, schema: Schema) -> None:
        place, name = written["in"], str(written["name"])
        keys = {(scheme.get("in"), str(scheme.get("name")).lower()) for scheme in self.schemes.values()}
        if (place, name.lower()) in keys or (place == "header" and re.fullmatch(_RESERVED_HEADERS, name)):
            return
        described = self.requests.shallow(written.get("schema") or _json_schema(written))
        described |= {"description": written["description"]} if written.get("description") else {}
        style = written.get("style", "form" if place in ("query", "cookie") else "simple")
        style = "json" if any(map(is_json, written.get("content") or ())) else style
        parameter = Parameter(place, name, style, written.get("explode", style == "form"))
        _add(parameter, described, place == "path" or bool(written.get("required")), operation, schema)

    def _add_body(self, body: dict[str, Any], operation: Operation, schema: Schema) -> None:
        content, required = body.get("content") or {}, bool(body.get("required"))
        if not (kind := _best_media_type(content)):
            if required:
                raise ToolboxError("Its body is neither JSON, a form nor text.")
            return
        media = content[kind] or {}
        operation.media_type, operation.needs_body = "application/json" if "*" in kind else kind, required
        described = self.requests.shallow(
            media.get("schema") or ({"type": "string"} if kind.startswith("text/") else {})
        )
        # A model fills in flat arguments better than a nested object.
        if not fields(described) or (is_json(kind) and fields(described).keys() & operation.parameters.keys()):
            _add(Parameter("body", "body"), described, required, operation, schema)
            return
        needed = without_null(described).get("required", []) if required else []
        for name, member in fields(described).items():
            _add(self._field(name, member, media), member, name in needed, operation, schema)

    def _field(self, name: str, member: Schema, media: dict[str, Any]) -> Parameter:
        encoding, plain = (media.get("encoding") or {}).get(name) or {}, without_null(self.requests.inlined(member, 5))
        if encoding.keys() & {"style", "explode", "allowReserved"}:
            style = encoding.get("style", "form")
            return Parameter("field", name, style, encoding.get("explode", style == "form"))
        is_file = any(
            part.get("format") == "binary" or "contentMediaType" in part for part in (plain, item_schema(plain))
        )
        return Parameter("field", name, "file" if is_file else "part")

    def _returns(self, spec: dict[str, Any]) -> Schema:
        success: Any = next((reply for status, reply in (spec.get("responses") or {}).items() if status[0] == "2"), {})
        try:
            return self.replies.inlined(_json_schema(self._resolved(success)), _RESULT_ROOM)
        except ToolboxError:  # results are not validated, so a broken reference only hides their fields
            return {}


def _names(method: str, path: str, spec: dict[str, Any]) -> list[str]:
    """The names that an operation could have, the best first."""
    given = str(spec.get("operationId") or "")
    # FastAPI appends the path and the method to each id, which only confuses a model.
    short = given.removesuffix(re.sub(r"\W", "_", f"{path}_{method}"))
    spelt = ("_".join(re.findall(r"[A-Za-z0-9]+", name)) for name in (short, given, f"{method}_{path}"))
    return [name for name in spelt if name]


def _best_media_type(content: dict[str, Any]) -> str:
    """A patch format is taken only where there is no plain JSON, as its body is another."""
    usable = [kind for kind in content if is_json(kind) or kind.startswith((FORM, MULTIPART, "text/", "*/*"))]
    plain = [kind for kind in usable if kind.partition(";")[0] == "application/json"]
    return min(plain or usable, key=lambda kind: ("*" in kind, not is_json(kind)), default="")


def _json_schema(holder: dict[str, Any]) -> Any:
    return next((media.get("schema") for kind, media in (holder.get("content") or {}).items() if "json" in kind), {})


def _add(parameter: Parameter, described: Schema, required: bool, operation: Operation, schema: Schema) -> None:
    name = re.sub(r"\W", "_", parameter.name)
    while name in operation.parameters:
        name = f"{name}_{parameter.place}"
    operation.parameters[name], schema["properties"][name] = parameter, described
    schema["required"] += [name] if required else []
