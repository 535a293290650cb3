"""What the gate asks of the server behind a connected tool."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol


class NotReady(Exception):
    """A server cannot be used: it is down, lacks a secret, or no longer matches its pins."""


class Server(Protocol):
    def opened(self, tools: Collection[str]) -> AbstractContextManager[object]:
        """Keep the server ready for calls of these tools, for one run. Raises NotReady."""

    def problem_with(self, tool: str, arguments: Mapping[str, Any]) -> str | None:
        """Why these arguments may not be sent, if there is a reason. Nothing is sent."""

    def has_argument(self, tool: str, selector: Sequence[str]) -> bool:
        """Whether the pinned schema allows anything at this place in one of the parameters."""
