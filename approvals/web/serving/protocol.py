import json
from collections.abc import Awaitable, Callable
from typing import Any

from approvals.web.api import problems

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


async def answer_of(app: App, scope: Scope) -> list[Message]:
    """What the application would send, were the request to have no body."""
    answer: list[Message] = []

    async def keep(message: Message) -> None:
        answer.append(message)

    await app(scope, replay(b""), keep)
    return answer


async def refuse(send: Send, status: int, code: str, detail: str) -> None:
    body = json.dumps(problems.document(status, code, detail)).encode()
    headers = [(b"content-type", problems.CONTENT_TYPE.encode())]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": body})
