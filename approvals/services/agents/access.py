"""Who may see and manage an agent. Only admins can widen what it may do."""

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet

from approvals.base import roles
from approvals.models import Agent


def visible_agents(person: User) -> QuerySet[Agent]:
    agents = Agent.objects.select_related("owner")
    return agents if roles.may_audit(person) else agents.filter(owner=person)


def looks_after(person: User, agent: Agent) -> bool:
    """Whether they may rotate and revoke its tokens, and suspend it."""
    return roles.is_admin(person) or person.pk == agent.owner_id


def require_keeper(person: User, agent: Agent) -> None:
    if not looks_after(person, agent):
        raise PermissionDenied("Only admins and the agent's owner can do this.")
