"""Validates a rule's JSON definition and saves it. Every new or edited rule goes through here."""

from collections.abc import Mapping
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from rest_framework import serializers

from approvals.base.errors import Invalid
from approvals.base.layers import catalogue
from approvals.base.sql import locks
from approvals.base.validation import Body, Text
from approvals.governance import versions
from approvals.governance.definitions import Definition, Names
from approvals.governance.rules import resolving
from approvals.models import Action, Rule
from clauz3._types import wire

MOST_CLAUSES = 50
MOST_BYTES = 256 * 1024


class Clause(Body):
    contract = Text(max_length=300)
    args = serializers.JSONField(default=dict)

    def validate(self, clause: dict[str, Any]) -> dict[str, Any]:
        """Arguments may come in order or by name, and are kept by name."""
        args, contract = clause["args"], catalogue().contracts.get(clause["contract"])
        if isinstance(args, list):
            try:
                args = contract.signature.bind_partial(*args).arguments if contract else {}
            except TypeError as error:
                raise serializers.ValidationError({"args": f"Wrong arguments: {error}."}) from None
        if not isinstance(args, dict):
            raise serializers.ValidationError({"args": "Give a list, or an object by name."})
        return {"contract": clause["contract"], "args": wire.loads(wire.dumps(args))}


class RuleDefinition(Definition):
    action = serializers.ChoiceField(Action.choices)
    agents = Names.of_agents()
    tools = Names()
    clauses = serializers.ListField(child=Clause(), max_length=MOST_CLAUSES, default=list)
    irreversible_ok = serializers.BooleanField(default=False)
    partway_ok = serializers.BooleanField(default=False)
    reason = Text(max_length=1000, allow_blank=True, default="")
    draft = serializers.BooleanField(default=False)

    def validate_clauses(self, clauses: list[dict[str, Any]]) -> list[dict[str, Any]]:
        if len(wire.dumps(clauses)) > MOST_BYTES:
            raise serializers.ValidationError("These are too long. Put long lists in named lists.")
        return clauses


def check(definition: Mapping[str, Any]) -> Rule:
    """Validate a rule, and return it unsaved. Raises `Invalid`, naming each wrong field."""
    rule = Rule(**RuleDefinition.checked(definition))
    if problems := resolving.read([rule])[0].problems:
        raise Invalid(problems)
    return rule


@transaction.atomic
def save(definition: Mapping[str, Any], by: User, *, replacing: int | None = None) -> Rule:
    locks.change_governance()  # so that no list is deleted between the check and the commit
    return versions.save(check(definition), by, replacing=replacing)
