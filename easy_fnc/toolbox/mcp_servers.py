"""The tools of the servers in an `mcpServers` file."""

import atexit
import base64
import json
import tempfile
import threading
import warnings
from collections.abc import Iterable
from concurrent.futures import wait
from contextlib import ExitStack, suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from easy_fnc.errors import EasyFncError, OutcomeUnknown, ToolboxError, missing_extra
from easy_fnc.json_data.documents import Document
from easy_fnc.json_data.schemas import fields, kinds
from easy_fnc.json_data.values import to_text
from easy_fnc.toolbox import choosing
from easy_fnc.toolbox.from_schema import tool_from_schema
from easy_fnc.toolbox.mcp_config import Entry, read_config
from easy_fnc.toolbox.tool import Tool

_START_SECONDS = 60
_POLL = 0.1  # seconds
_NEVER_BEGUN = (-32700, -32600, -32601, -32602)  # JSON-RPC's codes for a request that was not understood


class McpServers:
    """Those of one file. One that cannot start costs only its own tools, unless none can."""

    def __init__(self, path: Path, taken: Iterable[str] = ()) -> None:
        if not find_spec("mcp"):
            raise missing_extra("mcp")
        self._taken, self._servers, failures = (
            list(taken),
            dict[str, tuple[str, Entry, _Server]](),
            list[ToolboxError](),
        )
        for name, entry in read_config(path).items():
            label = f"the MCP server {name!r} in {path}"
            try:
                self._servers[name] = label, entry, _Server(label, entry)
            except ToolboxError as error:
                failures.append(error)
        if failures and not self._servers:
            raise failures[0]
        for failure in failures:
            warnings.warn(f"{failure} Its tools are left out.", stacklevel=3)

    def listed(self) -> list[Tool]:
        """As the servers name them. They are other objects once a server has changed its list."""
        return [tool for *_, server in self._servers.values() for tool in server.tools]

    def tools(self) -> list[Tool]:
        chosen = {name: _chosen(label, entry, server.tools) for name, (label, entry, server) in self._servers.items()}
        return choosing.distinct(chosen, self._taken)


def mcp_tools(path: Path, taken: Iterable[str] = ()) -> list[Tool]:
    return McpServers(path, taken).tools()


def _chosen(label: str, entry: Entry, tools: list[Tool]) -> list[Tool]:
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
        self.label, self.entry, self._restarting = label, entry, threading.Lock()
        self.changes = self._listed_at = 0
        self._tools = self._described(self._start())
        atexit.register(self.close)

    @property
    def tools(self) -> list[Tool]:
        if self._listed_at != self.changes:
            with suppress(Exception):  # the next call finds out what has become of it
                self._listed_at = self.changes
                self._tools = self._described(self._portal.call(self._list))
        return self._tools

    def _described(self, listing: list[Any]) -> list[Tool]:
        tools = []
        for listed in listing:
            try:
                tools.append(self._tool(listed))
            except ToolboxError as error:
                warnings.warn(f"{listed.name} of {self.label} is left out. {error}", stacklevel=1)
        return tools

    async def _hear(self, message: Any) -> None:
        self.changes += getattr(message, "method", "") == "notifications/tools/list_changed"

    def _start(self) -> list[Any]:
        from anyio.from_thread import start_blocking_portal

        self._stack = ExitStack()
        self._log = self._stack.enter_context(tempfile.TemporaryFile("w+", errors="replace"))  # noqa: SIM115
        try:
            self._portal = self._stack.enter_context(start_blocking_portal())
            self._client = self._stack.enter_context(self._portal.wrap_async_context_manager(self._connect(self.entry)))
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
                    or self.entry.url
                ):
                    self.close()
                    self._start()

    def close(self) -> None:
        with suppress(Exception):  # it may have died already
            self._stack.close()

    def _connect(self, entry: Entry) -> Any:
        import mcp

        options: dict[str, Any] = {"read_timeout_seconds": _START_SECONDS, "message_handler": self._hear}
        if entry.command:
            from mcp.client.stdio import stdio_client

            started = mcp.StdioServerParameters(command=entry.command, args=entry.args, env=entry.env, cwd=entry.cwd)
            return mcp.Client(stdio_client(started, errlog=self._log), **options)
        if entry.is_sse:
            from mcp.client.sse import sse_client

            return mcp.Client(sse_client(entry.url, headers=entry.headers), **options)
        from mcp.client.streamable_http import streamable_http_client
        from mcp.shared._httpx_utils import create_mcp_http_client

        transport = streamable_http_client(entry.url, http_client=create_mcp_http_client(headers=entry.headers))
        return mcp.Client(transport, **options)

    async def _list(self) -> list[Any]:
        pages = [await self._client.list_tools()]
        while pages[-1].next_cursor:
            pages.append(await self._client.list_tools(cursor=pages[-1].next_cursor))
        return [tool for page in pages for tool in page.tools]

    def _tool(self, listed: Any) -> Tool:
        returns = Document(listed.output_schema).inlined(listed.output_schema)
        is_wrapped = fields(returns).keys() == {"result"}  # how the SDK sends what is not an object
        returns = fields(returns)["result"] if is_wrapped else returns
        entry = {
            "name": listed.name,
            "description": listed.description,
            "parameters": listed.input_schema,
            "returns": {} if kinds(returns) == {"string"} else returns,  # a text may hold JSON
        }
        read_only = bool(listed.annotations and listed.annotations.read_only_hint)
        call = partial(self._call, listed.name, is_wrapped, read_only)
        return tool_from_schema(entry, call, source=self.label, changes=not read_only)

    def _call(self, name: str, is_wrapped: bool, read_only: bool, params: dict[str, Any]) -> Any:
        import mcp

        self._revive()
        # The call's own time limit applies, not the one for starting.
        call = self._portal.start_task_soon(partial(self._client.call_tool, name, params, read_timeout_seconds=2**31))
        try:
            while not wait([call], _POLL).done:
                pass  # that limit interrupts only between two lines of Python
            reply = call.result()
        except mcp.ConnectionClosedError as cause:
            raise OutcomeUnknown(
                f"{self.label} has stopped: {self._reason(cause)}. The next call starts it again"
            ) from cause
        except Exception as cause:
            if read_only or getattr(cause, "code", None) in _NEVER_BEGUN:
                raise
            raise OutcomeUnknown(f"{self.label} may have done it, and gave no usable reply: {cause}") from cause
        finally:
            call.cancel()  # which tells the server, if the call is still under way
        blocks = [base64.b64decode(block.data) if block.type == "image" else _text(block) for block in reply.content]
        texts = list(map(to_text, blocks))
        if reply.is_error:
            raise EasyFncError(" ".join(texts) or "it reported an error")
        if reply.structured_content is not None:
            value = reply.structured_content["result"] if is_wrapped else reply.structured_content
            return inner if isinstance(value, str) and isinstance(inner := _decoded(value), dict | list) else value
        values = [_decoded(block) if isinstance(block, str) else block for block in blocks]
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
