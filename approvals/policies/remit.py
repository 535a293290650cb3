"""Which policies apply to a request, and so which requests are a reviewer's business.

Today's policies count, and not those of the day that a request was made.
"""

from collections.abc import Iterable
from functools import reduce
from operator import or_

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Q, QuerySet

from approvals.layers import catalogue
from approvals.models import Agent, Decision, Policy, Request
from approvals.people import roles

_EVERY, _NONE = Q(pk__isnull=False), Q(pk__in=[])
# One that a newer prover has refused keeps its tools' names, so its reviewers can see how it ended.
_ONCE_PROVED = Q(proved=True) | ~Q(tool_names="")


def in_force() -> list[Policy]:
    return [each for each in Policy.objects.filter(enabled=True) if each.status == "on"]


def governing(request: Request, policies: Iterable[Policy] | None = None) -> list[Policy]:
    """If none applies, an unsaved one that lets any one reviewer decide."""
    found = [
        each
        for each in (in_force() if policies is None else policies)
        if (not each.agents or request.agent.name in each.agents)
        and (not _tools(each) or not set(each.tools).isdisjoint(request.tools))
    ]
    return found or [Policy()]


def counts_for(policy: Policy, person: User) -> bool:
    in_group = not policy.group or policy.group in roles.groups_of(person)
    return in_group and roles.may_decide(person)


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
    return requests.filter(_remit(who, policies) | decided, _ONCE_PROVED)


def approvable_by(person: User, policies: list[Policy]) -> Q:
    if not roles.may_decide(person):
        return _NONE
    barred = Q(agent__owner=person) & _any_of(each for each in policies if each.owner_barred)
    return _remit(person, policies) & ~barred


def _remit(person: User, policies: list[Policy]) -> Q:
    return _any_of(each for each in policies if counts_for(each, person)) | ~_any_of(policies)


def can_call(tool: str) -> Q:
    return Q(tool_names__contains=f" {tool} ")


def _any_of(policies: Iterable[Policy]) -> Q:
    return reduce(or_, map(applying, policies), _NONE)


def applying(policy: Policy) -> Q:
    """`governing`, for the database."""
    agents = Q(agent__name__in=policy.agents) if policy.agents else _EVERY
    return agents & reduce(or_, map(can_call, _tools(policy)), Q())


def _tools(policy: Policy) -> list[str]:
    # A tool that is gone may be back under another name, so the policy then covers them all.
    return policy.tools if catalogue().tools.keys() >= set(policy.tools) else []
