"""Hold `GET requests/{id}/wait` open on the event loop, outside Django.

The view answers at once, and says in a header when it has no news. We then keep that answer back,
sleep until the request changes, and ask again. So credentials, permissions and the body are the
view's business each time, and a waiter costs no thread and no connection.
"""

import asyncio
import re
from functools import cache

from approvals.api.requests import NO_NEWS_HEADER
from approvals.serving.changes import Changes
from approvals.serving.protocol import App, Message, Receive, Scope, Send, replay

_ROUTE = re.compile(r"/api/v1/requests/(\w+)/wait")
_NO_NEWS = NO_NEWS_HEADER.lower().encode()
ASKING_AT_ONCE = 4  # of Django's threads, so that a crowd of waiters leaves the rest free


def hold_waiters(app: App) -> App:
    changes = cache(Changes)  # made by the first waiter, on the running loop
    turn = asyncio.Semaphore(ASKING_AT_ONCE)

    async def ask(scope: Scope) -> tuple[list[Message], float]:
        """The view's answer, and for how many seconds the client would rather wait."""
        answer: list[Message] = []

        async def keep(message: Message) -> None:
            answer.append(message)

        async with turn:
            await app(scope, replay(b""), keep)
        headers = answer[0]["headers"]
        answer[0]["headers"] = [header for header in headers if header[0] != _NO_NEWS]
        return answer, float(dict(headers).get(_NO_NEWS, 0))

    async def application(scope: Scope, receive: Receive, send: Send) -> None:
        route = scope["type"] == "http" and scope["method"] == "GET"
        if not route or not (found := _ROUTE.fullmatch(scope["path"])):
            return await app(scope, receive, send)

        clock = asyncio.get_running_loop().time
        began = clock()
        # Watch before reading, or a change between the two would be missed.
        with changes().watch(found[1]) as changed:
            gone = asyncio.create_task(_until_disconnect(receive))
            gone.add_done_callback(lambda _: changed.set())
            try:
                while not gone.done():
                    changed.clear()
                    answer, patience = await ask(scope)
                    if clock() >= began + patience:
                        for message in answer:
                            await send(message)
                        break
                    del answer  # it may be large, and there may be hundreds of us
                    await _until(changed, began + patience)
            finally:
                gone.cancel()
        return None

    return application


async def _until(event: asyncio.Event, deadline: float) -> None:
    alarm = asyncio.get_running_loop().call_at(deadline, event.set)
    try:
        await event.wait()
    finally:
        alarm.cancel()


async def _until_disconnect(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
