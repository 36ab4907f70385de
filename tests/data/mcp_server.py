import os

from mcp.server.mcpserver import MCPServer
from mcp.types import EmbeddedResource, TextResourceContents, ToolAnnotations

server = MCPServer("notes")


@server.tool(annotations=ToolAnnotations(read_only_hint=True))
def shout(text: str) -> str:
    """Upper-case a text."""
    return text.upper() + os.environ.get("MARK", "")


@server.tool()
def keep_note(text: str) -> dict:
    """Keep a note."""
    return {"kept": text}


@server.tool(annotations=ToolAnnotations(read_only_hint=True))
def crash() -> str:
    """Die during the call."""
    os._exit(3)


@server.tool(annotations=ToolAnnotations(read_only_hint=True), structured_output=False)
def pages() -> list:
    """Comes as one block for each item."""
    return [{"n": 1}, {"n": 2}]


@server.tool(annotations=ToolAnnotations(read_only_hint=True), structured_output=False)
def attachment() -> EmbeddedResource:
    """Text inside a resource."""
    return EmbeddedResource(type="resource", resource=TextResourceContents(uri="note:1", text="Buy milk"))


if __name__ == "__main__":
    server.run()
