import json

import pytest
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from django.core.cache import cache
from django.test import Client

from approvals.models import AuditEvent


@pytest.fixture(autouse=True)
def _no_attempts_yet(data):
    cache.clear()  # Django does not empty this table after a test that commits


@pytest.fixture
def desk(acting_as, admin):
    return acting_as(admin)


@pytest.fixture
def sign_in():
    """Returns the response, whose `client` holds the session."""

    def attempt(username, password="secret", **options):
        form = {"username": username, "password": password}
        return Client().post("/accounts/login/", form, **options)

    return attempt


@pytest.fixture
def inside():
    return lambda client: client.get("/accounts/").status_code == 200


@pytest.fixture
def logged():
    """Each event of that kind, as its actor, subject and content."""
    return lambda kind: [
        (each.actor, each.subject, json.loads(each.content))
        for each in AuditEvent.objects.filter(kind=kind)
    ]


@pytest.fixture
def key(reviewer):
    """The reviewer has TOTP, with this key."""
    secret = generate_totp_secret()
    TOTP.activate(reviewer, secret)
    return secret
