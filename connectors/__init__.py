"""MCP servers and HTTP APIs as layers. A generated layer imports `Connection` from here."""

from connectors.connection import Connection

__all__ = ["Connection"]
