"""docker-compose.yml, as Compose reads it, with its commands run natively: no engine is needed."""

import os
import re
import shutil
import subprocess
import tempfile
import tomllib
from functools import cache

import httpx
import pytest
import yaml

from clauz3._loading import load
from tests.harness import programs
from tests.harness.listener import WEBHOOK_SECRET
from tests.harness.processes import Process, unused_port, wait_until
from tests.harness.service import CLAUZ3, HELLO, ROOT, Service

SECRETS = {"POSTGRES_PASSWORD": "pg1", "REDIS_PASSWORD": "rd2", "CLAUZ3_SECRET_KEY": "secret3" * 9}
PARTS = ["web", "proof-worker", "run-worker", "scheduler", "notifier"]


@cache
def compose_command():
    for command in ["docker", "compose"], ["docker-compose"]:
        if shutil.which(command[0]):
            found = subprocess.run([*command, "version"], capture_output=True)
            if found.returncode == 0:
                return command
    pytest.skip("Docker Compose is not installed")


def config(variables):
    """Resolve the file with these variables as the .env, and none from the shell."""
    environment = {name: os.environ[name] for name in ("PATH", "HOME")}
    with tempfile.NamedTemporaryFile("w") as dotenv:
        dotenv.writelines(f"{name}={value}\n" for name, value in variables.items())
        dotenv.flush()
        command = [*compose_command(), "--env-file", dotenv.name, "config"]
        return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)


def services(**variables):
    result = config(SECRETS | variables)
    assert result.returncode == 0, result.stderr
    return yaml.safe_load(result.stdout)["services"]


def mounts(service):
    """Volume names by path. Compose 1 prints them as text, and later versions as objects."""
    return {
        each.split(":")[1] if isinstance(each, str) else each["target"]: (
            each.split(":")[0] if isinstance(each, str) else each["source"]
        )
        for each in service.get("volumes", [])
    }


@pytest.mark.parametrize("missing", SECRETS)
def test_no_secret_has_a_default(missing):
    result = config({name: value for name, value in SECRETS.items() if name != missing})
    assert result.returncode != 0
    assert missing in result.stderr


def test_only_the_parts_that_need_a_secret_get_it():
    found = services(
        **{name: "hunter2" for each in load().layers.values() for name in each.secrets}
    )
    assert found.keys() == {*PARTS, "setup", "postgres", "redis"}
    assert [name for name, service in found.items() if "hunter2" in str(service)] == ["run-worker"]
    signers = {name for name, service in found.items() if "/keys" in mounts(service)}
    assert signers == {"setup", *PARTS} - {"notifier"}


def test_every_documented_variable_reaches_the_parts_that_read_it():
    manual = "".join(page.read_text() for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")])
    documented = set(re.findall(r"\b(?:CLAUZ3_[A-Z_]*[A-Z]|DATABASE_URL|REDIS_URL)\b", manual))
    documented -= {"CLAUZ3_APPROVAL_SERVICE", "CLAUZ3_TOKEN"}  # an agent's, not the service's
    fixed = {"DATABASE_URL", "REDIS_URL", "CLAUZ3_DATA", "CLAUZ3_SIGNING_KEY"}
    for_tools = {name for each in load().layers.values() for name in each.secrets}
    for_web = {name for name in documented if re.search("_(OIDC|OAUTH|METRICS|PROXIES)", name)}
    found = services(**{name: name.lower() for name in documented})
    for part in "setup", *PARTS:
        own = {"web": for_web, "run-worker": for_tools}.get(part, set())
        expected = documented - for_web - for_tools | own
        given = found[part]["environment"]
        assert given.keys() == expected, part
        assert {name for name in given if given[name] != name.lower()} == fixed, part


def test_the_build_context_holds_every_package():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    packages = project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    kept = {line[1:] for line in (ROOT / ".dockerignore").read_text().split() if line[0] == "!"}
    assert kept.issuperset(packages)
    assert all((ROOT / name).exists() for name in kept)


class Composed(Service):
    """Each container as a process, with only its own environment, and folders for its volumes."""

    def __init__(self, folder, postgres_url, smtp, **variables):
        self.variables = variables
        self.folder, self.postgres_url, self.smtp = folder, postgres_url, smtp
        super().__init__(folder / "data")

    def start(self):
        self.redis_port = str(unused_port())
        self.services = services(CLAUZ3_URL=self.url, **self.smtp.environment, **self.variables)
        _, *options = self.services["redis"]["command"]
        redis = [programs.redis(), *options, "--bind", "127.0.0.1", "--port", self.redis_port]
        self._started.append(Process(redis, cwd=self.folder))
        self._started[-1].wait_for("Ready to accept connections")
        for extra in [], ["--demo"]:  # as at start-up, and then as the docs have people do
            setup = self._container("setup", *extra)
            assert setup.wait() == 0, setup.output
        parts = {name: self._container(name) for name in PARTS}
        self.process, self.parts = parts["run-worker"], parts.values()
        wait_until(self._answers, explain=lambda: parts["web"].output)
        self._meet()

    def _container(self, name, *extra):
        service = self.services[name]
        native = {"0.0.0.0": "127.0.0.1", "8765": self.port}
        program, *arguments = [native.get(word, word) for word in service["command"]]
        assert program == "clauz3"
        environment = {
            key: self._native(name, text) for key, text in service["environment"].items()
        }
        process = Process([*CLAUZ3, *arguments, *extra], env=environment, cwd=self.folder)
        self._started.append(process)
        return process

    def _native(self, name, value):
        for path in "/data", "/keys":
            if value.startswith(path):
                folder = self.folder / mounts(self.services[name]).get(path, f"{name}{path}")
                folder.mkdir(parents=True, exist_ok=True)
                return f"{folder}{value.removeprefix(path)}"
        postgres = "@" + self.postgres_url.partition("@")[2]
        value = value.replace("@postgres:5432/clauz3", postgres)
        return value.replace("@redis:6379", f"@127.0.0.1:{self.redis_port}")

    def _answers(self):
        try:
            return self.get_page("/accounts/login/").is_success
        except httpx.TransportError:
            return False


@pytest.mark.skipif(not programs.redis(), reason="Redis is not installed")
def test_its_commands_do_the_main_job(tmp_path, postgres_url, smtp_server, listener):
    hook = listener()
    hooks = {"CLAUZ3_WEBHOOK_URLS": hook.url, "CLAUZ3_WEBHOOK_SECRET": WEBHOOK_SECRET}
    with Composed(tmp_path, postgres_url, smtp_server, **hooks) as service:
        agent, request_id = service.run(HELLO)
        service.decide(request_id)
        assert agent.wait() == 0, agent.output
        wait_until(lambda: "request.succeeded" in hook.events())
        assert [part.output for part in service.parts if part.ended] == []
    [(recipients, message)] = smtp_server.received
    assert (recipients, message.get_content().strip()) == (["jie@example.com"], "Hello from clauz3")
