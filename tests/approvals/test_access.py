"""Every route is denied by default."""

import itertools
import re

import pytest
from django.contrib.admindocs.views import simplify_regex
from django.contrib.auth.models import Group, User
from django.urls import URLResolver, get_resolver
from rest_framework.test import APIRequestFactory, force_authenticate
from rest_framework.views import APIView

from approvals.governance.rules import trials
from approvals.lifecycle import previews
from approvals.services import checks
from approvals.services.agents import tokens
from tests.harness.sources import PAYS_THE_CARD

PUBLIC = {
    "/accounts/login/",
    "/accounts/logout/",
    "/admin/login/",
    "/api/v1/keys",
    "/banner/",  # which is empty for them: see pages/test_todays_standing.py
    "/api/v1/schema",
    "/health",
    "/healthz",
    "/readyz",
}
PUBLIC |= {f"/accounts/{rest}/" for rest in ("login/code", "welcome/<slug:secret>")}
METHODS = ("GET", "POST", "PUT", "DELETE")
INSIDERS = {"reviewer", "admin", "auditor"}
PEOPLE = {*INSIDERS, "outsider"}  # a reviewer, but not in the group that decides this request

# Whoever is not named gets 401, 403, 404 or the sign-in page. The admin site is for admins.
ALLOWED = {
    "GET /": PEOPLE,
    "GET /next/": PEOPLE,
    "GET /standing/": PEOPLE,
    "GET /tools/": PEOPLE,
    "GET /audit/": {"auditor", "admin"},
    "POST /audit/": {"auditor", "admin"},
    "GET /audit/csv/": {"auditor", "admin"},
    "GET /metrics": {"auditor", "admin"},
    "GET /requests/<slug:id>/": INSIDERS,
    "POST /requests/<slug:id>/": INSIDERS,  # the form refuses an auditor: see pages/test_request.py
    "POST /requests/<slug:id>/stop/": INSIDERS,  # likewise
    "POST /requests/<slug:id>/finding/": INSIDERS,  # likewise
    "POST /requests/<slug:id>/preview/": INSIDERS,  # likewise
    "GET /api/v1/requests/<slug:id>/preview": INSIDERS,
    "POST /api/v1/requests/<slug:id>/preview": {"reviewer", "admin"},
    "GET /api/v1/requests": {*PEOPLE, "agent", "rival"},
    "POST /api/v1/requests": {"agent", "rival"},
    "GET /api/v1/requests/<slug:id>": {*INSIDERS, "agent"},
    "GET /api/v1/requests/<slug:id>/wait": {*INSIDERS, "agent"},
    "GET /api/v1/requests/<slug:id>/calls": {*INSIDERS, "agent"},  # one call: api/test_big_runs.py
    "POST /api/v1/requests/<slug:id>/decision": {"reviewer", "admin"},
    "POST /api/v1/requests/<slug:id>/finding": {"reviewer", "admin"},
    "POST /api/v1/requests/<slug:id>/messages": {"agent"},
    "POST /api/v1/requests/<slug:id>/cancel": {"agent"},
    "GET /api/v1/tools": {*PEOPLE, "agent", "rival"},
    "GET /api/v1/tools/search": {*PEOPLE, "agent", "rival"},
    "GET /api/v1/audit": {"auditor", "admin"},
    "GET /api/v1/docs": PEOPLE,
    "POST /api/v1/calls": {"agent", "rival"},
    "POST /mcp": {"agent", "rival"},
    "GET /oauth/authorize": PEOPLE,  # for their own agents alone: see agents/test_oauth.py
    "POST /oauth/authorize": PEOPLE,
    "POST /api/v1/checks": {"agent", "rival"},
    "GET /api/v1/checks/<int:pk>": {"agent"},
    "GET /api/v1/routes": {"admin"},
    "POST /api/v1/routes": {"admin"},
    "GET /api/v1/gateway/records": {"auditor", "admin"},
    "GET /api/v1/rules": {"admin"},
    "POST /api/v1/rules": {"admin"},
    "GET /rules/export/": {"auditor", "admin"},
    "GET /lists/<int:pk>/versions/<int:version>/": {"auditor", "admin"},
    "GET /rules/import/": {"admin"},
    "POST /rules/import/": {"admin"},
    "GET /rules/trials/<int:pk>/": {"admin"},
    # An owner with a role may do more: see agents/test_pages.py.
    "GET /agents/": PEOPLE,
    "GET /agents/new/": {"admin"},
    "POST /agents/new/": {"admin"},
    "GET /agents/<int:pk>/": {"auditor", "admin"},
    "POST /agents/<int:pk>/": {"admin"},
    "POST /agents/<int:pk>/status/": {"admin"},
    "POST /agents/<int:pk>/tokens/": {"admin"},
    "POST /tokens/<int:pk>/": {"admin"},
    "POST /pause/": {"admin"},
    # /examples/ is for nobody, outside a demo: see agents/test_examples.py.
}
EVERYONE = {None, *PEOPLE, "owner", "agent", "rival"}
for document in "oauth-protected-resource/mcp", "oauth-authorization-server":
    ALLOWED[f"GET /.well-known/{document}"] = EVERYONE
