"""Single-use links with which a person chooses a password. Nobody else ever knows it."""

import hashlib
import logging
import secrets
from dataclasses import dataclass
from datetime import datetime

from django.conf import settings
from django.contrib.auth.models import User
from django.core.mail import send_mail
from django.db import transaction
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone

from approvals.base.errors import Conflict
from approvals.models import PasswordLink
from approvals.services.agents import tokens
from approvals.services.people import events

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Link:
    person: User
    url: str
    expires_at: datetime


@transaction.atomic
def issue(person: User, by: User | None) -> Link:
    """Replaces any earlier link. The old password works until this one is used."""
    if not lock_if_active(person):
        raise Conflict("deactivated", f"{person} is deactivated. Reactivate them first.")
    secret, expires_at = secrets.token_urlsafe(32), timezone.now() + settings.LINK_LIFETIME
    PasswordLink.objects.update_or_create(
        person=person, defaults={"sha256": _hash(secret), "expires_at": expires_at}
    )
    events.record("link_issued", by, person, expires_at=expires_at.isoformat())
    return Link(person, settings.PUBLIC_URL + reverse("welcome", args=[secret]), expires_at)


def holder(secret: str) -> User | None:
    live = {"link__sha256": _hash(secret), "link__expires_at__gt": timezone.now()}
    return User.objects.filter(is_active=True, **live).first()


@transaction.atomic
def redeem(secret: str, password: str) -> bool:
    person = holder(secret)
    if person is None or not lock_if_active(person):
        return False
    if not PasswordLink.objects.filter(sha256=_hash(secret)).delete()[0]:
        return False  # used while we waited for the lock
    set_password(person, password, how="link")
    return True


@transaction.atomic
def set_password(person: User, password: str, *, how: str) -> None:
    """Changing the password makes Django end the person's other sessions."""
    person.set_password(password)
    person.save(update_fields=["password"])
    revoke(person)
    tokens.revoke_clients_of(person)  # allauth refuses them from now on, so our list must agree
    events.record("password_set", person, person, how=how)


def revoke(person: User) -> None:
    PasswordLink.objects.filter(person=person).delete()


def lock_if_active(person: User) -> bool:
    """Lock their row, so that they cannot be deactivated, and return whether they are active."""
    return User.objects.select_for_update(no_key=True).get(pk=person.pk).is_active


def mail(link: Link) -> bool | None:
    """Whether it was sent; None if it cannot be. Sent directly, so no queue holds the secret."""
    if not (settings.SENDS_MAIL and link.person.email):
        return None
    text = render_to_string("approvals/people/link.txt", {"link": link})
    try:
        send_mail("Choose your clauz3 password", text, None, [link.person.email])
    except (OSError, ValueError) as error:
        logger.warning("Could not mail a link to %s: %s", link.person, error)
        return False
    return True


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
