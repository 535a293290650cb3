"""Who may do what. A role is a Django group, and a superuser counts as an admin."""

from enum import StrEnum
from typing import Any

from django.contrib.auth.models import Group, User


class Role(StrEnum):
    REVIEWER = "reviewer"
    ADMIN = "admin"
    AUDITOR = "auditor"


def create_groups(using: str, **_: Any) -> None:
    for role in Role:
        Group.objects.using(using).get_or_create(name=role.value)


def groups_of(who: object) -> frozenset[str]:
    """A person's group names, cached on the user object. Agents and visitors have none."""
    if not isinstance(who, User) or not who.is_active:
        return frozenset()
    if "_groups" not in vars(who):
        names = {group.name for group in who.groups.all()}
        vars(who)["_groups"] = frozenset(names | {Role.ADMIN} if who.is_superuser else names)
    groups: frozenset[str] = vars(who)["_groups"]
    return groups


def roles_of(who: object) -> frozenset[str]:
    return groups_of(who).intersection(Role)


def is_admin(who: object) -> bool:
    return Role.ADMIN in roles_of(who)


def may_decide(who: object) -> bool:
    return bool(roles_of(who) & {Role.REVIEWER, Role.ADMIN})


def may_audit(who: object) -> bool:
    return bool(roles_of(who) & {Role.AUDITOR, Role.ADMIN})


def deciders() -> list[User]:
    active = User.objects.filter(is_active=True).prefetch_related("groups").order_by("username")
    return [each for each in active if may_decide(each)]
