"""The toolbox: every tool that a model is offered."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from easy_fnc.common.files import StrPath
from easy_fnc.errors import ToolboxError, suggest
from easy_fnc.toolbox import choosing
from easy_fnc.toolbox.formats import easyfnc_entry, openai_tool
from easy_fnc.toolbox.from_function import tool_from_function
from easy_fnc.toolbox.from_schema import tool_from_schema
from easy_fnc.toolbox.loading import load_tools, read_source
from easy_fnc.toolbox.tool import Tool


class Toolbox:
    """Functions, tools, and lists or toolboxes of them, under unique names. `a + b` joins two."""

    def __init__(self, functions: Iterable[Any] = ()) -> None:
        self._tools: dict[str, Tool] = {}
        given = list(functions)
        entries, live = list(_flatten(given)), [box for box in given if isinstance(box, Toolbox) and box._newer]
        self._newer: Callable[[], Toolbox | None] | None = None  # for tools that their servers may change
        if live:
            self._follow(live, lambda: Toolbox(each.current() if isinstance(each, Toolbox) else each for each in given))
        for entry in {id(entry): entry for entry in entries}.values():
            tool = entry if isinstance(entry, Tool) else tool_from_function(entry)
            if other := self._tools.get(tool.name):
                raise ToolboxError(f"Two tools are named {tool.name!r}: {other.source} and {tool.source}. Rename one.")
            self._tools[tool.name] = tool

    def current(self) -> "Toolbox":
        """Itself; or a new one, made in the same way, if an MCP server has changed its tools."""
        return (self._newer and self._newer()) or self

    def _follow(self, sources: list["Toolbox"], remake: Callable[[], "Toolbox"]) -> "Toolbox":
        if any(source._newer for source in sources):
            self._newer = lambda: remake() if any(source.current() is not source for source in sources) else None
        return self

    @classmethod
    def from_file(cls, path: StrPath) -> "Toolbox":
        """The public functions that a Python file defines, plus those in its TOOLS list."""
        return cls(load_tools(Path(path), read_source(Path(path))))

    @classmethod
    def from_object(cls, owner: object) -> "Toolbox":
        """An object's public methods."""
        if isinstance(owner, type) or not (methods := choosing.public_methods(owner)):
            raise ToolboxError(f"{owner!r} has no public methods to offer. Pass an instance of a class that has some.")
        return cls(methods)

    @classmethod
    def from_schemas(cls, schemas: Iterable[Mapping[str, Any]]) -> "Toolbox":
        """Tools that can be planned with but not run: OpenAI tools, bare function objects or EasyFNC entries."""
        return cls(tool_from_schema(schema, source=f"schema {number}") for number, schema in enumerate(schemas, 1))

    @classmethod
    def from_openapi(cls, source: StrPath, *, server: str | None = None) -> "Toolbox":
        """The operations of an OpenAPI 3 document, from a file or a URL. `server` replaces the address in it."""
        from easy_fnc.toolbox.openapi import openapi_tools

        return cls(openapi_tools(str(source), server))

    @classmethod
    def from_mcp(cls, path: StrPath, *, taken: Iterable[str] = ()) -> "Toolbox":
        """The tools of the servers in an `mcpServers` file. The servers run until this program ends.

        A tool gets its server's name in front if another tool there, or one in `taken`, has its name.
        """
        from easy_fnc.toolbox.mcp_servers import McpServers

        def listed() -> Toolbox:
            seen, box = servers.listed(), cls(servers.tools())
            box._newer = lambda: listed() if servers.listed() != seen else None
            return box

        servers = McpServers(Path(path), taken)
        return listed()

    def only(self, *patterns: str) -> "Toolbox":
        """A new toolbox with the functions that match any of the patterns, such as "git_*"."""
        names = choosing.matching(list(self), patterns)
        return Toolbox(tool for tool in self if tool.name in names)._follow(
            [self], lambda: self.current().only(*patterns)
        )

    def without(self, *patterns: str) -> "Toolbox":
        names = choosing.matching(list(self), patterns)
        kept = Toolbox(tool for tool in self if tool.name not in names)
        return kept._follow([self], lambda: self.current().without(*patterns))

    def prefixed(self, prefix: str) -> "Toolbox":
        """With "git", status becomes git_status."""
        renamed = Toolbox(choosing.prefixed(tool, prefix) for tool in self)
        return renamed._follow([self], lambda: self.current().prefixed(prefix))

    def bind(self, /, **values: Any) -> "Toolbox":
        """Fix these arguments wherever a function takes them. The model neither sees them nor can set them."""
        return Toolbox(choosing.bound(list(self), values))._follow([self], lambda: self.current().bind(**values))

    def easyfnc(self) -> list[dict[str, Any]]:
        return [easyfnc_entry(tool) for tool in self]

    def openai(self) -> list[dict[str, Any]]:
        return [openai_tool(tool) for tool in self]

    @property
    def names(self) -> list[str]:
        return list(self._tools)

    def get(self, name: str) -> Tool | None:
        return self._tools.get(name)

    def __getitem__(self, name: str) -> Tool:
        if name not in self._tools:
            raise ToolboxError(f"There is no function {name!r}. {suggest(name, self._tools)}")
        return self._tools[name]

    def __contains__(self, name: object) -> bool:
        return name in self._tools

    def __iter__(self) -> Iterator[Tool]:
        return iter(self._tools.values())

    def __len__(self) -> int:
        return len(self._tools)

    def __add__(self, other: "Toolbox") -> "Toolbox":
        return Toolbox([self, other])

    def __repr__(self) -> str:
        return f"Toolbox({self.names})"


def _flatten(entries: Iterable[Any]) -> Iterator[Any]:
    for entry in entries:
        if isinstance(entry, list | tuple | Toolbox):
            yield from _flatten(entry)
        elif isinstance(entry, Tool) or callable(entry):
            yield entry
        elif registered := getattr(entry, "function", None):  # a schema from fn_to_fc.tool_schema
            yield registered
        else:
            raise ToolboxError(f"{entry!r} is not a function. List the function itself, without quotes or brackets.")


class WatchedFile:
    """A functions file that is loaded again when it changes."""

    def __init__(self, path: StrPath) -> None:
        self.path = Path(path)
        self._source, self._whole_path = read_source(self.path), self.path.absolute()  # a function may change folder
        self.toolbox = Toolbox(load_tools(self.path, self._source))

    def refresh(self) -> bool:
        """Whether the tools changed. A broken edit raises, once, and the last good tools stay."""
        source = read_source(self._whole_path)
        if source == self._source:
            return False
        self._source = source
        self.toolbox = Toolbox(load_tools(self._whole_path, source))
        return True
