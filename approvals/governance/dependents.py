"""The rules, budgets and policies that name a list, a route or a group, and so need it."""

from django.contrib.auth.models import Group

from approvals.base.errors import Conflict
from approvals.base.route_layers import PREFIX, tool_of
from approvals.models import Budget, NamedList, Policy, Route, Rule, Versioned
from clauz3._contracts.json_form import lists_in
from records import readable


def of(thing: Versioned | Group) -> list[Versioned]:
    """Also those that are switched off, since they can be switched on."""
    match thing:
        case Group():
            return list(Policy.objects.filter(group=thing.name))
        case NamedList():
            rules = Rule.objects.all()
            return [e for e in rules if any(thing.name in lists_in(c) for c in e.clauses)]
        case Route():
            limits: list[Rule | Budget | Policy]
            limits = [*Rule.objects.all(), *Budget.objects.all(), *Policy.objects.all()]
            return [each for each in limits if _names_route(each, thing.name)]
    return []


def require_none(thing: Versioned | Group) -> None:
    """Call this with governance locked, before deleting it."""
    if names := ", ".join(f'the {each.KIND} "{each.name}"' for each in of(thing)):
        raise Conflict("in-use", f'"{thing.name}" cannot be deleted while it is used by {names}.')


def _names_route(thing: Rule | Budget | Policy, route: str) -> bool:
    """A clause may use one of the route's contracts, or give its tool to a general one."""
    clauses = thing.clauses if isinstance(thing, Rule) else []
    has_contract = any(each["contract"].startswith(f"{PREFIX}{route}.") for each in clauses)
    return has_contract or tool_of(route) in [*thing.tools, *readable.texts_in(clauses)]
