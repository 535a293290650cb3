"""Register agents, and issue, check and revoke their tokens."""

import hashlib
import secrets
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from approvals.audit import log
from approvals.models import Agent, Token


class BadToken(Exception):
    pass


@transaction.atomic
def save_agent(agent: Agent, *, by: log.Actor) -> None:
    kind = "agent.changed" if agent.pk else "agent.created"
    agent.save()
    log.record(kind, by, agent.subject, name=agent.name, owner=agent.owner.username)


@transaction.atomic
def issue(agent: Agent, *, by: log.Actor, expires_at: datetime | None = None) -> tuple[Token, str]:
    """The token's record, and its secret, which cannot be read again."""
    secret = f"clz_{secrets.token_hex(32)}"
    token = agent.tokens.create(prefix=secret[:12], sha256=_hash(secret), expires_at=expires_at)
    expiry = expires_at.isoformat() if expires_at else None
    log.record("token.issued", by, agent.subject, token=token.prefix, expires_at=expiry)
    return token, secret


@transaction.atomic
def revoke(token: Token, *, by: log.Actor) -> None:
    if Token.objects.filter(pk=token.pk, revoked_at=None).update(revoked_at=timezone.now()):
        log.record("token.revoked", by, token.agent.subject, token=token.prefix)


def authenticate(secret: str) -> Agent:
    token = Token.objects.select_related("agent__owner").filter(sha256=_hash(secret)).first()
    if token is None:
        raise BadToken("This token is not one of ours.")
    if token.revoked_at:
        raise BadToken("This token was revoked.")
    if token.expires_at and token.expires_at <= timezone.now():
        raise BadToken("This token has expired.")
    if token.agent.suspended_at:
        raise BadToken("This agent is suspended.")
    if not token.agent.owner.is_active:
        raise BadToken("This agent's owner is deactivated.")
    return token.agent


def _hash(secret: str) -> str:
    # 256 random bits cannot be guessed, so a slow, salted hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()
