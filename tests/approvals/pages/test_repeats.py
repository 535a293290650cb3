"""A double click or a reload acts once, and a form that outlasts its session loses nothing."""

import html
import re
from copy import deepcopy

import pytest
from django.contrib.auth.models import User
from django.core.cache import cache
from django.db import connection
from django.test import Client

from approvals.base.sql import rows
from approvals.models import AuditEvent, Budget, Pause, Token
from approvals.services.agents import tokens
from approvals.services.people import links
from approvals.workers import sweeper
from tests.harness import totp

SECRET = re.compile(r"clz_[0-9a-f]{64}|/accounts/welcome/[\w-]+/|(?<=<li><code>)\d{8}")


@pytest.fixture(autouse=True)
def _nothing_kept_yet(data):
    cache.clear()


@pytest.fixture
def desk(acting_as, admin):
    return acting_as(admin, enforce_csrf_checks=True)


def form_on(browser, page, action=None, **fields):
    """Returns what sends that form, always with the cookies that the browser had at first."""
    token = re.search('name="csrfmiddlewaretoken" value="(.*?)"', browser.get(page).text)[1]
    cookies = deepcopy(browser.cookies)

    def send(**more):
        clicking = Client(enforce_csrf_checks=True)
        clicking.cookies = deepcopy(cookies)
        return clicking.post(action or page, {"csrfmiddlewaretoken": token, **fields, **more})

    return send


def twice(send):
    first, events = send(), AuditEvent.objects.count()
    second = send()
    assert AuditEvent.objects.count() == events
    assert (second.status_code, second.text) == (first.status_code, first.text)
    assert {n: c.value for n, c in second.cookies.items()} == {
        n: c.value for n, c in first.cookies.items()
    }
    return second


@pytest.mark.parametrize("action", ["issue", "rotate", "invite", "link"])
def test_a_secret_is_made_once_and_shown_again(desk, agent, reviewer, action):
    old, _ = tokens.issue(agent, by=None)
    address, fields = {
        "issue": (f"/agents/{agent.pk}/tokens/", {"days": 30}),
        "rotate": (f"/tokens/{old.pk}/", {"to": "rotated"}),
        "invite": ("/people/new/", {"username": "zoe"}),
        "link": (f"/people/{reviewer.pk}/link/", {}),
    }[action]
    page = twice(form_on(desk, "/agents/", address, **fields))
    [secret] = SECRET.findall(page.text)
    assert tokens.authenticate(secret) if "clz_" in secret else links.holder(secret.split("/")[3])
    assert "no-store" in page["Cache-Control"] and "Content-Security-Policy" in page
    with connection.cursor() as cursor:
        cursor.execute("SELECT cache_key FROM sign_in_attempts")
        [(key,)] = cursor.fetchall()
    assert secret.encode() not in cache.get(key.removeprefix(":1:"))


def test_setting_a_password_and_signing_in(client, reviewer):
    link = links.issue(reviewer, None).url.partition("/accounts")[2]
    chosen = {"new_password1": "quite unusual 7", "new_password2": "quite unusual 7"}
    assert twice(form_on(client, f"/accounts{link}", **chosen)).status_code == 302
    signing_in = form_on(client, "/accounts/login/", username="rita", password="quite unusual 7")
    client.cookies = twice(signing_in).cookies
    assert client.cookies["sessionid"]["httponly"] and client.get("/").status_code == 200


def test_turning_on_totp(client, reviewer):
    client.post("/accounts/login/", {"username": "rita", "password": "secret"})
    client.post("/accounts/confirm/", {"password": "secret"})
    send = form_on(client, "/accounts/totp/on/")
    code = totp.code(client.session["mfa.totp.secret"])
    page = twice(lambda: send(code=code))
    assert len(SECRET.findall(page.text)) == 10


