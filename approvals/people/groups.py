"""Groups for review policies to name. None is ever renamed, and the roles cannot be deleted."""

import re

from django.contrib.auth.models import Group, User
from django.db import transaction

from approvals.audit import log
from approvals.errors import Conflict, Invalid
from approvals.models import Policy
from approvals.people.changes import take_turn
from approvals.people.roles import Role


def check_name(name: str) -> None:
    if not re.fullmatch(r"\w+([ &.-]+\w+)*", name):
        raise Invalid({"name": "Use letters and digits, with spaces or & . - _ between them."})
    if Group.objects.filter(name__iexact=name).exists():
        raise Invalid({"name": f"There is already a group or a role called {name}."})


@transaction.atomic
def create(name: str, by: User) -> Group:
    take_turn()
    check_name(name)
    group = Group.objects.create(name=name)
    log.record("group.created", by, f"group:{name}")
    return group


def why_kept(group: Group) -> str | None:
    if group.name in list(Role):
        return f"{group} is a role, and cannot be deleted."
    if policy := Policy.objects.filter(group=group.name).first():
        return f'The policy "{policy.name}" names the group {group}. Change that first.'
    return None


@transaction.atomic
def delete(group: Group, by: User) -> None:
    take_turn()
    if reason := why_kept(group):
        raise Conflict("in-use", reason)
    members = sorted(group.user_set.values_list("username", flat=True))
    if Group.objects.filter(pk=group.pk).delete()[0]:
        log.record("group.deleted", by, f"group:{group.name}", members=members)
