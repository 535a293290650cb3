"""Groups for review policies to name. None is ever renamed, and the roles cannot be deleted."""

import re

from django.contrib.auth.models import Group, User
from django.db import transaction

from approvals.base.audit import log
from approvals.base.errors import Conflict, Invalid
from approvals.base.roles import Role
from approvals.base.sql import locks
from approvals.governance import dependents
from approvals.services.people.changes import lock_people


@transaction.atomic
def create(name: str, by: User) -> Group:
    lock_people()
    if not re.fullmatch(r"\w+([ &.-]+\w+)*", name):
        raise Invalid({"name": "Use letters and digits, with spaces or & . - _ between them."})
    if Group.objects.filter(name__iexact=name).exists():
        raise Invalid({"name": f"There is already a group or a role called {name}."})
    group = Group.objects.create(name=name)
    log.record("group.created", by, f"group:{name}")
    return group


@transaction.atomic
def delete(group: Group, by: User) -> None:
    lock_people()
    if group.name in list(Role):
        raise Conflict("in-use", f"{group} is a role, and cannot be deleted.")
    locks.change_governance()
    dependents.require_none(group)
    members = sorted(group.user_set.values_list("username", flat=True))
    if Group.objects.filter(pk=group.pk).delete()[0]:
        log.record("group.deleted", by, f"group:{group.name}", members=members)
