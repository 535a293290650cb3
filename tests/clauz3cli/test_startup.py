import os
import secrets
import subprocess
import sys

import psycopg
import pytest

from records import keys
from tests.harness.service import CLAUZ3, HELLO, ROOT

# Loopback, spelt so that the client heeds the environment's proxy and certificates.
AGENT = {"CLAUZ3_APPROVAL_SERVICE": "https://127.1:{closed}", "CLAUZ3_TOKEN": "x"}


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
        ("setup", {"CLAUZ3_OAUTH": "ture"}, "CLAUZ3_OAUTH must be true or false"),
        ("setup", {"REDIS_URL": "rediss://127.0.0.1:{closed}?ssl_cert_reqs=no"}, "REDIS_URL"),
        ("setup", {"CLAUZ3_LOG_LEVEL": "loud"}, "CLAUZ3_LOG_LEVEL"),
        ("setup", {"CLAUZ3_LEASE_SECONDS": "soon"}, "CLAUZ3_LEASE_SECONDS"),
        ("setup", {"CLAUZ3_PROOF_SECONDS": "0"}, "CLAUZ3_PROOF_SECONDS"),
        ("setup", {"CLAUZ3_SMTP_HOST": "127.0.0.1", "CLAUZ3_SMTP_TLS": "x"}, "CLAUZ3_SMTP_TLS"),
        ("setup", {"CLAUZ3_RETENTION_DAYS": "0"}, "CLAUZ3_RETENTION_DAYS"),
        ("setup", {"CLAUZ3_URL": "https://example.com/approvals"}, "with no path"),
        ("setup", {"CLAUZ3_URL": "https://example.com:http"}, "CLAUZ3_URL"),
        ("setup", {"CLAUZ3_DATA": "~nobody-known/data"}, "CLAUZ3_DATA"),
        ("setup", {"DATABASE_URL": "postgres://u:s3cret/x@127.0.0.1:{closed}/x"}, "DATABASE_URL"),
        ("setup", {"DATABASE_URL": "postgres://127.0.0.1:{closed}/x?ssl=1"}, 'option "ssl"'),
        ("setup", {"REDIS_URL": "redis://127.0.0.1:{closed}/first"}, "REDIS_URL"),
        ("up --port {closed}", {"REDIS_URL": "redis://127.0.0.1:{closed}?db=1"}, "REDIS_URL"),
        ("serve notifier", {"REDIS_URL": "redis://:s3cret/x@127.0.0.1:{closed}"}, "REDIS_URL"),
        ("serve notifier", {}, "The database is not set up"),
        ("manage first_admin ann", {}, "The database is not set up"),
        ("manage first_admin ann", {"CLAUZ3_URL": "https://example.com/x"}, "with no path"),
        ("manage first_admin ann", {"DATABASE_URL": "postgres://127.0.0.1:{closed}/x"}, "refused"),
        ("tools", {**AGENT, "all_proxy": "socks5://127.0.0.1:{closed}"}, "SOCKS proxy"),
        ("mcp", {**AGENT, "all_proxy": "socks5://127.0.0.1:{closed}"}, "SOCKS proxy"),
        ("tools", {**AGENT, "SSL_CERT_FILE": "/nowhere.pem"}, "SSL_CERT_FILE"),
        ("tools", {**AGENT, "CLAUZ3_APPROVAL_SERVICE": "http://127.0.0.1:{wraps}"}, "out of range"),
        ("serve run-worker", {}, "clauz3 setup"),
        ("serve run-worker --concurrency 0", {}, "at least 1"),
    ],
)
def test_a_bad_setting_is_named_at_the_start(tmp_path, free_port, command, environment, cause):
    ports = {"closed": free_port, "wraps": free_port + 2**16}
    chosen = {name: value.format(**ports) for name, value in environment.items()}
    result = subprocess.run(
        [*CLAUZ3, *command.format(**ports).split()],
        env={**os.environ, "CLAUZ3_DATA": str(tmp_path), **chosen},
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert (result.returncode, result.stderr.count("\n")) == (2, 1), result.stderr
    assert cause in result.stderr and "s3cret" not in result.stderr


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


def test_a_postgres_user_who_cannot_create_tables_is_told_so(production, postgres_url):
    with psycopg.connect(postgres_url, autocommit=True) as connection:
        connection.execute("CREATE ROLE reader LOGIN; REVOKE CREATE ON SCHEMA public FROM PUBLIC")
    result = production("setup", DATABASE_URL=postgres_url.replace("clauz3@", "reader@"))
    assert (result.returncode, result.stderr.count("\n")) == (2, 1), result.stderr
    assert result.stderr.endswith("(permission denied for schema public)\n")


def test_manage_calls_itself_by_its_name(production):
    assert "usage: clauz3 manage first_admin" in production("manage", "first_admin", "-h").stdout


def test_another_projects_celery_variables_are_ignored(production, free_port):
    ours, theirs = (f"redis://127.0.0.1:{free_port}/{number}" for number in (1, 2))
    names = "BROKER_URL", "BROKER_READ_URL", "BROKER_WRITE_URL", "RESULT_BACKEND", "LOADER"
    script = (
        "from clauz3site.celery import app; print(app.connection_for_read().virtual_host,"
        "app.connection_for_write().virtual_host, app.conf.result_backend)"
    )
    stray = {f"CELERY_{name}": theirs for name in names}
    result = production("manage", "shell", "-v0", "-c", script, REDIS_URL=ours, **stray)
    assert result.stdout.split() == ["1", "1", "None"], result.stderr


def test_the_web_server_starts_with_its_database_away_and_outwaits_a_balancer(
    production, free_port
):
    before = "import uvicorn; uvicorn.Server.run = lambda it: print(it.config.timeout_keep_alive)"
    away = f"postgres://127.0.0.1:{free_port}/x"
    result = production("serve", "web", before=before, DATABASE_URL=away)
    assert result.returncode == 0 and int(result.stdout) > 600, result.stderr


def test_setup_warns_of_a_redis_that_is_away(production, free_port):
    result = production("setup", REDIS_URL=f"redis://:s3cret@127.0.0.1:{free_port}/0")
    assert result.returncode == 0 and "until REDIS_URL can be reached" in result.stderr
    assert "s3cret" not in result.stderr
