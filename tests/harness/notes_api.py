"""examples/signed/server.py on 127.0.0.1, keeping each call so that a test can resend it."""

import runpy
import threading
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path

import http_sfv
import pytest

FOLDER = Path(__file__).parents[2] / "examples" / "signed"
EXAMPLE = runpy.run_path(str(FOLDER / "server.py"))


@dataclass(frozen=True)
class Received:
    method: str
    target: str
    headers: dict
    body: bytes

    @property
    def covered(self):
        return [each.value for each in self._input]

    @property
    def parameters(self):
        return dict(self._input.params)

    @property
    def _input(self):
        inputs = http_sfv.Dictionary()
        inputs.parse(self.headers["signature-input"].encode())
        return inputs["clauz3"]


@contextmanager
def serving():
    """The test then sets `verifier.keys.uri`, once it has somewhere that serves the keys."""
    with EXAMPLE["Notes"]("http://127.0.0.1/", 0) as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", "127.0.0.1")
        server.url, server.received = f"http://{server.verifier.host}", []
        server.options = "--openapi", str(FOLDER / "openapi.yaml"), "--base-url", server.url

        def check(*call, real=server.verifier.check):
            server.received.append(Received(*call))
            real(*call)

        server.verifier.check = check
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def resend(server, call):
    """The status and the text of the server's answer to exactly this call."""
    with closing(HTTPConnection("127.0.0.1", server.server_port, timeout=30)) as connection:
        connection.request(call.method, call.target, call.body, call.headers)
        answer = connection.getresponse()
        return answer.status, answer.read().decode()
