"""The operations of an OpenAPI 3 document as tools."""

import json
import re
import warnings
from collections.abc import Iterator
from typing import Any
from urllib.parse import urljoin

import httpx
import yaml

from easy_fnc.errors import ToolboxError
from easy_fnc.files import read_text
from easy_fnc.schemas import Schema, fields, follow, normalize, without_null
from easy_fnc.toolbox.from_schema import tool_from_schema
from easy_fnc.toolbox.rest import Credential, Operation, Parameter, client_for
from easy_fnc.toolbox.tool import Tool
from easy_fnc.values import jsonable

_METHODS = ("get", "head", "post", "put", "patch", "delete", "options", "trace")
_FORM = "application/x-www-form-urlencoded"
# A model must not set these, whatever the document says.
_RESERVED_HEADERS = (
    r"(?i)host|authorization|cookie|accept|content-\w+|transfer-encoding|connection|(x-)?forwarded.*|proxy-.*"
)


class _Yaml(yaml.SafeLoader):
    """OpenAPI asks for YAML 1.2, in which `no` and `on` are text."""


_Yaml.add_constructor(
    "tag:yaml.org,2002:bool", lambda _, node: {"true": True, "false": False}.get(node.value.lower(), node.value)
)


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
        document = json.loads(text) if text.lstrip().startswith("{") else jsonable(yaml.load(text, _Yaml))
    except (httpx.HTTPError, httpx.InvalidURL) as cause:
        raise ToolboxError(f"Cannot fetch {source}: {str(cause).partition(chr(10))[0]}. Check the address.") from cause
    except (ValueError, yaml.YAMLError) as cause:
        raise ToolboxError(f"{source} is not valid JSON or YAML: {' '.join(str(cause).split())}. Mend it.") from cause
    if not isinstance(document, dict) or not str(document.get("openapi")).startswith("3"):
        raise ToolboxError(
            f'{source} is not an OpenAPI 3 document: it lacks "openapi": "3.x". Convert Swagger 2 first.'
        )
    return document


class _Api:
    def __init__(self, document: dict[str, Any], source: str, server: str | None) -> None:
        self.document, self.source, self.server = document, source, server
        self.schemes = {
            name: self._resolved(scheme)
            for name, scheme in ((document.get("components") or {}).get("securitySchemes") or {}).items()
        }

    def tools(self) -> Iterator[Tool]:
        for path, written in (self.document.get("paths") or {}).items():
            item = self._resolved(written) if path.startswith("/") else {}
            yield from filter(None, (self._tool(method, path, item) for method in _METHODS if method in item))

    def _resolved(self, node: Any) -> Any:
        for _ in range(20):
            if "$ref" not in node:
                return node
            node = follow(self.document, node["$ref"])
        raise ToolboxError(f"{self.source}: a $ref leads back to itself. Mend it.")

    def _tool(self, method: str, path: str, item: dict[str, Any]) -> Tool | None:
        spec, label = item[method], f"{method.upper()} {path}"
        operation = Operation(method.upper(), self._address(spec, item), path, self._credentials(spec))
        schema: Schema = {"type": "object", "properties": {}, "required": []}
        listed = map(self._resolved, [*item.get("parameters", []), *spec.get("parameters", [])])
        for parameter in {(entry["in"], entry["name"]): entry for entry in listed}.values():
            self._add_parameter(parameter, operation, schema)
        if not self._add_body(self._resolved(spec.get("requestBody") or {}), operation, schema):
            warnings.warn(f"{label} in {self.source} is left out: its body is neither JSON nor a form.", stacklevel=1)
            return None
        # FastAPI appends the path and the method to each id, which only confuses a model.
        suffix = re.sub(r"\W", "_", f"{path}_{method}")
        name = str(spec.get("operationId") or "").removesuffix(suffix) or f"{method}_{path}"
        entry = {
            "name": "_".join(re.findall(r"[A-Za-z0-9]+", name)),
            "description": ". ".join(str(spec[key]).rstrip(".") for key in ("summary", "description") if spec.get(key)),
            "parameters": schema,
            "returns": self._returns(spec),
        }
        changes = method not in ("get", "head")
        return tool_from_schema(entry, operation.call, source=f"{label} in {self.source}", changes=changes)

    def _address(self, spec: dict[str, Any], item: dict[str, Any]) -> str:
        listed = (spec.get("servers") or item.get("servers") or self.document.get("servers") or [{"url": "/"}])[0]
        url = re.sub(r"\{(\w+)\}", lambda found: str(listed["variables"][found[1]]["default"]), listed["url"])
        url = self.server or (urljoin(self.source, url) if _is_url(self.source) else url)
        if not _is_url(url):
            raise ToolboxError(f"{self.source} does not give its server's address. Name it with --openapi-server URL.")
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
        described = normalize(written.get("schema") or _json_schema(written), self.document)
        described |= {"description": written["description"]} if written.get("description") else {}
        style = written.get("style", "form")
        parameter = Parameter(place, name, style, written.get("explode", style == "form"))
        _add(parameter, described, place == "path" or bool(written.get("required")), operation, schema)

    def _add_body(self, body: dict[str, Any], operation: Operation, schema: Schema) -> bool:
        content, required = body.get("content") or {}, bool(body.get("required"))
        operation.media_type = next((kind for kind in content if "json" in kind), _FORM if _FORM in content else "")
        if not operation.media_type:
            return not required
        described = normalize(content[operation.media_type].get("schema"), self.document)
        operation.needs_body = required
        # A model fills in flat arguments better than a nested object.
        if not fields(described) or fields(described).keys() & operation.parameters.keys():
            _add(Parameter("body", "body"), described, required, operation, schema)
            return True
        needed = without_null(described).get("required", []) if required else []
        for name, member in fields(described).items():
            if not member.get("readOnly"):
                _add(Parameter("field", name), member, name in needed, operation, schema)
        return True

    def _returns(self, spec: dict[str, Any]) -> Schema:
        success: Any = next((reply for status, reply in (spec.get("responses") or {}).items() if status[0] == "2"), {})
        return normalize(_json_schema(self._resolved(success)), self.document)


def _json_schema(holder: dict[str, Any]) -> Any:
    return next((media.get("schema") for kind, media in (holder.get("content") or {}).items() if "json" in kind), {})


def _add(parameter: Parameter, described: Schema, required: bool, operation: Operation, schema: Schema) -> None:
    name = re.sub(r"\W", "_", parameter.name)
    name = f"{name}_{parameter.place}" if name in operation.parameters else name
    operation.parameters[name], schema["properties"][name] = parameter, described
    schema["required"] += [name] if required else []
