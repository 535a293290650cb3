from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from approvals.models import AuditEvent, Token
from approvals.services.agents import tokens


@pytest.fixture
def ask(client):
    return lambda header: client.get("/api/v1/requests", headers={"Authorization": header})


def test_a_secret_is_kept_nowhere(agent, ask):
    _, secret = tokens.issue(agent, by=None)
    assert ask(f"Bearer {secret}").status_code == 200
    assert secret not in str([*Token.objects.values(), *AuditEvent.objects.values()])


def test_a_revoked_token_is_told_so(agent, admin, ask):
    token, secret = tokens.issue(agent, by=admin)
    tokens.revoke(token, by=admin)
    response = ask(f"Bearer {secret}")
    assert (response.status_code, response.json()["detail"]) == (401, "This token was revoked.")
    assert list(AuditEvent.objects.values_list("kind", "actor")) == [
        ("token.issued", "person:adam"),
        ("token.revoked", "person:adam"),
        ("access.refused", "agent:mailer"),
    ]


def test_a_token_expires(agent, ask, later):
    _, secret = tokens.issue(agent, by=None, expires_at=timezone.now() + timedelta(hours=1))
    assert ask(f"Bearer {secret}").status_code == 200
    later(hours=1)
    assert ask(f"Bearer {secret}").json()["detail"] == "This token has expired."


def test_an_agent_stops_with_its_owner(api, owner):
    owner.is_active = False
    owner.save()
    assert api.fetch("requests").status_code == 401


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer clz_0", "Bearer é\0", "Basic a", "a b c"])
def test_anything_else_is_no_credential(ask, header):
    response = ask(header)
    assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer")


def test_create_agent_prints_a_working_token(owner):
    assert tokens.authenticate(call_command("create_agent", "bot", owner="otto")).name == "bot"
    for name, user, cause in (
        ("bot", "otto", "exists"),
        ("a b", "otto", "slug"),
        ("c", "x", "no user"),
    ):
        with pytest.raises(CommandError, match=cause):
            call_command("create_agent", name, owner=user)
