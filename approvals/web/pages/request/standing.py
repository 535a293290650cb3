"""What a standing approval's page adds: all its runs together, its inputs, and its use so far."""

import ast
from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import User

from approvals.governance.policies.visibility import visible_requests
from approvals.lifecycle import standing
from approvals.models import Request, State
from approvals.web.pages.calls.naming import naming
from approvals.web.pages.request import flows
from approvals.web.pages.request.plan import Plan, Use
from clauz3._programs import ENTRY, outline

_LATEST = 10


@dataclass(frozen=True)
class Input:
    name: str
    annotation: str  # as the program writes it
    goes_into: list[str]  # what may be made from its value
    decides: list[str]  # what may only depend on it, as through a test


@dataclass(frozen=True)
class Reach:
    runs: int
    changes: list[Use]  # of all the runs together
    inputs: list[Input]


@dataclass(frozen=True)
class Usage:
    today: int | None  # None once it has ended
    total: int
    latest: list[Request]  # of those that the viewer may see

    @property
    def stamp(self) -> object:
        """Changes whenever the page would."""
        return self.today, self.total, [(each.id, each.version) for each in self.latest]


def context(request: Request, plan: Plan, viewer: User) -> dict[str, Any]:
    """`grant` is the one that approved this request. The others are for a grant's own page."""
    grant = request.grant_id and visible_requests(viewer).filter(pk=request.grant_id).first()
    return {
        "grant": grant,
        "reach": _reach(request, plan) if request.standing else None,
        "usage": usage_of(request, viewer, _LATEST) if request.granted_at else None,
    }


def usage_of(grant: Request, viewer: User, most: int) -> Usage:
    today = standing.used_today(grant) if grant.state == State.STANDING else None
    visible = visible_requests(viewer).select_related(None).filter(grant=grant)
    latest = visible.only("state", "reason", "version", "created_at")[:most]
    return Usage(today, grant.uses.count(), list(latest))


def _reach(grant: Request, plan: Plan) -> Reach:
    assert grant.standing
    runs = grant.standing["days"] * grant.standing["runs_per_day"]
    return Reach(runs, [_repeated(each, runs) for each in plan.changes], _inputs(grant))


def _repeated(use: Use, runs: int) -> Use:
    def times(most: int | None) -> int | None:
        return None if most is None else max(most, 0) * runs

    totals = {name: times(most) for name, most in use.worst["totals"].items()}
    return Use(use.naming, use.worst | {"calls": times(use.worst["calls"]), "totals": totals}, None)


def _inputs(grant: Request) -> list[Input]:
    if not grant.proved or grant.erased_at:
        return []
    found = {
        each.arg: Input(each.arg, ast.unparse(each.annotation) if each.annotation else "", [], [])
        for each in _parameters(grant.program)
    }
    for flow in grant.proof["input_flows"]:
        where = flows.place(naming(flow["tool"]), flow["argument"])
        for source in flow["sources"]:
            name = source["rows"]  # for an input, `rows` is its name
            own = found.setdefault(name, Input(name, "", [], []))  # `outline` cuts a long one
            (own.goes_into if source["made_from"] else own.decides).append(where)
    return list(found.values())


def _parameters(program: str) -> list[ast.arg]:
    functions = (each for each in outline(program).body if isinstance(each, ast.FunctionDef))
    given = next(each.args for each in functions if each.name == ENTRY)
    return [*given.args, *given.kwonlyargs]
