"""Throw-away Postgres, Redis and SMTP servers on 127.0.0.1."""

import email
import email.policy
import os
import pwd
import secrets
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager

import psycopg
import pytest
from aiosmtpd.controller import Controller

from tests.harness import programs
from tests.harness.processes import Process, unused_port


@contextmanager
def serving(kind):
    """A running server of that class. Skips the test if its program is not installed."""
    found = {"Postgres": programs.postgres_folder, "Redis": programs.redis}.get(kind)
    if found and not found():
        pytest.skip(f"{kind} is not installed")
    server = globals()[kind]()
    try:
        yield server
    finally:
        server.stop()


class Postgres:
    def __init__(self, fsync="off"):
        self.port, self._fsync = unused_port(), fsync
        self._folder = tempfile.mkdtemp(prefix="clauz3-postgres-")
        options = {"cwd": self._folder}
        if os.geteuid() == 0:  # Postgres refuses to run as root
            nobody = pwd.getpwnam("nobody")
            os.chown(self._folder, nobody.pw_uid, nobody.pw_gid)
            options |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        binaries = programs.postgres_folder()
        initdb = "-D . -U clauz3 -A trust -E UTF8 --no-locale --no-sync"
        subprocess.run(
            [binaries / "initdb", *initdb.split()], check=True, stdout=subprocess.DEVNULL, **options
        )
        self._options = options
        self.start()

    def start(self):
        serve = (
            f"-D . -h 127.0.0.1 -p {self.port} -c unix_socket_directories= -c fsync={self._fsync}"
        )
        self.process = Process(
            [programs.postgres_folder() / "postgres", *serve.split()], **self._options
        )
        self.process.wait_for("ready to accept connections")

    def url(self, database):
        return f"postgres://clauz3@127.0.0.1:{self.port}/{database}"

    def new_database(self, template="template1"):
        name = f"clauz3_{secrets.token_hex(4)}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return self.url(name)

    def stop(self):
        self.process.stop(signal.SIGINT)
        shutil.rmtree(self._folder)


class Redis:
    """Keeps nothing on disk, so a restart empties it."""

    def __init__(self):
        self.port = unused_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.start()

    def start(self):
        command = [programs.redis(), "--bind", "127.0.0.1", "--port", self.port, "--save", ""]
        self.process = Process(command, cwd=tempfile.gettempdir())
        self.process.wait_for("Ready to accept connections")

    def stop(self):
        self.process.stop()


class Smtp:
    def __init__(self):
        self.port = unused_port()
        self.received = []  # (recipients, message)
        self.on_mail = lambda: None  # called once a mail is ours, before its sender is told
        self.environment = {
            "CLAUZ3_SMTP_HOST": "127.0.0.1",
            "CLAUZ3_SMTP_PORT": str(self.port),
            "CLAUZ3_SMTP_TLS": "none",
            "CLAUZ3_SMTP_FROM": "agents@example.com",
        }
        self._controller = Controller(self, hostname="127.0.0.1", port=self.port)
        self._controller.start()

    async def handle_DATA(self, server, session, envelope):
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        self.received.append((envelope.rcpt_tos, message))
        self.on_mail()
        return "250 OK"

    def stop(self):
        self._controller.stop()
