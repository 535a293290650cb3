"""Servers for the tests. Each starts when a test first asks for it, or skips that test by name."""

import smtplib

import hypothesis
import pytest
from django.conf import settings

from tests.harness.processes import unused_port

# No test is timed. On a new machine, Hypothesis's first draw of text also builds a cache.
hypothesis.settings.register_profile(
    "untimed", deadline=None, suppress_health_check=[hypothesis.HealthCheck.too_slow]
)
hypothesis.settings.load_profile("untimed")


def pytest_collection_modifyitems(items):
    """Whole services first, so that the quick tests are left to even out the workers."""
    items.sort(key=lambda item: item.path.parent.name not in ("chaos", "journeys", "deploy"))


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail any test that would be skipped")


def pytest_terminal_summary(terminalreporter):
    if "sqlite" in settings.DATABASES["default"]["ENGINE"]:
        terminalreporter.write_line("Django's tests use SQLite in this run, not Postgres.")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return _refuse_skip(item.config, (yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _refuse_skip(collector.config, (yield))


def _refuse_skip(config, report):
    if report.skipped and not hasattr(report, "wasxfail") and config.getoption("no_skips"):
        report.outcome, report.longrepr = "failed", f"--no-skips: {report.longrepr[2]}"
    return report


def _serving(kind):
    from tests.harness import servers  # its imports would slow down tests that need no server

    return servers.serving(kind)


@pytest.fixture(scope="session")
def postgres():
    with _serving("Postgres") as server:
        yield server


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request):
    database = settings.DATABASES["default"]
    if "postgresql" in database["ENGINE"]:
        database["PORT"] = request.getfixturevalue("postgres").port


@pytest.fixture
def postgres_url(postgres):
    """A new, empty database."""
    return postgres.new_database()


@pytest.fixture
def smtp_server():
    with _serving("Smtp") as server:
        yield server


@pytest.fixture
def smtp_patience(monkeypatch):
    """For each mail that this process sends, how long it would wait for the server to confirm."""
    waits, data = [], smtplib.SMTP.data

    def watched(smtp, message):
        waits.append(smtp.sock.gettimeout())
        return data(smtp, message)

    monkeypatch.setattr(smtplib.SMTP, "data", watched)
    return waits


@pytest.fixture
def listener(request, monkeypatch):
    """Starts an HTTP server that keeps what is posted to it."""
    from tests.harness.listener import Listener

    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def start(*answers):
        server = Listener(*answers)
        request.addfinalizer(server.stop)
        return server

    return start


@pytest.fixture
def free_port():
    return unused_port()
