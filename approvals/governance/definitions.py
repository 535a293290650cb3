"""What the JSON definitions of rules, lists and budgets have in common."""

from collections.abc import Mapping
from typing import Any, Self

from rest_framework import serializers

from approvals.base.errors import Invalid
from approvals.base.validation import Body, Text, by_field
from approvals.models import Agent


class Definition(Body):
    name = Text(max_length=100)
    enabled = serializers.BooleanField(default=True)
    expires_at = serializers.DateTimeField(allow_null=True, default=None)

    @classmethod
    def checked(cls, definition: Mapping[str, Any]) -> dict[str, Any]:
        """Validate a definition, and return the model's fields. Raises `Invalid`."""
        try:
            return cls.read(definition)
        except serializers.ValidationError as error:
            raise Invalid(dict(by_field(error.detail))) from None

    def validate_name(self, name: str) -> str:
        if not name.isprintable() or '"' in name:
            raise serializers.ValidationError("Use one line of visible text, without quotes.")
        return name


class Names(serializers.ListField):
    """A set of names, kept sorted so that equal definitions look equal."""

    def __init__(self, **options: Any) -> None:
        super().__init__(child=Text(max_length=300), default=list, max_length=10_000, **options)

    def to_internal_value(self, data: Any) -> list[str]:
        return sorted(set(super().to_internal_value(data)))

    @classmethod
    def of_agents(cls) -> Self:
        return cls(validators=[_agents_exist])


def _agents_exist(names: list[str]) -> None:
    known = Agent.objects.filter(name__in=names).values_list("name", flat=True)
    if unknown := set(names).difference(known):
        raise serializers.ValidationError(f"There is no agent called {min(unknown)!a}.")
