import secrets
from collections.abc import Mapping

from django.contrib.auth.models import Group, User
from django.db import transaction

from approvals.base.errors import Conflict
from approvals.base.roles import Role
from approvals.models import Agent
from approvals.services.agents import tokens
from approvals.services.people import changes, events

AGENT = "demo-agent"
_MARK = "(demo)"  # the last name of demo accounts, which tells them from real people's


@transaction.atomic
def ensure_people(known: Mapping[str, str]) -> dict[str, str]:
    """Names and passwords, keyed as in people.env. Passwords in `known` are kept if they work."""
    people: dict[str, str] = {}
    for role in Role.REVIEWER, Role.ADMIN:
        user, new = User.objects.get_or_create(username=role.value, defaults={"last_name": _MARK})
        if user.last_name != _MARK:
            raise Conflict("name-taken", f"There is a real user named {role}; leave out --demo.")
        user.groups.add(Group.objects.get(name=role))
        if new:
            events.record("invited", None, user, **changes.details(user))
        password = known.get(f"{role.name}_PASSWORD")
        if not password or not user.check_password(password):
            password = secrets.token_hex(10)
            user.set_password(password)
            user.save()
        people |= {role.name: user.username, f"{role.name}_PASSWORD": password}
    return people


@transaction.atomic
def ensure_agent(known_token: str) -> str:
    """Return a working token for the demo's agent: `known_token`, or else a new one."""
    agent = Agent.objects.filter(name=AGENT).first()
    if agent is None:
        agent = Agent(name=AGENT, owner=User.objects.get(username=Role.ADMIN))
        tokens.save_agent(agent, by=None)
    try:
        if tokens.authenticate(known_token) == agent:
            return known_token
    except tokens.BadToken:
        pass
    return tokens.issue(agent, by=None)[1]
