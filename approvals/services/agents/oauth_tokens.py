"""An OAuth grant as one of an agent's tokens.

django-allauth issues the grant's short-lived secrets, and knows only the person who consented. Our
record of the grant says which agent they act as. Its own secret is never given to anyone.
"""

from datetime import timedelta

from allauth.idp.oidc.models import Client
from allauth.idp.oidc.models import Token as Secret
from django.conf import settings
from django.contrib.auth.models import User
from django.utils import timezone

from approvals.models import Agent
from approvals.services.agents import tokens

_UNUSED_CLIENT_LIFETIME = timedelta(days=30)


def grant(code: str, agent: Agent, client: str, by: User) -> None:
    """Record that whoever redeems this authorization code acts as the agent."""
    issued = Secret.objects.by_value(code).get()
    grant_id = issued.get_grant_id()
    tokens.issue(agent, by=by, expires_at=issued.expires_at, oauth_grant=grant_id, client=client)


def extend(newest: str) -> bool:
    """Make the record last as long as this secret. False if the grant has none that is live."""
    issued = Secret.objects.by_value(newest).get()
    record = tokens.live().filter(oauth_grant=issued.get_grant_id() or "")
    return bool(record.update(expires_at=issued.expires_at))


def id_of(secret: str) -> str | None:
    issued = Secret.objects.by_value(secret).first()
    return str(issued.get_grant_id()) if issued else None


def end_if_spent(grant_id: str) -> None:
    """Revoke the record once a client has given up the last of its secrets."""
    left = Secret.objects.valid().exclude(type=Secret.Type.AUTHORIZATION_CODE)
    if not left.filter(data__grant_id=grant_id).exists():
        for each in tokens.live().filter(oauth_grant=grant_id):
            tokens.revoke(each, by=each.agent)


def forget_the_unused() -> None:
    """Anyone may register a client, so those that hold nothing are not kept."""
    Secret.objects.expired().delete()
    old = Client.objects.filter(created_at__lt=timezone.now() - _UNUSED_CLIENT_LIFETIME)
    old.filter(token=None).delete()


def authenticate(secret: str, is_for_mcp: bool) -> Agent:
    issued = Secret.objects.select_related("user").by_value(secret)
    if not (found := issued.filter(type=Secret.Type.ACCESS_TOKEN).first()):
        raise tokens.BadToken("This token is not one of ours.")
    if not found.is_valid():
        raise tokens.BadToken("This token has expired.")
    if not is_for_mcp or not all(map(is_ours, found.get_resources())):
        raise tokens.BadToken("This token was issued for another address.")
    return tokens.agent_of(oauth_grant=found.get_grant_id() or "")


def is_ours(resource: str) -> bool:
    return resource.removesuffix("/").lower() == settings.MCP_URL.lower()
