import os
import secrets
import subprocess
import sys

import pytest

from records import keys
from tests.harness.service import CLAUZ3, HELLO, ROOT


@pytest.mark.parametrize(
    "command",
    ["--help", "run --help", "reply --help", "prove --help", "audit --help", "receipt --help"],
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
        ("setup", {"CLAUZ3_PROOF_SECONDS": "0"}, "CLAUZ3_PROOF_SECONDS"),
        ("setup", {"CLAUZ3_SMTP_HOST": "127.0.0.1", "CLAUZ3_SMTP_TLS": "x"}, "CLAUZ3_SMTP_TLS"),
        ("setup", {"CLAUZ3_RETENTION_DAYS": "0"}, "CLAUZ3_RETENTION_DAYS"),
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


@pytest.fixture
def production(tmp_path):
    keys.load_or_create(tmp_path / "signing-key.pem")

    def start(*command, before="", **more):
        environment = {
            "CLAUZ3_DATA": str(tmp_path),
            "CLAUZ3_URL": "https://approvals.example.com",
            "CLAUZ3_SECRET_KEY": secrets.token_hex(32),
        }
        script = (
            f"{before}\nfrom clauz3cli.main import main\nraise SystemExit(main({list(command)}))"
        )
        options = {"capture_output": True, "text": True, "timeout": 60}
        return subprocess.run(
            [sys.executable, "-c", script], env=os.environ | environment | more, **options
        )

    return start


def test_djangos_deployment_check_is_clean(production):
    result = production("manage", "check", "--deploy", "--fail-level", "WARNING")
    assert "no issues (0 silenced)" in result.stdout, result.stderr


@pytest.mark.parametrize(
    ("setting", "value"), [("SECRET_KEY", ""), ("SECRET_KEY", "change-me"), ("DEBUG", "true")]
)
def test_production_refuses_to_start_unsafely(production, setting, value):
    result = production("serve", "web", **{f"CLAUZ3_{setting}": value})
    assert result.returncode == 2 and f"CLAUZ3_{setting}" in result.stderr


def test_a_worker_refuses_to_start_without_the_kernels_sandbox(production):
    result = production("serve", "run-worker", before="import sys; sys.modules['pyseccomp'] = None")
    assert result.returncode == 2 and "CLAUZ3_ALLOW_WEAK_SANDBOX" in result.stderr
