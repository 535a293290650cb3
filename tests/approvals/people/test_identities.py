"""Whom an identity from the provider is taken for. tests/journeys/test_sso.py has the protocol."""

import pytest

from approvals.base.errors import Forbidden
from approvals.services.people import changes
from approvals.web.accounts.sso import claims_of, identify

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


HERS, EVES = {"sub": "1", "email": "rita.kim@example.com"}, {"sub": "1", "email": "eve@example.com"}


@pytest.mark.parametrize(
    ("id_token", "userinfo"),
    [(HERS | {"xms_edov": True}, HERS), (RITA, HERS), (RITA, {"sub": "1"}), ({"sub": "1"}, RITA)],
)
def test_either_answer_can_vouch_for_the_address(reviewer, id_token, userinfo):
    assert identify(claims_of(id_token, userinfo)).user == reviewer


@pytest.mark.parametrize(
    ("id_token", "userinfo"),
    [
        (HERS, HERS),
        (HERS | {"xms_edov": False}, HERS),
        (HERS | {"xms_edov": True, "email_verified": False}, HERS),
        (RITA, HERS | {"email_verified": False}),
        (EVES | {"email_verified": True}, HERS),
        (HERS, {"sub": "1", "email_verified": True}),
    ],
)
def test_neither_vouches_for_the_others_address_or_overrules_a_denial(id_token, userinfo):
    with pytest.raises(Forbidden, match="not verified"):
        identify(claims_of(id_token, userinfo))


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
