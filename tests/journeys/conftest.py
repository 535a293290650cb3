import pytest

from tests.harness import programs
from tests.harness.service import Service


@pytest.fixture
def start(tmp_path, request):
    """Start the service: embedded, or with `stack=True` on Postgres, Redis and SMTP."""
    services = []

    def starting(stack=False, **environment):
        if stack:
            environment |= {
                "DATABASE_URL": request.getfixturevalue("postgres_url"),
                "REDIS_URL": request.getfixturevalue("redis_url"),
                **request.getfixturevalue("smtp_server").environment,
            }
        services.append(Service(tmp_path / "data", environment))
        request.addfinalizer(services[-1].stop)  # before the servers that it uses
        return services[-1]

    return starting


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """An embedded service, for a file's tests that leave nothing waiting and change no setting."""
    with Service(tmp_path_factory.mktemp("shared") / "data") as service:
        yield service


@pytest.fixture(scope="module")
def chromium():
    if not programs.chromium():
        pytest.skip("Chromium is not installed")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=programs.chromium())


@pytest.fixture
def page(chromium, start):
    """A tab. Anything on its console, such as a blocked inline style, fails the test.

    It asks for `start` so that it closes first, and does not poll a service that has stopped.
    """
    with chromium.new_context() as context:
        tab = context.new_page()
        tab.complaints = []
        tab.on("console", lambda message: tab.complaints.append(message.text))
        yield tab
    assert tab.complaints == []
