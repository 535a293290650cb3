"""Admins' changes to people. Nobody is renamed or deleted, since the audit log uses their names."""

from collections.abc import Collection
from typing import Any

from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount
from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import Group, User
from django.contrib.auth.validators import ASCIIUsernameValidator
from django.contrib.sessions.models import Session
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from approvals.base.errors import Conflict, Invalid
from approvals.base.roles import Role
from approvals.lifecycle import brakes
from approvals.services.people import events, links


def lock_people() -> None:
    """Changes to people and groups go one at a time, or two admins could remove each other."""
    Group.objects.select_for_update(no_key=True).get(name=Role.ADMIN)


def admins() -> QuerySet[User]:
    return User.objects.filter(Q(groups__name=Role.ADMIN) | Q(is_superuser=True), is_active=True)


def details(person: User) -> dict[str, Any]:
    groups = {each.name for each in person.groups.all()}
    groups |= {Role.ADMIN.value} if person.is_superuser else set()
    return {"name": person.first_name, "email": person.email, "groups": sorted(groups)}


@transaction.atomic
def invite(
    username: str, *, name: str, email: str, groups: Collection[str], by: User | None
) -> links.Link:
    lock_people()
    try:
        ASCIIUsernameValidator()(username)
    except ValidationError:
        raise Invalid({"username": "Use unaccented letters, digits and @ . + - _ only."}) from None
    if User.objects.filter(username__iexact=username).exists():
        raise Invalid({"username": f"Someone is already called {username}."})
    person = User(username=username, first_name=name, email=email)
    person.set_unusable_password()
    _save(person, groups)
    events.record("invited", by, person, **details(person))
    return links.issue(person, by)


@transaction.atomic
def update(person: User, *, name: str, email: str, groups: Collection[str], by: User) -> None:
    lock_people()
    links.lock_if_active(person)
    person.refresh_from_db()
    before = details(person)
    if Role.ADMIN not in groups:
        _keep_an_admin(person)
    if email.lower() != person.email.lower():  # the old address must no longer give access
        links.revoke(person)
        if SocialAccount.objects.filter(user=person).delete()[0]:
            events.record("identity_unlinked", by, person)
    person.first_name, person.email = name, email
    person.is_superuser &= Role.ADMIN in groups
    _save(person, groups)
    if (after := details(person)) != before:
        events.record("changed", by, person, before=before, after=after)


@transaction.atomic
def deactivate(person: User, by: User) -> None:
    lock_people()
    _keep_an_admin(person)
    if links.lock_if_active(person):
        agents = list(person.agents.select_for_update(no_key=True))  # before governance is locked
        User.objects.filter(pk=person.pk).update(is_active=False)
        links.revoke(person)
        _end_sessions(person)
        events.record("deactivated", by, person)
        for agent in agents:
            brakes.suspend(agent, by)


@transaction.atomic
def reactivate(person: User, by: User) -> None:
    """Their agents stay suspended until an admin reinstates each one."""
    if User.objects.filter(pk=person.pk, is_active=False).update(is_active=True):
        events.record("reactivated", by, person)


@transaction.atomic
def reset_totp(person: User, by: User | None) -> None:
    """Remove their second factor, and end their sessions, as one may be on a lost phone."""
    if Authenticator.objects.filter(user=person).delete()[0]:
        _end_sessions(person)
        events.record("totp_reset", by, person)


@transaction.atomic
def unlink_identity(person: User, by: User) -> None:
    if SocialAccount.objects.filter(user=person).delete()[0]:
        _end_sessions(person)
        events.record("identity_unlinked", by, person)


def _save(person: User, groups: Collection[str]) -> None:
    try:
        person.clean_fields()
    except ValidationError as error:
        raise Invalid({at: " ".join(text) for at, text in error.message_dict.items()}) from None
    others = User.objects.exclude(pk=person.pk).exclude(email="")
    if other := others.filter(email__iexact=person.email).first():
        raise Invalid({"email": f"{other} already has this address."})
    person.save()
    person.groups.set(Group.objects.filter(name__in=groups))


def _keep_an_admin(leaving: User) -> None:
    # An invited admin who has no password and has never signed in does not count.
    arrived = admins().exclude(password__startswith="!", last_login=None)
    if admins().filter(pk=leaving.pk).exists() and not arrived.exclude(pk=leaving.pk).exists():
        raise Conflict(
            "last-admin", f"{leaving} is the last admin who can sign in. Add another one first."
        )


def _end_sessions(person: User) -> None:
    """Django only ignores an inactive person's sessions, so reactivating would revive them."""
    live = Session.objects.filter(expire_date__gt=timezone.now()).iterator()
    theirs = [each.pk for each in live if each.get_decoded().get(SESSION_KEY) == str(person.pk)]
    Session.objects.filter(pk__in=theirs).delete()
