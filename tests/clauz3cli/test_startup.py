import os
import subprocess
import sys

import pytest

from tests.harness.service import CLAUZ3, HELLO, ROOT


@pytest.mark.parametrize(
    "command", ["--help", "run --help", "reply --help", "prove --help", "audit --help"]
)
def test_an_agents_commands_load_neither_the_service_nor_the_solver(command):
    traced = [sys.executable, "-X", "importtime", *CLAUZ3[1:], *command.split()]
    trace = subprocess.run(traced, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in trace.splitlines()}
    assert "argparse" in loaded
    assert not loaded & {"django", "celery", "z3", "deal"}


@pytest.mark.parametrize(
    ("command", "environment", "cause"),
    [
        ("setup", {"DATABASE_URL": "mysql://127.0.0.1/x"}, "DATABASE_URL"),
        ("setup", {"DATABASE_URL": "postgres://127.0.0.1:{closed}/x"}, "Cannot use the database"),
        ("setup", {"REDIS_URL": "127.0.0.1"}, "REDIS_URL"),
        ("setup", {"CLAUZ3_URL": "example.com"}, "CLAUZ3_URL"),
        ("setup", {"CLAUZ3_URL": "http://["}, "CLAUZ3_URL"),
        ("setup", {"DATABASE_URL": "//ann:secret@127.0.0.1/x"}, "DATABASE_URL"),
        ("setup", {"CLAUZ3_TIME_ZONE": "Mars/Olympus"}, "CLAUZ3_TIME_ZONE"),
        ("setup", {"CLAUZ3_LOG_LEVEL": "loud"}, "CLAUZ3_LOG_LEVEL"),
        ("setup", {"CLAUZ3_LEASE_SECONDS": "soon"}, "CLAUZ3_LEASE_SECONDS"),
        ("setup", {"CLAUZ3_SMTP_HOST": "127.0.0.1", "CLAUZ3_SMTP_TLS": "x"}, "CLAUZ3_SMTP_TLS"),
        ("serve run-worker", {}, "clauz3 setup"),
        ("serve run-worker --concurrency 0", {}, "at least 1"),
    ],
)
def test_a_bad_setting_is_named_at_the_start(tmp_path, free_port, command, environment, cause):
    chosen = {name: value.format(closed=free_port) for name, value in environment.items()}
    result = subprocess.run(
        [*CLAUZ3, *command.split()],
        env={**os.environ, "CLAUZ3_DATA": str(tmp_path), **chosen},
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert (result.returncode, result.stderr.count("\n")) == (2, 1), result.stderr
    assert cause in result.stderr


def test_the_readme_shows_the_example_as_it_is():
    assert f"```python\n{HELLO.read_text()}```" in (ROOT / "README.md").read_text()
