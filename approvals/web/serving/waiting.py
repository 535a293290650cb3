"""Hold `GET requests/{id}/wait` open on the event loop, outside Django.

The view always answers at once. If it has no news, we discard that answer, sleep until the request
changes, and call it again. So the view checks credentials and permissions each time, and a waiting
client uses no thread and no database connection.
"""

import asyncio
import re
from functools import cached_property

from approvals.web.api.requests import HOLD_HEADER
from approvals.web.serving.changes import CALLS, ROUTINE, Changes
from approvals.web.serving.protocol import App, Message, Receive, Scope, Send, answer_of, refuse

_ROUTE = re.compile(r"/api/v1/requests/(\w+)/wait")
_HOLD = HOLD_HEADER.lower().encode()
_SHORT_TIMEOUT = re.compile(rb"(^|&)timeout=(?![1-9]\d*(\.\d*)?(&|$))")  # or one that is odd
_UNASKED_SECONDS = 1
ASKING_AT_ONCE = 4  # the most Django threads that waiters may use, so the rest stay free


class WaitingRoom:
    def __init__(self, app: App) -> None:
        self._app = app
        self._turn = asyncio.Semaphore(ASKING_AT_ONCE)
        self._closed = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_get = scope["type"] == "http" and scope["method"] == "GET"
        if not is_get or not (route := _ROUTE.fullmatch(scope["path"])):
            return await self._app(scope, receive, send)

        # Watch before reading, or a change between the two would be missed.
        attentive = b"until=attention" in scope["query_string"].split(b"&")
        with self._changes.watch(route[1], ROUTINE if attentive else CALLS) as changed:
            gone = asyncio.create_task(_until_disconnect(receive))
            gone.add_done_callback(lambda _: changed.set())
            began, is_brief = _now(), _SHORT_TIMEOUT.search(scope["query_string"])
            try:
                if attentive and self._changes.is_under_way(route[1]) and not is_brief:
                    await _until(changed, began + _UNASKED_SECONDS)  # the view would only say to
                return await self._serve(scope, send, changed, gone, began)
            finally:
                gone.cancel()

    def close(self) -> None:
        """Send every waiter away, so that the server can stop."""
        self._closed = True
        if "_changes" in vars(self):
            self._changes.wake()

    @cached_property
    def _changes(self) -> Changes:
        return Changes()  # made by the first waiter, on the running loop

    async def _serve(
        self,
        scope: Scope,
        send: Send,
        changed: asyncio.Event,
        gone: asyncio.Task[None],
        began: float,
    ) -> None:
        patient = True
        while not gone.done():
            if self._closed:
                return await refuse(send, 503, "stopping", "The service is stopping. Ask again.")
            changed.clear()
            answer = await self._ask(scope, patient)
            seconds = dict(answer[0]["headers"]).get(_HOLD)
            if seconds is None:
                for message in answer:
                    await send(message)
                return None
            deadline = began + float(seconds)
            await _until(changed, deadline)
            patient = _now() < deadline
        return None

    async def _ask(self, scope: Scope, patient: bool) -> list[Message]:
        headers = [header for header in scope["headers"] if header[0] != _HOLD]
        if patient:
            headers.append((_HOLD, b"offered"))
        async with self._turn:
            return await answer_of(self._app, {**scope, "headers": headers})


def _now() -> float:
    return asyncio.get_running_loop().time()


async def _until(event: asyncio.Event, deadline: float) -> None:
    alarm = asyncio.get_running_loop().call_at(deadline, event.set)
    try:
        await event.wait()
    finally:
        alarm.cancel()


async def _until_disconnect(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
