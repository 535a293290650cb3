"""The Python client for agents: `clauz3cli.api`, with methods that block."""

import math
import time
from collections.abc import Awaitable, Callable, Iterator
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Self, TypeVar, cast

import httpx

from approvals.web.api_types import Check, Found, Request, Tools
from clauz3cli.api import (
    Api,
    ClientError,
    Refused,
    Unreachable,
    http_client,
    service_and_token,
)
from records.fences import unfenced

__all__ = [
    "Check",
    "Client",
    "ClientError",
    "Found",
    "Refused",
    "Request",
    "Tools",
    "Unreachable",
    "unfenced",
]

P = ParamSpec("P")
T = TypeVar("T")


def _finished(work: Awaitable[T]) -> T:
    """Its result. It needs no event loop, since all that it awaits blocks instead."""
    try:
        next(work.__await__())
    except StopIteration as done:
        return cast(T, done.value)
    raise AssertionError("a blocking client was suspended")


def _blocking(
    method: Callable[Concatenate[Api, P], Awaitable[T]],
) -> Callable[Concatenate["Client", P], T]:
    @wraps(method)
    def run(client: "Client", /, *args: P.args, **kwargs: P.kwargs) -> T:
        return _finished(method(client._api, *args, **kwargs))

    return run


class Client:
    def __init__(self, service: str, token: str, patience: float = 120) -> None:
        """`patience` is for how many seconds to go on trying a service that is away, or busy."""
        self._http = http_client(httpx.Client, service, token)
        self._api = Api(service, patience, self._request, self._sleep)
        self.service, self.patience = self._api.service, patience

    @classmethod
    def from_environment(cls, patience: float = 120) -> Self:
        return cls(*service_and_token(), patience)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._http.close()

    tools = _blocking(Api.tools)
    search_tools = _blocking(Api.search_tools)
    check = _blocking(Api.check)
    submit = _blocking(Api.submit)
    call = _blocking(Api.call)
    status = _blocking(Api.status)
    calls = _blocking(Api.calls)
    whole_call = _blocking(Api.whole_call)
    whole = _blocking(Api.whole)
    reply = _blocking(Api.reply)
    cancel = _blocking(Api.cancel)
    wait = _blocking(Api.wait)

    def follow(self, request: Request, timeout: float = math.inf) -> Iterator[Request]:
        """The request, and each later version that we see of it, until it is settled."""
        versions = self._api.follow(request, timeout)
        while latest := _finished(anext(versions, None)):
            yield latest

    async def _request(self, *args: Any, **kwargs: Any) -> httpx.Response:
        return self._http.request(*args, **kwargs)

    async def _sleep(self, seconds: float) -> None:
        time.sleep(seconds)
