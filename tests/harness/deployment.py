"""The service as separate parts, each of which can be killed, frozen and started again."""

import httpx

from tests.harness.processes import wait_until
from tests.harness.service import Service

PARTS = {
    "web": ["web"],
    "scheduler": ["scheduler"],
    "proof-1": ["proof-worker"],
    "proof-2": ["proof-worker"],
    "run-1": ["run-worker", "--concurrency", "2"],
    "run-2": ["run-worker", "--concurrency", "2"],
}


class Deployment(Service):
    def __init__(self, data, environment, parts=PARTS, **options):
        self.commands, self.parts = parts, {}
        super().__init__(data, {"CLAUZ3_DEMO": "true", **environment}, **options)

    def start(self):
        self.environment["CLAUZ3_URL"] = self.url
        setup = self._run("setup", "--demo")
        assert setup.wait() == 0, setup.output
        for name in self.commands:
            self.start_part(name)
        self.process = self.parts["web"]
        wait_until(lambda: self.readiness().get("database"), explain=lambda: self.process.output)
        self._meet()

    def start_part(self, name):
        port = ["--port", self.port] if name == "web" else []
        self.parts[name] = self._run("serve", *self.commands[name], *port)

    def _start_what_has_ended(self):
        for name, part in self.parts.items():
            if part.ended:
                self.start_part(name)
        wait_until(lambda: set(self.readiness().values()) == {True})

    def readiness(self):
        try:
            return self.get_page("/readyz").json()
        except httpx.TransportError:
            return {}
