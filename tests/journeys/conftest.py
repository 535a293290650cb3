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


@pytest.fixture
def page():
    """A Chromium tab. Anything on its console, such as a blocked inline style, fails the test."""
    if not programs.chromium():
        pytest.skip("Chromium is not installed")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=programs.chromium())
        tab, complaints = browser.new_page(), []
        tab.complaints = complaints
        tab.on("console", lambda message: complaints.append(message.text))
        yield tab
        browser.close()
    assert complaints == []
