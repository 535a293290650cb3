from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.contrib.admin import site
from django.contrib.admin.utils import quote
from django.contrib.auth import BACKEND_SESSION_KEY
from django.contrib.auth.models import Group, User
from django.core.management import call_command
from django.db import connection
from django.urls import reverse

from approvals.governance.rules import analysis, trials
from approvals.lifecycle import brakes, previews, review
from approvals.models import Agent, AuditEvent, Heartbeat, PasswordLink, Request, Token, Versioned
from approvals.services import checks
from approvals.services.agents import tokens
from approvals.services.audit import verifying
from approvals.workers import tasks

MODELS = list(apps.get_app_config("approvals").get_models())
MODELS.remove(PasswordLink)  # only a hash: the audit log says who was given one


@pytest.fixture
def desk(acting_as, admin):
    return acting_as(admin)


@pytest.fixture
def one_of_everything(proved, reviewer, api, admin, rule, named_list, budget, policy, route, agent):
    route(), checks.start(agent, "", None)
    policy(approvals=1)
    named_list()
    budget(1)
    trials.start(rule(("email.at_most", 0)), 1, "", admin)
    analysis.current()
    request = proved()
    previews.start(request.id, reviewer)
    review.decide(request.id, reviewer, "request_info", digest=request.digest, comment="Why?")
    review.decide(request.id, reviewer, "approve", digest=request.digest)
    tasks.run(request.id)
    request.deliveries.create(was="proving", state="pending", version=2, channel="chat")
    brakes.pause(admin)
    verifying.start("", admin)
    Heartbeat.objects.create(part="runs", at=request.created_at)


def url(model, view, *args):
    return reverse(
        f"admin:approvals_{model._meta.model_name}_{view}",
        args=args if view == "decide" else [*map(quote, args)],
    )


@pytest.mark.parametrize("model", MODELS)
def test_every_model_can_be_read_and_none_deleted(one_of_everything, desk, model):
    pk = model.objects.first().pk
    assert site.is_registered(model)
    assert desk.get(url(model, "changelist"), {"q": "x"}).status_code == 200
    assert desk.get(url(model, "changelist")).status_code == 200
    assert desk.get(url(model, "change", pk), follow=True).status_code == 200
    assert desk.post(url(model, "delete", pk), {"post": "yes"}).status_code == 403
    if issubclass(model, Versioned | Agent | Token):
        return  # rules/test_editor.py has the first, and a test below has the others
    assert desk.post(url(model, "change", pk), {"state": "approved"}).status_code == 403
    assert desk.post(url(model, "add")).status_code == 403


@pytest.mark.parametrize(
    ("decision", "state"),
    [("approve", "approved"), ("reject", "rejected"), ("request_info", "needs_info")],
)
def test_the_three_decisions_are_made_as_on_the_page(proved, desk, decision, state):
    request = proved()
    page = desk.get(url(Request, "change", request.id)).text
    assert "Emails go only to" in page and f'value="{decision}"' in page
    form = {"decision": decision, "digest": request.digest, "comment": "Hm."}
    desk.post(url(Request, "decide", request.id), form)
    assert Request.objects.get().state == state
    assert AuditEvent.objects.get(kind=f"request.{state}").actor == "person:adam"


def test_a_refused_decision_is_reported_and_keeps_the_comment(ran, desk):
    request = ran()
    form = {"decision": "reject", "digest": request.digest, "comment": "My careful reasons"}
    page = desk.post(url(Request, "decide", request.id), form, follow=True).text
    assert "already settled" in page and "My careful reasons" in page


def test_people_agents_and_tokens_lead_to_their_own_pages(desk, owner, agent):
    token, _ = tokens.issue(agent, by=None)
    User.objects.filter(pk=owner.pk).update(is_active=False)
    before = AuditEvent.objects.count()
    form = {"name": "bot", "owner": owner.pk, "agent": agent.pk, "is_active": "on"}
    for listed, pk, add_page, own_page in [
        ("auth/user", owner.pk, "/people/new/", f"/people/{owner.pk}/"),
        ("auth/group", Group.objects.first().pk, "/people/", "/people/"),
        ("approvals/agent", agent.pk, "/agents/new/", f"/agents/{agent.pk}/"),
        ("approvals/token", token.pk, "/agents/", f"/agents/{agent.pk}/"),
    ]:
        for send in desk.get, desk.post:
            assert send(f"/admin/{listed}/add/", form)["Location"] == add_page
            assert send(f"/admin/{listed}/{pk}/change/", form)["Location"] == own_page
        assert desk.get(f"/admin/{listed}/0/change/").status_code == 404
        assert desk.get(f"/admin/{listed}/").context["action_form"] is None
    assert AuditEvent.objects.count() == before
    assert not User.objects.get(pk=owner.pk).is_active


def test_an_earlier_releases_session_stays_signed_in(desk):
    session = desk.session
    session[BACKEND_SESSION_KEY] = "approvals.people.backend.RoleBackend"
    session.save()
    migration = import_module("approvals.migrations.0004_sessions")
    migration.keep_people_signed_in(apps, SimpleNamespace(connection=connection))
    assert desk.get("/people/").status_code == 200


def test_the_admin_uses_the_same_sign_in(client, admin):
    login = client.get("/admin/", follow=True).redirect_chain[-1][0]
    assert login == "/accounts/login/?next=/admin/"
    page = client.post(login, {"username": "adam", "password": "secret"}, follow=True)
    assert "Audit events" in page.text and "Users" in page.text


def test_the_models_match_the_migrations():
    assert call_command("makemigrations", check=True, dry_run=True) is None  # else it exits


@pytest.mark.parametrize("rest", ["%00/change/", "%00/history/", "?state__exact=%00", "?q=%00"])
def test_a_nul_in_an_address_never_reaches_the_database(desk, rest):
    response = desk.get(url(Request, "changelist") + rest)
    assert response.status_code == 400 and "NUL" in response.text


def test_an_id_that_looks_like_the_admin_sites_escapes(acting_as, admin, agent):
    request = Request.objects.create(id="clr_26", agent=agent)
    page = acting_as(admin).post("/admin/approvals/request/clr_26/decide/", follow=True)
    assert page.context["original"] == request


@pytest.mark.parametrize("written", ["clr_22ab", "clr_5F22ab"])
def test_an_id_opens_quoted_or_not(acting_as, admin, submitted, written):
    Request.objects.filter(pk=submitted().pk).update(id="clr_22ab")
    assert acting_as(admin).get(f"/admin/approvals/request/{written}/change/").status_code == 200
