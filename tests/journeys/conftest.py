"""The services that journeys run against. A start takes seconds, so prefer the first that fits.

service     On Postgres, Redis and SMTP. Tests share it, and each finds it as if it were new.
embedded    On SQLite. A file's tests share it, and each sees what the others have left.
start(...)  A service for one test alone, with any settings.

To give `service` other settings in one file, override `stack` there, as test_recovery.py does.
"""

from contextlib import ExitStack

import pytest

from tests.harness import programs
from tests.harness.service import Service


def _starter(request, tmp_path_factory):
    """Yields a function that starts services, which stop when the fixture's scope ends."""

    def starting(kind=Service, stack=False, folder=None, **environment):
        data = (folder or tmp_path_factory.mktemp("service")) / "data"
        postgres = request.getfixturevalue("postgres") if stack else None
        return started.enter_context(kind(data, environment, postgres=postgres))

    with ExitStack() as started:
        yield starting


start = pytest.fixture(_starter, name="start")
start_for_file = pytest.fixture(_starter, name="start_for_file", scope="module")


@pytest.fixture(scope="session")
def stack(postgres, tmp_path_factory):
    with Service(tmp_path_factory.mktemp("stack") / "data", postgres=postgres) as running:
        yield running


@pytest.fixture
def service(stack):
    stack.reset()
    return stack


@pytest.fixture(scope="module")
def embedded(start_for_file):
    return start_for_file()


# Not for the whole session: while Playwright runs, so does an event loop that other tests trip on.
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
