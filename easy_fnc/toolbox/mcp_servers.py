"""The tools of the servers in an `mcpServers` file."""

import atexit
import json
import tempfile
import threading
import warnings
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from easy_fnc.errors import EasyFncError, OutcomeUnknown, ToolboxError, missing_extra
from easy_fnc.json_data.documents import Document
from easy_fnc.json_data.schemas import fields
from easy_fnc.toolbox import choosing
from easy_fnc.toolbox.from_schema import tool_from_schema
from easy_fnc.toolbox.mcp_config import Entry, read_config
from easy_fnc.toolbox.tool import Tool

_START_SECONDS = 60


def mcp_tools(path: Path, taken: Iterable[str] = ()) -> list[Tool]:
    if not find_spec("mcp"):
        raise missing_extra("mcp")
    entries = read_config(path)
    labels = {name: f"the MCP server {name!r} in {path}" for name in entries}
    return choosing.distinct({name: _chosen(labels[name], entry) for name, entry in entries.items()}, taken)


def _chosen(label: str, entry: Entry) -> list[Tool]:
    tools = _Server(label, entry).tools
    try:
        names = choosing.matching(tools, entry.only or ["*"] * bool(tools)) - choosing.matching(tools, entry.without)
        tools = choosing.bound([tool for tool in tools if tool.name in names], entry.bind)
    except ToolboxError as cause:
        raise ToolboxError(f"In {label}: {cause}") from cause
    return [choosing.prefixed(tool, entry.prefix) for tool in tools]


class _Server:
    def __init__(self, label: str, entry: Entry) -> None:
        if not entry.command and not entry.url:
            raise ToolboxError(f'{label} has neither a "command" nor a "url". Add one.')
        self.label, self._entry, self._restarting = label, entry, threading.Lock()
        self.tools: list[Tool] = []
        for listed in self._start():
            try:
                self.tools.append(self._tool(listed))
            except ToolboxError as error:
                warnings.warn(f"{listed.name} of {label} is left out. {error}", stacklevel=1)
        atexit.register(self.close)

    def _start(self) -> list[Any]:
        from anyio.from_thread import start_blocking_portal

        self._stack = ExitStack()
        self._log = self._stack.enter_context(tempfile.TemporaryFile("w+", errors="replace"))  # noqa: SIM115
        try:
            self._portal = self._stack.enter_context(start_blocking_portal())
            self._client = self._stack.enter_context(
                self._portal.wrap_async_context_manager(self._connect(self._entry))
            )
            return self._portal.call(self._list)
        except Exception as cause:
            reason = self._reason(cause)
            self.close()
            raise ToolboxError(
                f"Cannot start {self.label}: {reason}. Check its command by running it yourself."
            ) from cause

    def _revive(self) -> None:
        """Before each call, as a call to a server that is gone could not tell whether it had arrived."""
        import mcp

        with self._restarting:
            try:
                self._portal.call(self._client.session.list_tools)
            except Exception as error:
                if (
                    not isinstance(error, mcp.MCPError)
                    or isinstance(error, mcp.ConnectionClosedError)
                    or self._entry.url
                ):
                    self.close()
                    self._start()

    def close(self) -> None:
        with suppress(Exception):  # it may have died already
            self._stack.close()

    def _connect(self, entry: Entry) -> Any:
        import mcp

        if entry.command:
            from mcp.client.stdio import stdio_client

            started = mcp.StdioServerParameters(command=entry.command, args=entry.args, env=entry.env, cwd=entry.cwd)
            return mcp.Client(stdio_client(started, errlog=self._log), read_timeout_seconds=_START_SECONDS)
        if entry.is_sse:
            from mcp.client.sse import sse_client

            return mcp.Client(sse_client(entry.url, headers=entry.headers), read_timeout_seconds=_START_SECONDS)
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
        returns = Document(listed.output_schema).inlined(listed.output_schema)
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

        self._revive()
        try:
            # The call's own time limit applies, not the one for starting.
            reply = self._portal.call(partial(self._client.call_tool, name, params, read_timeout_seconds=2**31))
        except mcp.ConnectionClosedError as cause:
            raise OutcomeUnknown(
                f"{self.label} has stopped: {self._reason(cause)}. The next call starts it again"
            ) from cause
        texts = [_text(block) for block in reply.content]
        if reply.is_error:
            raise EasyFncError(" ".join(texts) or "it reported an error")
        if reply.structured_content is not None:
            return reply.structured_content["result"] if is_wrapped else reply.structured_content
        values = [_decoded(text) for text in texts]
        if len(values) == 1:
            return values[0]
        # A list comes as one block for each item.
        return "\n".join(texts) if values and all(isinstance(value, str) for value in values) else values

    def _reason(self, error: BaseException) -> str:
        while inner := getattr(error, "exceptions", None):
            error = inner[0]
        self._log.seek(0)
        last_words = self._log.read().strip().splitlines()[-1:]
        return "; it last said: ".join([str(error) or type(error).__name__, *last_words])


def _text(block: Any) -> str:
    holder = getattr(block, "resource", block)
    if isinstance(text := getattr(holder, "text", None), str):
        return text
    return f"<{block.type} content{f': {holder.uri}' if hasattr(holder, 'uri') else ''}>"


def _decoded(text: str) -> Any:
    """Text such as 007 or 1.50, which would change as a number, stays text."""
    with suppress(ValueError):
        value = json.loads(text)
        if isinstance(value, dict | list) or (type(value) in (int, float) and json.dumps(value) == text):
            return value
    return text
