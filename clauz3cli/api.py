"""An agent's side of the API. Every method can be retried, and is, across a restart.

It is written once, as coroutines. `clauz3cli.client` runs them without an event loop.
"""

import json
import math
import os
import re
import time
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Any, TypeVar, cast
from urllib.parse import urlencode, urlsplit

import httpx

from approvals.web.api_types import Call, CallPage, Check, Found, Request, Standing, Tools
from clauz3cli.errors import CommandError
from records import cuts
from records.fences import unfenced

WAIT_SECONDS = 30  # of one long poll
FIRST_CONTACT_SECONDS = 10  # a service that was never reached is more likely a wrong address

Http = TypeVar("Http", httpx.Client, httpx.AsyncClient)


class ClientError(CommandError):
    """The message is one line, for a person or an agent to read."""


class Unreachable(ClientError):
    pass


class Refused(ClientError):
    def __init__(self, code: str, detail: str, retry_after: float | None = None) -> None:
        super().__init__(f"{' '.join(detail.split())} ({code})")
        self.code, self.retry_after = code, retry_after


class Api:
    def __init__(
        self,
        service: str,
        patience: float,
        request: Callable[..., Awaitable[httpx.Response]],
        sleep: Callable[[float], Awaitable[None]],
    ) -> None:
        """`request` is that of an httpx client that was made by `http_client`."""
        self.service, self.patience, self._reached = service.rstrip("/"), patience, False
        self._request, self._sleep = request, sleep

    async def tools(self, tool_id: str | None = None) -> Tools:
        """What this token may use, and the guide. Or one tool, with what goes with it."""
        path = "tools" if tool_id is None else f"tools?{_query(id=tool_id)}"
        return cast(Tools, await self._call("GET", path, Tools))

    async def search_tools(self, query: str = "", page: int = 1) -> Found:
        """One page of the tools that match, best first and in brief."""
        return cast(
            Found, await self._call("GET", f"tools/search?{_query(q=query, page=page)}", Found)
        )

    async def check(self, program: str, inputs: Mapping[str, Any] | None = None) -> Check:
        """Prove a program without bothering anyone. Without `inputs`, for all their values."""
        check = await self.checked(await self.start_check(program, inputs), self.patience)
        if not check["settled"]:
            raise Unreachable(f"No proof worker at {self.service} finished the check in time.")
        return check

    async def start_check(self, program: str, inputs: Mapping[str, Any] | None) -> int:
        body = {"program": unfenced(program), "inputs": inputs}
        return int((await self._call("POST", "checks", Check, body))["id"])

    async def checked(self, check_id: int, timeout: float) -> Check:
        """The check once it is settled, or when the time is up."""
        deadline, pause, path = time.monotonic() + timeout, 0.03, f"checks/{check_id}"
        while not (check := await self._call("GET", path, Check))["settled"]:
            if (left := deadline - time.monotonic()) <= 0:
                return cast(Check, check)
            await self._sleep(pause := min(pause * 1.5, 1, left))
        if check["proof"] is None:
            raise ClientError(f"The check failed. {check['error']}")
        return cast(Check, check)

    async def submit(
        self,
        program: str,
        inputs: Mapping[str, Any] | None = None,
        intent: str = "",
        parent: str | None = None,
        idempotency_key: str | None = None,
        standing: Standing | None = None,
        resumes: str | None = None,
        once: bool = False,
    ) -> Request:
        """With a `parent`, as its revision. Give a key to make your own retries safe too.

        With `standing`, nothing runs: it asks that later requests for this program be approved.
        `resumes` is the id of a run that ended early, whose changes are then not made again.
        With `once`, the same request of the last ten minutes is returned in place of a new one.
        """
        body = {"program": unfenced(program), "inputs": inputs, "intent": intent, "parent": parent}
        more = {"standing": standing, "resumes": resumes, "once": once or None}
        # Only if they are given, since a service of an earlier release refuses these fields.
        given = {name: value for name, value in more.items() if value is not None}
        return await self._create("requests", body | given, idempotency_key)

    async def call(
        self, tool: str, arguments: Mapping[str, Any], intent: str = "", once: bool = False
    ) -> Request:
        """Submit one call of a tool, by its id. The service writes the program."""
        body = {"tool": tool, "arguments": arguments, "intent": intent, "once": once}
        return await self._create("calls", body)

    async def status(self, request_id: str) -> Request:
        return cast(Request, await self._call("GET", _path(request_id), Request))

    async def calls(self, request_id: str, after: int = 0) -> CallPage:
        """A page of a run's calls, from the one after that number. A long value may be cut."""
        path = f"{_path(request_id)}/calls?{_query(after=after)}"
        return cast(CallPage, await self._call("GET", path, CallPage))

    async def whole_call(self, request_id: str, number: int) -> dict[str, Any]:
        path = f"{_path(request_id)}/calls/{number:d}"
        return cast(dict[str, Any], await self._call("GET", path, Call))

    async def whole(self, request: Request) -> Request:
        """The request with all its calls, and nothing cut, as `receipt verify` needs it."""
        if not (run := request["run"]) or not cuts.is_shortened(run):
            return request
        calls, has_more = list(run["calls"]), cuts.left_out(run) > 0
        while has_more:
            page = await self.calls(request["id"], len(calls))
            calls += page["results"]
            has_more = bool(page["next"])
        for at, each in enumerate(calls):
            if cuts.has_cut(each):
                calls[at] = await self.whole_call(request["id"], each["number"])
        return {**request, "run": run | {"calls": calls}}

    async def reply(self, request_id: str, text: str) -> Request:
        """Answer the open question."""
        asked = len((await self.status(request_id))["messages"])
        return await self._at_most_once(
            request_id, "messages", {"text": text}, lambda r: len(r["messages"]) > asked
        )

    async def cancel(self, request_id: str) -> Request:
        return await self._at_most_once(
            request_id, "cancel", None, lambda now: now["state"] == "cancelled"
        )

    async def wait(self, request_id: str, timeout: float = math.inf) -> Request:
        """The request once it is settled or has a question for you, or when the time is up."""
        async for request in self.follow(await self.status(request_id), timeout):
            if request["state"] == "needs_info":
                break
        return request

    async def follow(self, request: Request, timeout: float = math.inf) -> AsyncIterator[Request]:
        """The request, and each later version that we see of it, until it is settled."""
        deadline = time.monotonic() + timeout
        yield request
        while not request["settled"] and (left := deadline - time.monotonic()) > 0:
            seconds = min(left, WAIT_SECONDS)
            path = f"{_path(request['id'])}/wait?after={request['version']}&timeout={seconds:.2f}"
            latest = await self._call("GET", path, Request, slow=seconds)
            if latest["version"] > request["version"] or latest.get("paused") != request.get(
                "paused"
            ):
                yield (request := latest)

    async def _create(self, path: str, body: object, key: str | None = None) -> Request:
        headers = {"Idempotency-Key": key or uuid.uuid4().hex}
        return cast(Request, await self._call("POST", path, Request, body, headers))

    async def _at_most_once(
        self, request_id: str, action: str, body: object, is_done: Callable[[Request], bool]
    ) -> Request:
        """For a change that has no key: after a lost answer, look before sending it again."""
        path, lost = f"{_path(request_id)}/{action}", False

        async def attempt() -> Any:
            nonlocal lost
            if lost and is_done(now := await self._send("GET", _path(request_id), Request)):
                return now
            lost = True
            return await self._send("POST", path, Request, body)

        return cast(Request, await self._patiently(attempt))

    async def _call(self, *request: Any, **options: Any) -> Any:
        return await self._patiently(lambda: self._send(*request, **options))

    async def _patiently(self, attempt: Callable[[], Awaitable[Any]]) -> Any:
        started = time.monotonic()
        while True:
            try:
                return await attempt()
            except (Unreachable, Refused) as error:
                pause = error.retry_after if isinstance(error, Refused) else 0.5
                patience = min(self.patience, math.inf if self._reached else FIRST_CONTACT_SECONDS)
                if pause is None or time.monotonic() + pause > started + patience:
                    raise
                await self._sleep(pause)

    async def _send(
        self,
        method: str,
        path: str,
        shape: Any,  # a TypedDict
        body: object = None,
        headers: dict[str, str] | None = None,
        slow: float = 0,
    ) -> Any:
        timeout = httpx.Timeout(slow + min(self.patience, 30), connect=min(self.patience, 10))
        try:
            content = None if body is None else json.dumps(body)
            response = await self._request(
                method, path, content=content, headers=headers, timeout=timeout
            )
        except httpx.HTTPError as error:
            raise Unreachable(
                f"Cannot reach {self.service}: {error or type(error).__name__}"
            ) from error
        if response.status_code in (500, 502, 503, 504):
            raise Unreachable(f"{self.service} failed with HTTP {response.status_code}.")
        with suppress(ValueError, RecursionError):
            match data := response.json():
                case dict() if response.is_success and data.keys() >= shape.__required_keys__:
                    self._reached = True
                    return data
                case {"code": str(code), "detail": str(detail)}:
                    self._reached, wait = True, response.headers.get("Retry-After")
                    raise Refused(code, detail, max(0.5, float(wait)) if wait else None)
        raise ClientError(
            f"{self.service} is not a clauz3 service: it answered HTTP {response.status_code}."
        )


