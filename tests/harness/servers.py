"""Throw-away Postgres, PgBouncer, Redis and SMTP servers on 127.0.0.1."""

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
from pathlib import Path

import psycopg
import pytest
from aiosmtpd.controller import Controller

from tests.harness import programs
from tests.harness.processes import Process, unused_port

_PROGRAMS = {
    "Postgres": programs.postgres_folder,
    "PgBouncer": programs.pgbouncer,
    "Redis": programs.redis,
}


@contextmanager
def serving(kind, *arguments, **options):
    """A running server of that class. Skips the test if its program is not installed."""
    found = _PROGRAMS.get(kind)
    if found and not found():
        pytest.skip(f"{kind} is not installed")
    server = globals()[kind](*arguments, **options)
    try:
        yield server
    finally:
        server.stop()


def _not_as_root(folder):
    """How to start a server in that folder. Postgres and PgBouncer refuse to run as root."""
    if os.geteuid() != 0:
        return {"cwd": folder}
    nobody = pwd.getpwnam("nobody")
    os.chown(folder, nobody.pw_uid, nobody.pw_gid)
    return {"cwd": folder, "user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


class Postgres:
    def __init__(self, fsync="off"):
        self.port, self._fsync = unused_port(), fsync
        self._folder = tempfile.mkdtemp(prefix="clauz3-postgres-")
        options = _not_as_root(self._folder)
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


class PgBouncer:
    """In front of all that server's databases. It hands out its sessions in turn."""

    def __init__(self, postgres, mode):
        self.port, self._behind = unused_port(), postgres.port
        self._folder = tempfile.mkdtemp(prefix="clauz3-pgbouncer-")
        Path(self._folder, "users").write_text('"clauz3" ""\n')
        Path(self._folder, "ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={postgres.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\nunix_socket_dir =\n"
            f"auth_type = trust\nauth_file = users\npool_mode = {mode}\nserver_round_robin = 1\n"
            f"default_pool_size = {50 if mode == 'session' else 8}\n"
        )
        self.process = Process([programs.pgbouncer(), "ini"], **_not_as_root(self._folder))
        self.process.wait_for("process up")

    def in_front_of(self, url):
        return url.replace(f":{self._behind}/", f":{self.port}/")

    def stop(self):
        self.process.stop()
        shutil.rmtree(self._folder)


class Redis:
    """Keeps nothing on disk, so a restart empties it. With a certificate, it speaks only TLS."""

    def __init__(self, certificate=None):
        self.port = unused_port()
        self.url = f"{'rediss' if certificate else 'redis'}://127.0.0.1:{self.port}/0"
        self._listen = ["--port", self.port]
        if certificate:
            self._listen = ["--port", 0, "--tls-port", self.port, "--tls-auth-clients", "no"]
            self._listen += ["--tls-cert-file", certificate, "--tls-key-file", certificate]
        self.start()

    def start(self):
        command = [programs.redis(), "--bind", "127.0.0.1", *self._listen, "--save", ""]
        self.process = Process(command, cwd=tempfile.gettempdir())
        self.process.wait_for("Ready to accept connections")

    def stop(self):
        self.process.stop()


class Smtp:
    def __init__(self, **options):
        self.port = unused_port()
        self.received = []  # (recipients, message)
        self.on_mail = lambda: None  # called once a mail is ours, before its sender is told
        self.environment = {
            "CLAUZ3_SMTP_HOST": "127.0.0.1",
            "CLAUZ3_SMTP_PORT": str(self.port),
            "CLAUZ3_SMTP_TLS": "none",
            "CLAUZ3_SMTP_FROM": "agents@example.com",
        }
        self._controller = Controller(self, hostname="127.0.0.1", port=self.port, **options)
        self._controller.start()

    async def handle_DATA(self, server, session, envelope):
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        self.received.append((envelope.rcpt_tos, message))
        self.on_mail()
        return "250 OK"

    def stop(self):
        self._controller.stop()
