"""Functions, files, OpenAPI documents and MCP servers as tools with schemas."""

from easy_fnc.toolbox.box import Toolbox, WatchedFile
from easy_fnc.toolbox.tool import Tool, tool

__all__ = ["Tool", "Toolbox", "WatchedFile", "tool"]