def http_client(kind: type[Http], service: str, token: str, **options: Any) -> Http:
    if not re.fullmatch(r"[!-~]+", token):
        raise ClientError("The token holds characters that no token has.")
    try:
        if urlsplit(service).scheme not in ("http", "https"):
            raise ValueError("it must begin with http:// or https://")
        _ = urlsplit(service).port  # raises above 65535, where a socket would wrap to another
        base_url = httpx.URL(f"{service.rstrip('/')}/api/v1/")
    except (httpx.InvalidURL, ValueError) as error:
        raise ClientError(f"{service} is not the address of a service: {error}") from error
    try:
        return kind(
            base_url=base_url,
            headers={"Authorization": f"Bearer {token}", "Content-Type": "application/json"},
            # A proxy named in the environment cannot reach this machine's own ports.
            trust_env=base_url.host not in ("127.0.0.1", "localhost"),
            **options,
        )
    except (ImportError, httpx.InvalidURL, ValueError) as error:
        raise ClientError(f"The proxy in the environment cannot be used: {error}") from error
    except OSError as error:
        raise ClientError(f"SSL_CERT_FILE or SSL_CERT_DIR cannot be used: {error}") from error


def service_and_token() -> tuple[str, str]:
    return _variable("CLAUZ3_APPROVAL_SERVICE"), _variable("CLAUZ3_TOKEN")


def _path(request_id: str) -> str:
    if not re.fullmatch(r"clr_[0-9a-f]+", request_id):
        raise ClientError(f"{request_id!a} is not a request's id, which begins with clr_.")
    return f"requests/{request_id}"


def _query(**values: object) -> str:
    return urlencode(values, errors="replace")  # a command line can hold bytes that are not UTF-8


def _variable(name: str) -> str:
    if not (value := os.environ.get(name, "").strip()):
        raise ClientError(f"Set {name}. `clauz3 up --demo` prints the value to use.")
    return value
