"""Runs Django's ordinary views on a fixed set of threads, with one hand-over for each request.

Django's own ASGI handler takes a thread and a database connection for every open request. The
adapters to WSGI hand over five times for each, which cost a third of the web process's time.
"""

import asyncio
import io
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from contextvars import copy_context
from typing import Any

from django.core import signals
from django.core.handlers.asgi import ASGIHandler, ASGIRequest
from django.core.handlers.base import BaseHandler

from approvals.web.serving.protocol import Message, Receive, Scope, Send


class OnThreads:
    """The first message that it receives must hold the whole body: see `bodies`."""

    def __init__(self, threads: int) -> None:
        self._pool = ThreadPoolExecutor(threads, thread_name_prefix="django")
        self._django = BaseHandler()
        self._django.load_middleware()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return
        loop, body = asyncio.get_running_loop(), (await receive()).get("body", b"")

        def send_now(message: Message) -> None:
            asyncio.run_coroutine_threadsafe(send(message), loop).result()  # type: ignore[arg-type]

        in_context = copy_context().run
        rest = await loop.run_in_executor(
            self._pool, in_context, self._answer, scope, body, send_now
        )
        for message in rest:
            await send(message)

    def _answer(
        self, scope: Scope, body: bytes, send_now: Callable[[Message], None]
    ) -> Iterator[Message]:
        """What is left to send. A stream goes from here, as it may use this thread's database."""
        signals.request_started.send(sender=type(self), scope=scope)
        request = ASGIRequest(scope, io.BytesIO(body))
        request.META["asgi.scope"] = scope
        response: Any = self._django.get_response(request)
        with closing(response):
            if not response.streaming:
                return _messages(_start_of(response), response.content)
            send_now(_start_of(response))
            for part in response:
                send_now({"type": "http.response.body", "body": part, "more_body": True})
            return iter([{"type": "http.response.body"}])


def _start_of(response: Any) -> Message:
    cookies = (("set-cookie", each.output(header="")) for each in response.cookies.values())
    headers = [
        (name.lower().encode("ascii"), value.strip().encode("latin-1"))
        for name, value in (*response.items(), *cookies)
    ]
    return {"type": "http.response.start", "status": response.status_code, "headers": headers}


def _messages(start: Message, content: bytes) -> Iterator[Message]:
    yield start
    for part, is_last in ASGIHandler.chunk_bytes(content):
        yield {"type": "http.response.body", "body": part, "more_body": not is_last}
