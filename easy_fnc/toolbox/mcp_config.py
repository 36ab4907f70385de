"""An MCP configuration file, as VS Code, Cursor, Claude and Cline write it."""

import io
import os
import re
from pathlib import Path
from typing import Any

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, ValidationError

from easy_fnc.common.files import read_text
from easy_fnc.errors import ToolboxError
from easy_fnc.json_data.values import map_text


class Entry(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    command: str = ""
    args: list[str] = []
    env: dict[str, str] = {}
    env_file: str = Field("", alias="envFile")
    cwd: str | None = None
    url: str = Field("", validation_alias=AliasChoices("url", "serverUrl"))
    headers: dict[str, str] = {}
    transport: str = Field("", validation_alias=AliasChoices("type", "transportType", "transport"))
    # These four are easy_fnc's own.
    only: list[str] = []
    without: list[str] = []
    prefix: str = ""
    bind: dict[str, Any] = {}

    @property
    def is_sse(self) -> bool:
        """Cursor and Cline go by the address."""
        return self.transport == "sse" or (not self.transport and self.url.partition("?")[0].endswith("/sse"))


def read_config(path: Path) -> dict[str, Entry]:
    """The servers that are not disabled, with their variables filled in."""
    import json5

    try:
        written = json5.loads(read_text(path, ToolboxError) or " ", allow_duplicate_keys=False)
    except ValueError as cause:
        raise ToolboxError(f"{path} is not valid JSON: {str(cause).replace('<string>:', 'line ')}. Mend it.") from cause
    holder = written.get("mcp", written) if isinstance(written, dict) else None  # VS Code's settings.json nests it
    servers = holder.get("mcpServers", holder.get("servers")) if isinstance(holder, dict) else None
    if not isinstance(servers, dict) or not all(isinstance(entry, dict) for entry in servers.values()):
        raise _misshapen(path, "mcpServers: it must hold an object for each server")
    enabled = {name: e for name, e in servers.items() if not e.get("disabled") and e.get("enabled") is not False}
    return {name: _entry(path, name, entry) for name, entry in enabled.items()}


def _misshapen(path: Path, reason: str) -> ToolboxError:
    return ToolboxError(f'{path}: {reason}. Write {{"mcpServers": {{"NAME": {{"command": "..."}}}}}}.')


def _entry(path: Path, name: str, written: dict[str, Any]) -> Entry:
    def filled(text: str) -> str:
        return re.sub(r"\$\{([^{}]+)\}", lambda found: _variable(found[1], path), text)

    if isinstance(written.get("env"), dict):  # VS Code also allows null and booleans
        given = {key: value for key, value in written["env"].items() if value is not None}
        written |= {"env": {key: str(v).lower() if isinstance(v, bool) else v for key, v in given.items()}}
    try:
        entry = Entry.model_validate(map_text(written, filled))
    except ValidationError as cause:
        problem = cause.errors()[0]
        raise _misshapen(path, ": ".join([name, *map(str, problem["loc"]), problem["msg"]])) from cause
    if entry.env_file:
        from dotenv import dotenv_values

        listed = dotenv_values(stream=io.StringIO(read_text(_workspace(path) / entry.env_file, ToolboxError)))
        entry.env = {key: value or "" for key, value in listed.items()} | entry.env
    return entry


def _workspace(path: Path) -> Path:
    folder = path.resolve().parent
    return folder.parent if folder.name in (".vscode", ".cursor", ".roo") else folder


def _variable(spelt: str, path: Path) -> str:
    folder = _workspace(path)
    built_in = {"workspaceFolder": folder, "workspaceRoot": folder, "workspaceFolderBasename": folder.name}
    built_in |= {"userHome": Path.home(), "cwd": Path.cwd(), "pathSeparator": os.sep, "/": os.sep}
    if spelt in built_in:
        return str(built_in[spelt])
    name, has_default, default = spelt.removeprefix("env:").partition(":-")
    if name.startswith("input:"):  # an editor would ask; here it comes from the environment
        name = "_".join(re.findall(r"[A-Z0-9]+", name.removeprefix("input:").upper()))
    if has_default:
        return os.environ.get(name) or default
    if name not in os.environ:
        raise ToolboxError(
            f"{path} uses ${{{spelt}}}, and the variable {name!r} is not set. Set it, or write the value."
        )
    return os.environ[name]
