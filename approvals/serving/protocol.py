from collections.abc import Awaitable, Callable
from typing import Any

Scope = dict[str, Any]
Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
App = Callable[[Scope, Receive, Send], Awaitable[None]]


def replay(body: bytes) -> Receive:
    """A `receive` for a body that has been read already."""

    async def receive() -> Message:
        return {"type": "http.request", "body": body}

    return receive
