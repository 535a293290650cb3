"""An agent's side of the API."""

import json
import os
import re
import time
import uuid
from collections.abc import Iterator
from typing import Any, Self
from urllib.parse import urlsplit

import httpx

from clauz3cli.errors import CommandError

WAIT_SECONDS = 30
OUTAGE_SECONDS = 120  # for which a service that we have already reached may be away

Request = dict[str, Any]


class Unreachable(CommandError):
    pass


class Client:
    def __init__(self, service: str, token: str) -> None:
        self.service = service.rstrip("/")
        try:
            self._http = httpx.Client(
                base_url=f"{self.service}/api/v1/",
                headers={"Authorization": f"Bearer {token}"},
                timeout=httpx.Timeout(WAIT_SECONDS + 30, connect=10),
                # A proxy named in the environment cannot reach this machine's own ports.
                trust_env=urlsplit(service).hostname not in ("127.0.0.1", "localhost"),
            )
        except (httpx.InvalidURL, ValueError) as error:
            raise CommandError(f"{service} is not the address of a service: {error}") from error

    @classmethod
    def from_environment(cls) -> Self:
        service, token = _variable("CLAUZ3_APPROVAL_SERVICE"), _variable("CLAUZ3_TOKEN")
        if not re.fullmatch(r"[!-~]+", token):
            raise CommandError("CLAUZ3_TOKEN holds characters that no token has.")
        return cls(service, token)

    def submit(
        self, program: str, inputs: dict[str, Any], intent: str, parent: str | None = None
    ) -> Request:
        body = {"program": program, "inputs": inputs, "intent": intent, "parent": parent}
        key = {"Idempotency-Key": uuid.uuid4().hex}
        try:
            return self._call("POST", "requests", body, key)
        except Unreachable:  # it may have arrived all the same, and the key makes a repeat safe
            return self._call("POST", "requests", body, key)

    def reply(self, request_id: str, text: str) -> Request:
        if not re.fullmatch(r"clr_[0-9a-f]+", request_id):
            raise CommandError(f"{request_id!r} is not a request's id, which begins with clr_.")
        return self._call("POST", f"requests/{request_id}/messages", {"text": text})

    def follow(self, request: Request) -> Iterator[Request]:
        """The request, and each later version that we see of it, until it is settled."""
        yield request
        away_since = None
        while not request["settled"]:
            query = f"after={request['version']}&timeout={WAIT_SECONDS}"
            try:
                latest = self._call("GET", f"requests/{request['id']}/wait?{query}")
            except Unreachable:
                away_since = away_since or time.monotonic()
                if time.monotonic() - away_since > OUTAGE_SECONDS:
                    raise
                time.sleep(1)
                continue
            away_since = None
            if latest["version"] > request["version"]:
                request = latest
                yield request

    def _call(
        self, method: str, path: str, body: object = None, headers: dict[str, str] | None = None
    ) -> Request:
        try:
            response = self._http.request(
                method,
                path,
                content=None if body is None else json.dumps(body),
                headers={"Content-Type": "application/json", **(headers or {})},
            )
        except httpx.HTTPError as error:
            raise Unreachable(f"Cannot reach {self.service}: {error}") from error
        if response.is_server_error:
            raise Unreachable(f"{self.service} failed with HTTP {response.status_code}.")
        try:
            data = response.json()
        except ValueError:
            data = None
        match data:
            case {"id": str(), "state": str(), "settled": bool()} if response.is_success:
                return dict(data)
            case {"code": str(code), "detail": str(detail)}:
                raise CommandError(f"{detail} ({code})")
        raise CommandError(
            f"{self.service} is not a clauz3 service: it answered HTTP {response.status_code}."
        )


def _variable(name: str) -> str:
    if not (value := os.environ.get(name, "").strip()):
        raise CommandError(f"Set {name}. `clauz3 up --demo` prints the value to use.")
    return value
