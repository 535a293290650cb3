"""The whole service, started and used as a person and an agent would."""

import functools
import os
import re
import sqlite3
import ssl
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

import httpx

from tests.harness.processes import Process, unused_port, wait_until
from tests.harness.servers import serving
from tests.harness.snapshot import Snapshot

ROOT = Path(__file__).parents[2]
HELLO = ROOT / "examples" / "hello.py"
CLAUZ3 = (sys.executable, "-P", "-m", "clauz3cli")
QUICK_PASSWORDS = str(Path(__file__).with_name("quick_passwords"))
# No proxy, and no trusted certificates, which httpx would be slow to load for each new client.
_PLAIN_HTTP = {"trust_env": False, "verify": ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)}


def _set_up(folder, **environment):
    environment |= {"CLAUZ3_DATA": folder, **_inherited()}
    subprocess.run([*CLAUZ3, "setup"], env=environment, check=True)


@functools.cache
def _migrated_sqlite():
    """The bytes of a database to copy, which spares each service its migrations."""
    with tempfile.TemporaryDirectory() as folder:
        _set_up(folder)
        with closing(sqlite3.connect(Path(folder, "clauz3.sqlite3"))) as database:
            database.execute("PRAGMA journal_mode=DELETE")  # so that one file holds it all
            return database.serialize()


@functools.cache
def _migrated_postgres(postgres):
    """Likewise, the name of a database to copy on that server."""
    with tempfile.TemporaryDirectory() as folder:
        _set_up(folder, DATABASE_URL=(url := postgres.new_database()))
    return url.rpartition("/")[2]


def _inherited():
    ours = ("CLAUZ3_", "DJANGO_", "DATABASE_URL", "REDIS_URL")
    return {name: value for name, value in os.environ.items() if not name.startswith(ours)}


class Service:
    """A running `clauz3 up --demo`. `command` may name another installation's `clauz3`.

    Given a `postgres` server, it gets a new database there, and its own `redis` and `smtp`.
    """

    def __init__(self, data, environment=(), command=CLAUZ3, postgres=None):
        self.data, self.command, self.port = Path(data), command, unused_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.environment = {**_inherited(), "CLAUZ3_DATA": str(data), **dict(environment)}
        if command is CLAUZ3:
            paths = filter(None, [QUICK_PASSWORDS, os.environ.get("PYTHONPATH")])
            self.environment["PYTHONPATH"] = os.pathsep.join(paths)
        self._started, self._commands, self._clients = [], [], []
        self._servers = ExitStack()
        try:
            if postgres:
                self._use_servers(postgres)
            elif command is CLAUZ3 and not (self.database_url or self.data.exists()):
                self.data.mkdir(mode=0o700)
                (self.data / "clauz3.sqlite3").write_bytes(_migrated_sqlite())
            self.start()
            if postgres:
                self._as_new = Snapshot(self.database_url, self.data)
        except BaseException:
            self.stop()
            raise

    def _use_servers(self, postgres):
        self.redis = self._servers.enter_context(serving("Redis"))
        self.smtp = self._servers.enter_context(serving("Smtp"))
        self.environment |= {
            "DATABASE_URL": postgres.new_database(template=_migrated_postgres(postgres)),
            "REDIS_URL": self.redis.url,
            **self.smtp.environment,
        }

    @property
    def database_url(self):
        return self.environment.get("DATABASE_URL")

    def start(self):
        self.process = self._run("up", "--demo", "--data", self.data, "--port", self.port)
        self.process.wait_for("Ready at")
        self._meet()

    def reset(self):
        """Undo all that a test has stored, sent or stopped. It needs `postgres`."""
        self.smtp.on_mail = lambda: None
        for command in self._commands:
            command.stop()
        self._commands.clear()
        if self.redis.process.ended:
            self.redis.start()
        self._start_what_has_ended()
        self._as_new.restore(self.database_url)
        self.smtp.received.clear()

    def _start_what_has_ended(self):
        if self.process.ended:
            self.start()

    def _meet(self):
        self.people, self.agent_env = self._env_file("people.env"), self._env_file("agent.env")
        self.agent = self._client(Authorization=f"Bearer {self.agent_env['CLAUZ3_TOKEN']}")

    def cli(self, *arguments, **options):
        """Start a `clauz3` command with the agent's credentials."""
        self._commands.append(self._run(*arguments, extra=self.agent_env, **options))
        return self._commands[-1]

    def run(self, *arguments, **options):
        """Start `clauz3 run`, and return it with its request's id once a reviewer is wanted."""
        process = self.cli("run", *arguments, **options)
        process.wait_for("Waiting for a reviewer")
        return process, re.search(r"clr_[0-9a-f]+", process.output)[0]

    def sign_in(self, who="REVIEWER"):
        """An API client with that person's session."""
        client, login = self._client(), f"{self.url}/accounts/login/"
        client.get(login)
        form = {"username": self.people[who], "password": self.people[f"{who}_PASSWORD"]}
        response = client.post(
            login, data=form, headers={"X-CSRFToken": client.cookies["csrftoken"]}
        )
        assert response.status_code == 302
        client.headers["X-CSRFToken"] = client.cookies["csrftoken"]
        return client

    def sign_in_at(self, page, who="REVIEWER"):
        """Sign in, in a browser's tab."""
        page.context.clear_cookies()
        page.goto(self.url)
        page.get_by_label("Username").fill(self.people[who])
        page.get_by_label("Password").fill(self.people[f"{who}_PASSWORD"])
        page.get_by_role("button", name="Sign in").click()

    def submit(self, program, **fields):
        response = self.agent.post("requests", json={"program": program, **fields})
        assert response.status_code == 202, response.text
        return response.json()["id"]

    def get(self, request_id):
        return self.agent.get(f"requests/{request_id}").raise_for_status().json()

    def get_page(self, path):
        """As someone who has not signed in."""
        return httpx.get(self.url + path, **_PLAIN_HTTP)

    def until(self, request_id, state):
        def explain():
            return f"{self.get(request_id)}\n{self.process.output}"

        def reached():
            request = self.get(request_id)
            assert request["state"] == state or not request["settled"], explain()
            return request["state"] == state

        wait_until(reached, explain=explain)
        return self.get(request_id)

    def decide(self, request_id, decision="approve", comment=""):
        digest = self.until(request_id, "pending")["digest"]
        ruling = {"decision": decision, "digest": digest, "comment": comment}
        return (
            self.sign_in().post(f"requests/{request_id}/decision", json=ruling).raise_for_status()
        )

    def outbox(self):
        return [path.read_text() for path in sorted(self.data.glob("outbox/*.eml"))]

    def stop(self):
        for client in self._clients:
            client.close()
        for process in self._started:
            process.ask_to_stop()
        for process in reversed(self._started):
            process.stop(None)
        self._servers.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def _run(self, *arguments, extra=(), **options):
        environment = {**self.environment, **dict(extra)}
        command = [*self.command, *arguments]
        self._started.append(Process(command, env=environment, cwd=self.data.parent, **options))
        return self._started[-1]

    def _client(self, **headers):
        base = f"{self.url}/api/v1/"
        self._clients.append(
            httpx.Client(base_url=base, headers=headers, timeout=60, **_PLAIN_HTTP)
        )
        return self._clients[-1]

    def _env_file(self, name):
        return dict(line.split("=", 1) for line in (self.data / name).read_text().splitlines())
