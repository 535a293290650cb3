"""From a budget's definition, as JSON, to a stored budget. Every way of making one comes here."""

from collections.abc import Mapping
from typing import Any

from django.contrib.auth.models import User
from rest_framework import serializers

from approvals.base.errors import Invalid
from approvals.base.layers import catalogue
from approvals.base.validation import Text
from approvals.governance import versions
from approvals.governance.definitions import Definition, Names
from approvals.models import Budget
from approvals.models.budgets import BOUNDLESS
from clauz3._types import selectors

MOST_DAYS = 3660


class _Budget(Definition):
    tools = Names()
    sum = Text(max_length=100, allow_blank=True, default="")
    cap = serializers.IntegerField(
        min_value=0,
        max_value=BOUNDLESS - 1,
        error_messages={"max_value": f"A cap must be below {BOUNDLESS:,}."},
    )
    window_seconds = serializers.IntegerField(
        min_value=1,
        max_value=MOST_DAYS * 86400,
        error_messages={"max_value": f"A window can be at most {MOST_DAYS:,} days."},
    )
    agents = Names.of_agents()
    shared = serializers.BooleanField(default=False)


def check(definition: Mapping[str, Any]) -> Budget:
    """The budget, not saved. Raises `Invalid`, which names each wrong field."""
    budget = Budget(**_Budget.checked(definition))
    if found := problems(budget):
        raise Invalid(found)
    return budget


def save(definition: Mapping[str, Any], by: User, *, replacing: int | None = None) -> Budget:
    return versions.save(check(definition), by, replacing=replacing)


def problems(budget: Budget) -> dict[str, str]:
    """By field, against today's layers. A saved budget has one only if a layer has changed."""
    tools = catalogue().tools
    if not budget.tools:
        return {"tools": "Name the tools that this budget covers."}
    if unknown := [each for each in budget.tools if each not in tools]:
        return {"tools": f"No loaded layer has the tool {unknown[0]!a}."}
    for tool in budget.tools if budget.sum else ():
        try:
            tools[tool].check_selector(selectors.parse(budget.sum), "number")
        except TypeError as error:
            return {"sum": f"This cannot be added up: {error}."}
    return {}
