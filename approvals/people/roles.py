"""Who may do what. A role is a Django group, and a superuser counts as an admin."""

from enum import StrEnum
from typing import Any

from django.contrib.auth.models import Group, User
from django.db.models import QuerySet

from approvals.models import Agent, Request


class Role(StrEnum):
    REVIEWER = "reviewer"
    ADMIN = "admin"
    AUDITOR = "auditor"


def create_groups(using: str, **_: Any) -> None:
    for role in Role:
        Group.objects.using(using).get_or_create(name=role.value)


def roles_of(who: object) -> frozenset[str]:
    """Read once per user object, as Django reads permissions. Agents and visitors have none."""
    if not isinstance(who, User) or not who.is_active:
        return frozenset()
    if "_roles" not in vars(who):
        names = set(who.groups.filter(name__in=list(Role)).values_list("name", flat=True))
        vars(who)["_roles"] = frozenset(names | {Role.ADMIN} if who.is_superuser else names)
    roles: frozenset[str] = vars(who)["_roles"]
    return roles


def is_admin(who: object) -> bool:
    return Role.ADMIN in roles_of(who)


def may_decide(who: object) -> bool:
    return bool(roles_of(who) & {Role.REVIEWER, Role.ADMIN})


def may_audit(who: object) -> bool:
    return bool(roles_of(who) & {Role.AUDITOR, Role.ADMIN})


def visible_requests(who: object) -> QuerySet[Request]:
    requests = Request.objects.select_related("agent__owner")
    if isinstance(who, Agent):
        return requests.filter(agent=who)
    if may_audit(who):
        return requests
    return requests.filter(proved=True) if may_decide(who) else requests.none()
