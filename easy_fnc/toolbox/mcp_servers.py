"""The tools of the servers in an `mcpServers` file."""

import atexit
import json
import os
import re
import tempfile
from contextlib import ExitStack, suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, ValidationError

from easy_fnc.errors import EasyFncError, OutcomeUnknown, ToolboxError, missing_extra
from easy_fnc.files import read_text
from easy_fnc.schemas import fields, normalize
from easy_fnc.toolbox.from_schema import tool_from_schema
from easy_fnc.toolbox.tool import Tool
from easy_fnc.values import map_text

_START_SECONDS = 60


class _Entry(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    command: str = ""
    args: list[str] = []
    env: dict[str, str] = {}
    cwd: str | None = None
    url: str = ""
    headers: dict[str, str] = {}
    disabled: bool = False


class _Config(BaseModel):
    servers: dict[str, _Entry] = Field(validation_alias=AliasChoices("mcpServers", "servers"))


def mcp_tools(path: Path) -> list[Tool]:
    entries = {name: entry for name, entry in _read(path).items() if not entry.disabled}
    if not find_spec("mcp"):
        raise missing_extra("mcp")
    return [
        tool for name, entry in entries.items() for tool in _Server(f"the MCP server {name!r} in {path}", entry).tools
    ]


def _read(path: Path) -> dict[str, _Entry]:
    try:
        written = json.loads(read_text(path, ToolboxError), object_pairs_hook=_unique)
        return _Config.model_validate(map_text(written, _expanded)).servers
    except KeyError as cause:
        raise ToolboxError(f"{path} uses the variable {cause}, which is not set. Set it.") from cause
    except ValidationError as cause:
        problem = cause.errors()[0]
        reason = ": ".join([*map(str, problem["loc"]), problem["msg"]])
        raise ToolboxError(f'{path}: {reason}. Write {{"mcpServers": {{"NAME": {{"command": "..."}}}}}}.') from cause
    except ValueError as cause:
        raise ToolboxError(f"{path} is not valid JSON: {cause}. Mend it.") from cause


def _expanded(text: str) -> str:
    return re.sub(r"\$\{(\w+)\}", lambda found: os.environ[found[1]], text)


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    keys = [key for key, _ in pairs]
    if twice := next((key for key in keys if keys.count(key) > 1), None):
        raise ValueError(f"the key {twice!r} is there twice")
    return dict(pairs)


class _Server:
    def __init__(self, label: str, entry: _Entry) -> None:
        from anyio.from_thread import start_blocking_portal

        if not entry.command and not entry.url:
            raise ToolboxError(f'{label} has neither a "command" nor a "url". Add one.')
        self.label, self._stack = label, ExitStack()
        self._log = self._stack.enter_context(tempfile.TemporaryFile("w+", errors="replace"))  # noqa: SIM115
        try:
            self._portal = self._stack.enter_context(start_blocking_portal())
            self._client = self._stack.enter_context(self._portal.wrap_async_context_manager(self._connect(entry)))
            listed = self._portal.call(self._list)
        except Exception as cause:
            reason = self._reason(cause)
            self.close()
            raise ToolboxError(f"Cannot start {label}: {reason}. Check its command by running it yourself.") from cause
        atexit.register(self.close)
        self.tools = [self._tool(tool) for tool in listed]

    def close(self) -> None:
        with suppress(Exception):  # it may have died already
            self._stack.close()

    def _connect(self, entry: _Entry) -> Any:
        import mcp

        if entry.command:
            from mcp.client.stdio import stdio_client

            started = mcp.StdioServerParameters(command=entry.command, args=entry.args, env=entry.env, cwd=entry.cwd)
            return mcp.Client(stdio_client(started, errlog=self._log), read_timeout_seconds=_START_SECONDS)
        from mcp.client.streamable_http import streamable_http_client
        from mcp.shared._httpx_utils import create_mcp_http_client

        transport = streamable_http_client(entry.url, http_client=create_mcp_http_client(headers=entry.headers))
        return mcp.Client(transport, read_timeout_seconds=_START_SECONDS)

    async def _list(self) -> list[Any]:
        pages = [await self._client.list_tools()]
        while pages[-1].next_cursor:
            pages.append(await self._client.list_tools(cursor=pages[-1].next_cursor))
        return [tool for page in pages for tool in page.tools]

    def _tool(self, listed: Any) -> Tool:
        returns = normalize(listed.output_schema)
        is_wrapped = fields(returns).keys() == {"result"}  # how the SDK sends what is not an object
        entry = {
            "name": listed.name,
            "description": listed.description,
            "parameters": listed.input_schema,
            "returns": fields(returns)["result"] if is_wrapped else returns,
        }
        read_only = bool(listed.annotations and listed.annotations.read_only_hint)
        call = partial(self._call, listed.name, is_wrapped)
        return tool_from_schema(entry, call, source=self.label, changes=not read_only)

    def _call(self, name: str, is_wrapped: bool, params: dict[str, Any]) -> Any:
        import mcp

        try:
            # The call's own time limit applies, not the one for starting.
            reply = self._portal.call(partial(self._client.call_tool, name, params, read_timeout_seconds=2**31))
        except mcp.ConnectionClosedError as cause:
            raise OutcomeUnknown(f"{self.label} has stopped: {self._reason(cause)}. Start easy_fnc again") from cause
        texts = [getattr(block, "text", f"<{block.type} content>") for block in reply.content]
        if reply.is_error:
            raise EasyFncError(" ".join(texts) or "it reported an error")
        if reply.structured_content is not None:
            return reply.structured_content["result"] if is_wrapped else reply.structured_content
        if (text := "\n".join(texts)).lstrip().startswith(("{", "[")):
            with suppress(ValueError):
                return json.loads(text)
        return text

    def _reason(self, error: BaseException) -> str:
        while inner := getattr(error, "exceptions", None):
            error = inner[0]
        self._log.seek(0)
        last_words = self._log.read().strip().splitlines()[-1:]
        return "; it last said: ".join([str(error) or type(error).__name__, *last_words])
