import pytest

from approvals.base import endpoints
from approvals.services.notifications import sending
from clauz3site import outbound
from tests.harness.listener import WEBHOOK_SECRET


@pytest.fixture
def mailbox(settings, smtp_server):
    for name, value in outbound.mail_server(f"smtp://127.0.0.1:{smtp_server.port}").items():
        setattr(settings, name, value)
    settings.SENDS_MAIL, settings.DEFAULT_FROM_EMAIL = True, "approvals@example.com"
    return smtp_server.received


@pytest.fixture
def hook(settings, listener):
    def add(*answers):
        server = listener(*answers)
        settings.SECRET_WEBHOOK_URLS = [*settings.SECRET_WEBHOOK_URLS, server.url]
        settings.WEBHOOK_KEYS = outbound.webhook_keys(WEBHOOK_SECRET, settings.SECRET_WEBHOOK_URLS)
        return server

    return add


@pytest.fixture
def room(settings, listener):
    def add(*answers, scheme="json"):
        server = listener(*answers)
        settings.SECRET_CHAT_URLS = [server.url.replace("http", scheme)]
        return server

    return add


@pytest.fixture
def deliver():
    """Do all that is due, as the notifier would."""

    def run():
        for endpoint in endpoints.configured():
            while sending.send_next(endpoint.key):
                pass

    return run


@pytest.fixture
def addressed():
    def give(*people):
        for each in people:
            each.email = f"{each.username}@example.com"
            each.save()

    return give