def test_saving_and_deciding(desk, proved):
    typed = {"name": "b", "tools": "bank.pay", "measure": "calls", "cap": 1, "window": 1, "unit": 1}
    saved = twice(form_on(desk, "/budgets/new/", **typed))
    assert saved["Location"] == Budget.objects.get().get_absolute_url()
    request = proved()
    deciding = form_on(desk, request.get_absolute_url(), decision="approve", digest=request.digest)
    assert (twice(deciding).status_code, request.decisions.count()) == (302, 1)


def test_clicks_at_the_same_moment(race, desk, agent):
    send = form_on(desk, "/agents/", f"/agents/{agent.pk}/tokens/", days=30)
    shown = {SECRET.search(each.text)[0] for each in race(4, lambda _: send())}
    assert (len(shown), Token.objects.count()) == (1, 1)


def test_a_kept_answer_is_deleted_after_its_hour(desk, agent, later):
    def kept():
        sweeper.sweep()
        return rows.fetch("SELECT count(*) FROM sign_in_attempts")[0][0]

    cache.set("for-good", True, None)
    form_on(desk, "/agents/", f"/agents/{agent.pk}/tokens/", days=30)()
    assert kept() == 2
    later(minutes=61)
    assert kept() == 1


def test_another_form_is_another_action(desk, agent):
    for _ in range(2):
        form_on(desk, "/agents/", f"/agents/{agent.pk}/tokens/", days=30)()
    assert Token.objects.count() == 2


def test_a_brake_that_is_pulled_again_later_acts_again(desk, monkeypatch):
    monkeypatch.setattr("approvals.web.repeats.DOUBLE_CLICK_SECONDS", -1)
    send = form_on(desk, "/agents/", "/pause/", to="paused")
    send(), Pause.objects.all().delete(), send()
    assert Pause.objects.exists()


def test_a_refused_form_is_tried_again(desk, reviewer):
    send = form_on(desk, "/people/new/", username="rita")
    assert send().status_code == 400
    User.objects.filter(pk=reviewer.pk).update(username="someone")
    assert send().status_code == 200


def test_another_browser_is_not_shown_the_answer(desk, agent):
    token = re.search('name="csrfmiddlewaretoken" value="(.*?)"', desk.get("/agents/").text)[1]
    sent = f"/agents/{agent.pk}/tokens/", {"csrfmiddlewaretoken": token, "days": 30}
    assert SECRET.search(desk.post(*sent).text)
    del desk.cookies["sessionid"]
    assert desk.post(*sent)["Location"].startswith("/accounts/login/")


@pytest.mark.parametrize(
    ("page", "action"),
    [
        ("/agents/?page=1", "/pause/"),
        ("/agents/{agent}/", "/agents/{agent}/status/"),
        ("/agents/{agent}/", "/tokens/1/"),
        ("/requests/{id}/", "/requests/{id}/preview/"),
        ("/admin/approvals/request/{quoted}/change/", "/admin/approvals/request/{id}/decide/"),
    ],
)
def test_signing_in_again_leads_back_to_the_page(client, admin, proved, page, action):
    request = proved()
    names = {"agent": request.agent_id, "id": request.id, "quoted": request.id.replace("_", "_5F")}
    page, action = page.format(**names), action.format(**names)
    referrer = {"Referer": f"http://testserver{page}"}
    sign_in = client.post(action, {"comment": "Zoë <b>"}, headers=referrer)["Location"]
    back = client.post(sign_in, {"username": "adam", "password": "secret"}, follow=True)
    assert (back.redirect_chain, back.status_code) == ([(page, 302)], 200)
    assert "Zoë <b></textarea>" in html.unescape(back.text)


def test_signing_out_twice_and_opening_an_action(client, acting_as, admin):
    assert client.post("/accounts/logout/")["Location"] == "/accounts/login/"
    opened = acting_as(admin).get("/pause/", headers={"Accept": "text/html"})
    assert (opened["Location"], Pause.objects.exists()) == ("/", False)
