"""Which policies apply to a request, and whose approval counts for each.

The current policies apply, not those that were in force when the request was made.
"""

from collections.abc import Iterable

from django.contrib.auth.models import User

from approvals.base import governed, roles
from approvals.base.layers import catalogue
from approvals.models import Policy, Request


def in_force() -> list[Policy]:
    return [each for each in _enabled() if each.status == "on"]


@governed.kept
def _enabled() -> list[Policy]:
    return list(Policy.objects.filter(enabled=True))


def governing(request: Request, policies: Iterable[Policy] | None = None) -> list[Policy]:
    """The policies that apply. If none does, a default that lets any one reviewer decide."""
    found = [
        each
        for each in (in_force() if policies is None else policies)
        if (not each.agents or request.agent.name in each.agents)
        and (not tools_of(each) or not set(each.tools).isdisjoint(request.tools))
    ]
    return found or [Policy()]


def counts_for(policy: Policy, person: User) -> bool:
    in_group = not policy.group or policy.group in roles.groups_of(person)
    return in_group and roles.may_decide(person)


def tools_of(policy: Policy) -> list[str]:
    # A missing tool may have been renamed. To be safe, return [], which covers every tool.
    return policy.tools if catalogue().tools.keys() >= set(policy.tools) else []
