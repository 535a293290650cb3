"""Register agents, and issue, check, rotate and revoke their tokens."""

import hashlib
import secrets
from datetime import datetime
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from approvals.base.audit import log
from approvals.base.errors import Conflict
from approvals.base.sql import rows
from approvals.lifecycle import voiding
from approvals.models import Agent, Token

PREFIX = "clz_"
_NOT_AGAIN = "A token is shown only once. If you did not get to copy the newest, rotate it."


class BadToken(Exception):
    def __init__(self, why: str, agent: Agent | None = None) -> None:
        super().__init__(why)
        self.agent = agent  # whose token it is, if it is one of ours


@transaction.atomic
def save_agent(agent: Agent, *, by: log.Actor) -> None:
    kind = "agent.changed" if agent.pk else "agent.created"
    if agent.pk:  # a client that the last owner connected is not the new one's
        _revoke_clients(live().filter(agent=agent).exclude(agent__owner=agent.owner), by)
    # Never save `suspended_at`: a stale copy of the agent would undo a suspension.
    agent.save(update_fields=["owner", "tools", "scopes"] if agent.pk else None)
    owner = agent.owner.username
    log.record(
        kind,
        by,
        agent.subject,
        name=agent.name,
        owner=owner,
        tools=agent.tools,
        scopes=agent.scopes,
    )
    voiding.after_changing(agent)


@transaction.atomic
def issue(
    agent: Agent, *, by: log.Actor, expires_at: datetime | None = None, **oauth: str
) -> tuple[Token, str]:
    """The token's record, and its secret, which cannot be read again."""
    secret = f"{PREFIX}{secrets.token_hex(32)}"
    token = agent.tokens.create(
        prefix=secret[:12], sha256=_hash(secret), expires_at=expires_at, **oauth
    )
    expiry = expires_at.isoformat() if expires_at else None
    about: dict[str, Any] = {"client": token.client} if oauth else {"expires_at": expiry}
    log.record("token.issued", by, agent.subject, token=token.prefix, **about)
    return token, secret


@transaction.atomic
def rotate(old: Token, *, by: log.Actor) -> tuple[Token, str]:
    """Replace a live token with one that lasts as long, from now."""
    if old.oauth_grant:
        raise Conflict("stale", f"The token {old} is renewed by its client. You can revoke it.")
    if not live().select_for_update().filter(pk=old.pk).first():
        ended = f"The token {old} had already ended, so nothing changed."
        raise Conflict("stale", f"{ended} {_NOT_AGAIN}")
    revoke(old, by=by)
    expires_at = timezone.now() + (old.expires_at - old.created_at) if old.expires_at else None
    return issue(old.agent, by=by, expires_at=expires_at)


@transaction.atomic
def revoke(token: Token, *, by: log.Actor) -> None:
    if Token.objects.filter(pk=token.pk, revoked_at=None).update(revoked_at=timezone.now()):
        log.record("token.revoked", by, token.agent.subject, token=token.prefix)


@transaction.atomic
def revoke_clients_of(owner: User) -> None:
    """Revoke the tokens of the OAuth clients that this person has connected."""
    _revoke_clients(live().filter(agent__owner=owner), owner)


def _revoke_clients(among: QuerySet[Token], by: log.Actor) -> None:
    """All are locked at once, before governance is."""
    for each in among.exclude(client="").select_for_update(of=["self"]):
        revoke(each, by=by)


def live() -> QuerySet[Token]:
    unexpired = Q(expires_at=None) | Q(expires_at__gt=timezone.now())
    return Token.objects.filter(unexpired, revoked_at=None)


def authenticate(secret: str) -> Agent:
    return agent_of(sha256=_hash(secret))


def agent_of(**lookup: str) -> Agent:
    """Raises BadToken unless that token may be used now."""
    try:
        token = rows.one(Token, "agent", "agent__owner", locking=False, **lookup)
    except Token.DoesNotExist:
        raise BadToken("This token is not one of ours.") from None
    if token.revoked_at:
        raise BadToken("This token was revoked.", token.agent)
    if token.expires_at and token.expires_at <= timezone.now():
        raise BadToken("This token has expired.", token.agent)
    if token.agent.suspended_at:
        raise BadToken("This agent is suspended.", token.agent)
    if not token.agent.owner.is_active:
        raise BadToken("This agent's owner is deactivated.", token.agent)
    return token.agent


def _hash(secret: str) -> str:
    # 256 random bits cannot be guessed, so a slow, salted hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()
