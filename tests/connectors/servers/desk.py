"""A server on the official SDK, which speaks the newest protocol version."""

from mcp.server.mcpserver import MCPServer
from mcp.types import ToolAnnotations
from pydantic import BaseModel

server = MCPServer("desk")


class Line(BaseModel):
    item: str
    price: float
    parts: list["Line"] = []


class Bill(BaseModel):
    total: float
    note: str | None


@server.tool(name="add-up", annotations=ToolAnnotations(read_only_hint=True))
def add_up(lines: list[Line], note: str | None = None) -> Bill:
    """Add up some lines."""
    return Bill(total=sum(each.price for each in lines), note=note)


@server.tool()
def shred() -> str:
    """Shred the lot."""
    return "shredded"


if __name__ == "__main__":
    server.run()
