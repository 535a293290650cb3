"""From a route's definition, as JSON, to a stored route."""

import keyword
import re
from collections.abc import Mapping
from typing import Any

from django.contrib.auth.models import User
from rest_framework import serializers

from approvals.base import layers
from approvals.base.validation import Text
from approvals.governance import versions
from approvals.governance.definitions import Definition, Names
from approvals.models import Reversibility, Route
from approvals.services.gateway.profile import NEVER_FORWARDED
from clauz3._declarations import signatures
from trusted.http import urls


class RouteDefinition(Definition):
    upstream = Text(max_length=500)
    scope = Text(max_length=100)
    reversibility = serializers.ChoiceField(Reversibility.choices)
    audit = serializers.BooleanField(default=False)
    headers = Names()
    signed = serializers.BooleanField(default=False)

    def validate_name(self, name: str) -> str:
        if not re.fullmatch("[a-z][a-z0-9_]*", name) or keyword.iskeyword(name):
            raise serializers.ValidationError(
                "Use small letters, digits and _, like close_account."
            )
        return name

    def validate_upstream(self, url: str) -> str:
        parts = re.fullmatch(r"https?://([^/]*)(/[\w./~%:@-]*)?", url, re.ASCII)
        if not parts or not urls.is_host(parts[1]) or urls.has_dot_segment(parts[2] or ""):
            raise serializers.ValidationError(
                "Give a URL like https://api.example.com/v1, with no password or query."
            )
        return url

    def validate_scope(self, scope: str) -> str:
        if not re.fullmatch("[!-~]+", scope):
            raise serializers.ValidationError("Use ASCII without spaces, like accounts.delete.")
        return scope

    def validate_headers(self, names: list[str]) -> list[str]:
        for name in (lowered := sorted({each.lower() for each in names})):
            if not re.fullmatch("[a-z0-9-]+", name) or NEVER_FORWARDED.fullmatch(name):
                raise serializers.ValidationError(f"A caller's {name!a} cannot be forwarded.")
        return lowered

    def validate(self, route: dict[str, Any]) -> dict[str, Any]:
        if route["signed"] and (ours := set(route["headers"]).intersection(signatures.HEADERS)):
            problem = f"A signed route sets {min(ours)!a} itself, so it cannot forward a caller's."
            raise serializers.ValidationError({"headers": problem})
        return route


def save(definition: Mapping[str, Any], by: User, *, replacing: int | None = None) -> Route:
    route = versions.save(Route(**RouteDefinition.checked(definition)), by, replacing=replacing)
    layers.refresh()
    return route