ALLOWED |= {f"POST /oauth/{each}": EVERYONE for each in ("register", "token", "revoke")}
# The TOTP pages ask for the password again, and single sign-on is off: see people/.
for route in "GET /accounts/", "GET /accounts/password/", "GET /accounts/confirm/":
    ALLOWED[route] = {*PEOPLE, "owner"}
for method in "POST", "PUT":  # Django's form views take both
    ALLOWED |= {f"{method} /accounts/{at}/": {*PEOPLE, "owner"} for at in ("password", "confirm")}
for rest in "", "<int:pk>/":
    ALLOWED |= {f"GET /people/{rest}": {"auditor", "admin"}, f"POST /people/{rest}": {"admin"}}
for action in "link", "deactivate", "reactivate", "reset-totp", "unlink":
    ALLOWED[f"POST /people/<int:pk>/{action}/"] = {"admin"}
for route in "GET /people/new/", "POST /people/new/", "POST /people/groups/<int:pk>/delete/":
    ALLOWED[route] = {"admin"}
for rest in "", "/<slug:name>", "/<slug:name>/", "/<slug:name>/<path:rest>":
    for method, route in itertools.product(METHODS, (f"/gateway{rest}", "/demo/protected")):
        ALLOWED[f"{method} {route}"] = {"agent", "rival"}  # who are then told what is missing
for folder in "routes", "rules", "lists", "budgets", "policies":
    ALLOWED |= {f"GET /{folder}/{rest}": {"auditor", "admin"} for rest in ("", "new/", "<int:pk>/")}
    ALLOWED |= {
        f"POST /{folder}/{rest}": {"admin"} for rest in ("new/", "<int:pk>/", "<int:pk>/status/")
    }


@pytest.fixture
def outsider(person):
    return person("olga", "reviewer")


@pytest.fixture
def keys(rule, named_list, budget, policy, route, agent, admin, reviewer):
    """What to put in a route for <int:pk>, by how the route begins."""
    Group.objects.create(name="post").user_set.add(reviewer)
    made = rule(("email.at_most", 0))
    return {
        "/rules/trials/": trials.start(made, 1, "", admin).pk,
        "/rules/": made.pk,
        "/routes/": route().pk,
        "/api/v1/checks/": checks.start(agent, "", None).pk,
        "/lists/": named_list().pk,
        "/budgets/": budget(1).pk,
        "/policies/": policy(group="post").pk,
        "/agents/": agent.pk,
        "/people/groups/": Group.objects.create(name="spare").pk,
        "/people/": User.objects.create_user("spare").pk,
        "/tokens/": tokens.issue(agent, by=None)[0].pk,
    }


def routes(patterns=None, prefix=""):
    for each in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, prefix + str(each.pattern))
        else:
            yield simplify_regex(prefix + str(each.pattern))


def admitted(response):
    if response.status_code == 302:
        return "?next=" not in response["Location"] and response["Location"] != "/admin/"
    return response.status_code not in (401, 403, 404, 405)


@pytest.mark.parametrize("who", [None, "agent", "rival", "owner", *sorted(PEOPLE)])
def test_who_may_use_each_route(request, proved, acting_as, keys, admin, who, settings):
    settings.OAUTH = True
    request_id, got = proved().id, set()
    previews.start(request_id, admin)
    caller = request.getfixturevalue(who) if who else None
    client = acting_as(caller)
    for route in routes():
        if route in PUBLIC or (who == "admin" and route.startswith("/admin/")):
            continue
        key = next((pk for start, pk in keys.items() if route.startswith(start)), request_id)
        for method in METHODS:
            address = re.sub("<.*?>", str(key), route.replace("<int:version>", "1"))
            response = client.generic(method, address)
            if admitted(response):
                got.add(f"{method} {route}")
            if route.endswith("/logout/"):
                client = acting_as(caller)
    assert got == {route for route, allowed in ALLOWED.items() if who in allowed}


def test_a_view_that_names_no_permission_admits_nobody(admin):
    class Forgetful(APIView):
        def get(self, request):
            raise AssertionError("reached")

    request = APIRequestFactory().get("/")
    force_authenticate(request, admin)
    assert Forgetful.as_view()(request).status_code == 403


def test_an_unproved_program_never_reaches_a_reviewer(proved, acting_as, reviewer, admin):
    request = proved(PAYS_THE_CARD)
    desk = acting_as(reviewer)
    assert request.id not in desk.get("/").text
    assert desk.fetch("requests").json()["results"] == []
    assert desk.get(request.get_absolute_url()).status_code == 404
    ruling = {"decision": "approve", "digest": request.digest}
    assert acting_as(admin).send(f"requests/{request.id}/decision", ruling).status_code == 409
