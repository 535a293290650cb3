"""An agent's side of the API. Every method can be retried, and is, across a restart."""

import json
import math
import os
import re
import time
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any, Self, cast
from urllib.parse import urlencode, urlsplit

import httpx

from approvals.web.api_types import Check, Found, Request, Standing, Tools
from clauz3cli.errors import CommandError

__all__ = ["Check", "Client", "ClientError", "Found", "Refused", "Request", "Tools", "Unreachable"]

WAIT_SECONDS = 30  # of one long poll
FIRST_CONTACT_SECONDS = 10  # a service that was never reached is more likely a wrong address
_FENCE = re.compile(
    r"^(`{3,}|~{3,})[ \t]*(?:py\w*)?[ \t]*\r?\n(.*?)^\1[`~]*[ \t]*\r?$", re.S | re.M | re.I
)


class ClientError(CommandError):
    """The message is one line, for a person or an agent to read."""


class Unreachable(ClientError):
    pass


class Refused(ClientError):
    def __init__(self, code: str, detail: str, retry_after: float | None = None) -> None:
        super().__init__(f"{' '.join(detail.split())} ({code})")
        self.code, self.retry_after = code, retry_after


class Client:
    def __init__(self, service: str, token: str, patience: float = 120) -> None:
        """`patience` is for how many seconds to go on trying a service that is away, or busy."""
        self.service, self.patience, self._reached = service.rstrip("/"), patience, False
        if not re.fullmatch(r"[!-~]+", token):
            raise ClientError("The token holds characters that no token has.")
        try:
            if urlsplit(service).scheme not in ("http", "https"):
                raise ValueError("it must begin with http:// or https://")
            self._http = httpx.Client(
                base_url=f"{self.service}/api/v1/",
                headers={"Authorization": f"Bearer {token}", "Content-Type": "application/json"},
                # A proxy named in the environment cannot reach this machine's own ports.
                trust_env=urlsplit(service).hostname not in ("127.0.0.1", "localhost"),
            )
        except (httpx.InvalidURL, ValueError) as error:
            raise ClientError(f"{service} is not the address of a service: {error}") from error

    @classmethod
    def from_environment(cls, patience: float = 120) -> Self:
        return cls(_variable("CLAUZ3_APPROVAL_SERVICE"), _variable("CLAUZ3_TOKEN"), patience)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._http.close()

    def tools(self, tool_id: str | None = None) -> Tools:
        """What this token may use, and the guide. Or one tool, with what goes with it."""
        path = "tools" if tool_id is None else f"tools?{_query(id=tool_id)}"
        return cast(Tools, self._call("GET", path, Tools))

    def search_tools(self, query: str = "", page: int = 1) -> Found:
        """One page of the tools that match, best first and in brief."""
        return cast(Found, self._call("GET", f"tools/search?{_query(q=query, page=page)}", Found))

    def check(self, program: str, inputs: Mapping[str, Any] | None = None) -> Check:
        """Prove a program without bothering anyone. Without `inputs`, for all their values."""
        check = self._call(
            "POST", "checks", Check, {"program": unfenced(program), "inputs": inputs}
        )
        deadline, pause = time.monotonic() + self.patience, 0.03
        while not check["settled"]:
            if time.monotonic() > deadline:
                raise Unreachable(f"No proof worker at {self.service} finished the check in time.")
            time.sleep(pause := min(pause * 1.5, 1))
            check = self._call("GET", f"checks/{int(check['id'])}", Check)
        if check["proof"] is None:
            raise ClientError(f"The check failed. {check['error']}")
        return cast(Check, check)

    def submit(
        self,
        program: str,
        inputs: Mapping[str, Any] | None = None,
        intent: str = "",
        parent: str | None = None,
        idempotency_key: str | None = None,
        standing: Standing | None = None,
        resumes: str | None = None,
    ) -> Request:
        """With a `parent`, as its revision. Give a key to make your own retries safe too.

        With `standing`, nothing runs: it asks that later requests for this program be approved.
        `resumes` is the id of a run that ended early, whose changes are then not made again.
        """
        body = {"program": unfenced(program), "inputs": inputs, "intent": intent, "parent": parent}
        if standing is not None:  # a service of an earlier release refuses the field
            body["standing"] = standing
        if resumes is not None:  # likewise
            body["resumes"] = resumes
        key = {"Idempotency-Key": idempotency_key or uuid.uuid4().hex}
        return cast(Request, self._call("POST", "requests", Request, body, key))

    def status(self, request_id: str) -> Request:
        return cast(Request, self._call("GET", _path(request_id), Request))

    def reply(self, request_id: str, text: str) -> Request:
        """Answer the open question."""
        asked = len(self.status(request_id)["messages"])
        return self._once(
            request_id, "messages", {"text": text}, lambda r: len(r["messages"]) > asked
        )

    def cancel(self, request_id: str) -> Request:
        return self._once(request_id, "cancel", None, lambda now: now["state"] == "cancelled")

    def wait(self, request_id: str, timeout: float = math.inf) -> Request:
        """The request once it is settled or has a question for you, or when the time is up."""
        for request in self.follow(self.status(request_id), timeout):
            if request["state"] == "needs_info":
                break
        return request

    def follow(self, request: Request, timeout: float = math.inf) -> Iterator[Request]:
        """The request, and each later version that we see of it, until it is settled."""
        deadline = time.monotonic() + timeout
        yield request
        while not request["settled"] and (left := deadline - time.monotonic()) > 0:
            seconds = min(left, WAIT_SECONDS)
            path = f"{_path(request['id'])}/wait?after={request['version']}&timeout={seconds:.2f}"
            latest = self._call("GET", path, Request, slow=seconds)
            if latest["version"] > request["version"]:
                yield (request := latest)

    def _once(
        self, request_id: str, action: str, body: object, is_done: Callable[[Request], bool]
    ) -> Request:
        """For a change that has no key: after a lost answer, look before sending it again."""
        path, lost = f"{_path(request_id)}/{action}", False

        def attempt() -> Any:
            nonlocal lost
            if lost and is_done(now := self._send("GET", _path(request_id), Request)):
                return now
            lost = True
            return self._send("POST", path, Request, body)

        return cast(Request, self._patiently(attempt))

    def _call(self, *request: Any, **options: Any) -> Any:
        return self._patiently(lambda: self._send(*request, **options))

    def _patiently(self, attempt: Callable[[], Any]) -> Any:
        started = time.monotonic()
        while True:
            try:
                return attempt()
            except (Unreachable, Refused) as error:
                pause = error.retry_after if isinstance(error, Refused) else 0.5
                patience = min(self.patience, math.inf if self._reached else FIRST_CONTACT_SECONDS)
                if pause is None or time.monotonic() + pause > started + patience:
                    raise
                time.sleep(pause)

    def _send(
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
            response = self._http.request(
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


def unfenced(text: str) -> str:
    """The program in a Markdown answer, if that has just one. A fence inside a program stays."""
    blocks = list(_FENCE.finditer(text.removeprefix("\ufeff")))
    if len(blocks) != 1:
        return text
    around = blocks[0].string[: blocks[0].start()] + blocks[0].string[blocks[0].end() :]
    return text if re.search(r"^(def|import|from \S+ import) ", around, re.M) else blocks[0][2]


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
