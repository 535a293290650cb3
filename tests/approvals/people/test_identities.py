"""Whom an identity from the provider is taken for. tests/journeys/test_sso.py has the protocol."""

import pytest

from approvals.base.errors import Forbidden
from approvals.services.people import changes
from approvals.web.accounts.sso import identify

RITA = {"sub": "1", "email": "RITA.kim@example.com", "email_verified": True}


@pytest.fixture(autouse=True)
def _addresses(settings, reviewer, admin):
    settings.OIDC_ISSUER = "https://id.example.com"
    for person, email in (reviewer, "rita.kim@example.com"), (admin, "adam@example.com"):
        person.email = email
        person.save()


def refusal(**claims):
    with pytest.raises(Forbidden) as refused:
        identify(RITA | claims)
    return refused.value.code


def test_a_verified_address_links_an_identity_once(reviewer, logged):
    assert identify(RITA).user == identify(RITA).user == reviewer
    assert len(logged("person.identity_linked")) == 1


@pytest.mark.parametrize("verified", [False, "false", None, ""])
def test_an_unverified_address_is_nobody(verified):
    assert refusal(email_verified=verified) == "unverified"


@pytest.mark.parametrize(
    "email", ["eve@example.com", "", "r\u0131ta.kim@example.com", "rita.\u212aim@example.com"]
)
def test_another_address_is_nobody_however_alike(owner, email):
    assert refusal(email=email) == "uninvited"


def test_a_deactivated_person_stays_out(reviewer, admin):
    identify(RITA)
    changes.deactivate(reviewer, admin)
    assert refusal() == "uninvited"


def test_editing_an_address_at_the_provider_takes_over_nobody(reviewer, admin):
    identify(RITA)
    assert refusal(email="adam@example.com") == refusal(sub="2") == "other-identity"
    changes.unlink_identity(reviewer, admin)
    assert identify(RITA | {"sub": "2"}).user == reviewer


def test_a_new_address_here_drops_the_old_identity(reviewer, admin, logged):
    identify(RITA)
    for email in "next@example.com", "new@example.com":
        changes.update(reviewer, name="", email=email, groups=[], by=admin)
        assert len(logged("person.identity_unlinked")) == 1
    assert refusal() == "uninvited"
    assert identify(RITA | {"sub": "2", "email": "new@example.com"}).user == reviewer
