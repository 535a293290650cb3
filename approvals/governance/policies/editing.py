"""Validates and saves review policies, and warns of those that can no longer be met."""

from collections.abc import Mapping
from typing import Any

from django.contrib.auth.models import Group, User
from rest_framework import serializers

from approvals.base import roles
from approvals.base.errors import Invalid
from approvals.base.layers import catalogue
from approvals.base.validation import Text
from approvals.governance import versions
from approvals.governance.definitions import Definition, Names
from approvals.governance.policies import matching
from approvals.models import Agent, Policy

MOST_APPROVALS = 10
_RANGE = f"A policy takes from 1 to {MOST_APPROVALS} approvals."


class _Policy(Definition):
    tools = Names()
    agents = Names.of_agents()
    group = Text(max_length=150, allow_blank=True, default="")
    approvals = serializers.IntegerField(
        min_value=1,
        max_value=MOST_APPROVALS,
        default=1,
        error_messages={"min_value": _RANGE, "max_value": _RANGE},
    )
    owner_barred = serializers.BooleanField(default=False)
    needs_preview = serializers.BooleanField(default=False)
    rules_may_approve = serializers.BooleanField(default=False)


def check(definition: Mapping[str, Any]) -> Policy:
    """Validate a policy, and return it unsaved. Raises `Invalid`, naming each wrong field."""
    policy = Policy(**_Policy.checked(definition))
    if found := _missing(policy):
        raise Invalid(found)
    return policy


def save(definition: Mapping[str, Any], by: User, *, replacing: int | None = None) -> Policy:
    return versions.save(check(definition), by, replacing=replacing)


def warnings(policy: Policy, deciders: list[User] | None = None) -> list[str]:
    """Its problems, given the current layers and people. Pass `deciders` to save queries."""
    missing, found = _missing(policy), []
    if "tools" in missing:
        found.append(f"{missing['tools']} Until that is mended, the policy covers every tool.")
    if "group" in missing:
        found.append(f"{missing['group']} Nobody can approve what this policy covers.")
    elif shortage := _shortage(policy, roles.deciders() if deciders is None else deciders):
        found.append(shortage)
    return found


def _missing(policy: Policy) -> dict[str, str]:
    found = {}
    if unknown := [each for each in policy.tools if each not in catalogue().tools]:
        found["tools"] = f"No loaded layer has the tool {unknown[0]!a}."
    if policy.group and not Group.objects.filter(name=policy.group).exists():
        found["group"] = f"There is no group called {policy.group!a}."
    return found


def _shortage(policy: Policy, deciders: list[User]) -> str | None:
    able = [each for each in deciders if matching.counts_for(policy, each)]
    if len(able) < policy.approvals:
        return f"Too few reviewers: it takes {policy.approvals}, and {_can(len(able))} approve."
    if policy.owner_barred and len(able) == policy.approvals:
        covered = Agent.objects.filter(name__in=policy.agents) if policy.agents else Agent.objects
        if stuck := ", ".join(covered.filter(owner__in=able).values_list("name", flat=True)):
            return (
                f"Too few reviewers for {stuck}: it takes {policy.approvals}, "
                f"and with the owner barred {_can(len(able) - 1)} approve."
            )
    return None


def _can(count: int) -> str:
    return f"only {count} can" if count else "nobody can"
