"""Template tags for the frame around every page: the menu and the pause banner."""

from typing import Any

from django import template
from django.http import HttpRequest
from django.urls import reverse

from approvals.base import roles
from approvals.models import Pause
from approvals.web.signed_out import unsent

register = template.Library()
register.simple_tag(unsent)

_MENU = (
    ("inbox", "Inbox", roles.roles_of),
    ("standing", "Standing", roles.roles_of),
    ("agents", "Agents", roles.roles_of),
    ("tools", "Tools", roles.roles_of),
    ("rules", "Rules", roles.may_audit),
    ("lists", "Lists", roles.may_audit),
    ("budgets", "Budgets", roles.may_audit),
    ("policies", "Policies", roles.may_audit),
    ("routes", "Routes", roles.may_audit),
    ("people", "People", roles.may_audit),
    ("audit", "Audit", roles.may_audit),
    ("admin:index", "Admin", roles.is_admin),
)


@register.simple_tag
def menu(request: HttpRequest) -> list[dict[str, Any]]:
    links = [(reverse(name), label) for name, label, may in _MENU if may(request.user)]
    section = request.path.split("/")[1]
    here = reverse("inbox") if section in ("", "requests", "examples") else f"/{section}/"
    return [{"url": url, "label": label, "current": url == here} for url, label in links]


@register.simple_tag
def pause() -> Pause | None:
    return Pause.objects.select_related("by").first()
