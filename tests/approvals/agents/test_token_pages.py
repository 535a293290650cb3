import re
from datetime import timedelta

import pytest
from django.utils import timezone

from approvals.base.errors import Conflict
from approvals.models import AuditEvent, Token
from approvals.services.agents import tokens


def secret_in(response):
    found = re.search("clz_[0-9a-f]{64}", response.text)
    return found and found[0]


def days_left(token):
    return round((token.expires_at - timezone.now()) / timedelta(days=1))


def test_a_token_is_shown_once(desk, agent):
    address, form = f"/agents/{agent.pk}/tokens/", {"days": 30}
    shown = desk.post(address, form)
    assert "no-store" in shown["Cache-Control"]
    assert not secret_in(desk.get(agent.get_absolute_url()))
    assert tokens.authenticate(secret_in(shown)) == agent
    assert days_left(Token.objects.get()) == 30

    desk.post(address, {"days": 0})
    assert Token.objects.filter(expires_at=None).count() == 1


@pytest.mark.parametrize("form", [{}, {"days": -1}, {"days": "soon"}])
def test_no_token_without_a_lifetime(desk, agent, form):
    page = desk.post(f"/agents/{agent.pk}/tokens/", form, follow=True)
    assert "Choose how long" in page.text and not Token.objects.exists()


def test_rotating_twice_leaves_the_token_just_shown_alive(keeper, agent, later):
    old, old_secret = tokens.issue(agent, by=None, expires_at=timezone.now() + timedelta(days=7))
    later(days=3)
    shown = keeper.post(f"/tokens/{old.pk}/", {"to": "rotated"})
    again = keeper.post(f"/tokens/{old.pk}/", {"to": "rotated"}, follow=True)
    assert "no-store" in shown["Cache-Control"]
    assert "nothing changed" in again.text and not secret_in(again)
    assert tokens.authenticate(secret_in(shown)) == agent
    assert days_left(tokens.live().get()) == 7
    with pytest.raises(tokens.BadToken, match="revoked"):
        tokens.authenticate(old_secret)
    by_owner = AuditEvent.objects.filter(actor="person:otto")
    assert [each.kind for each in by_owner] == ["token.revoked", "token.issued"]


@pytest.mark.parametrize("how", ["revoked", "expired"])
def test_an_owner_cannot_rotate_an_ended_token_back_to_life(keeper, agent, later, how):
    token, _ = tokens.issue(agent, by=None, expires_at=timezone.now() + timedelta(hours=1))
    if how == "revoked":
        keeper.post(f"/tokens/{token.pk}/", {"to": "revoked"})
    else:
        later(hours=1)
    assert (
        "already ended" in keeper.post(f"/tokens/{token.pk}/", {"to": "rotated"}, follow=True).text
    )
    assert not tokens.live().exists()


def test_of_rotations_at_the_same_moment_one_counts(race, agent):
    old, _ = tokens.issue(agent, by=None)

    def click(_):
        try:
            return tokens.rotate(old, by=None)[1]
        except Conflict:
            return None

    [secret] = filter(None, race(4, click))
    assert (tokens.authenticate(secret), Token.objects.count()) == (agent, 2)
