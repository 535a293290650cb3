"""Which requests a person may see, and may approve, as conditions for the database."""

from collections.abc import Iterable
from functools import reduce
from operator import or_

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Q, QuerySet

from approvals.base import roles
from approvals.governance.policies.matching import counts_for, in_force, tools_of
from approvals.models import Agent, Decision, Policy, Request

_EVERY, _NONE = Q(pk__isnull=False), Q(pk__in=[])
# A request that a newer prover refused still has `tool_names`, and stays visible to reviewers.
_ONCE_PROVED = Q(proved=True) | ~Q(tool_names="")


def visible_requests(who: object, policies: list[Policy] | None = None) -> QuerySet[Request]:
    requests = Request.objects.select_related("agent__owner")
    if isinstance(who, Agent):
        return requests.filter(agent=who)
    if roles.may_audit(who):
        return requests
    if not isinstance(who, User) or not roles.may_decide(who):
        return requests.none()
    policies = in_force() if policies is None else policies
    decided = Exists(Decision.objects.filter(request=OuterRef("pk"), reviewer=who))
    return requests.filter(_assigned_to(who, policies) | decided, _ONCE_PROVED)


def approvable_by(person: User, policies: list[Policy]) -> Q:
    if not roles.may_decide(person):
        return _NONE
    barred = Q(agent__owner=person) & _any_of(each for each in policies if each.owner_barred)
    return _assigned_to(person, policies) & ~barred


def _assigned_to(person: User, policies: list[Policy]) -> Q:
    """The requests whose policies name this person's group, or that no policy covers."""
    return _any_of(each for each in policies if counts_for(each, person)) | ~_any_of(policies)


def can_call(tool: str) -> Q:
    return Q(tool_names__contains=f" {tool} ")


def _any_of(policies: Iterable[Policy]) -> Q:
    return reduce(or_, map(_covered_by, policies), _NONE)


def _covered_by(policy: Policy) -> Q:
    """The requests to which `matching.governing` would apply this policy."""
    agents = Q(agent__name__in=policy.agents) if policy.agents else _EVERY
    return agents & reduce(or_, map(can_call, tools_of(policy)), Q())
