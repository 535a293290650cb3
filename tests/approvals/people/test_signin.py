import re
import time

import pytest
from allauth.mfa.models import Authenticator
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.db import connection
from django.test.utils import CaptureQueriesContext

from approvals.base.audit import log
from approvals.models import AuditEvent
from approvals.services.people import changes, links
from tests.harness import totp

CODE = "/accounts/login/code/"
NEW = "a long walk home"


def test_sign_ins_and_failures_are_recorded(sign_in, inside, reviewer, logged):
    assert "do not match" in sign_in("rita", "wrong").text
    assert "do not match" in sign_in("my password, in the wrong box").text
    assert inside(sign_in("rita").client)
    where = {"address": "127.0.0.1"}
    assert logged("person.sign_in_failed") == [
        ("system", subject, {"step": "password", **where}) for subject in ("person:rita", "service")
    ]
    assert logged("person.signed_in") == [
        ("person:rita", "person:rita", {"steps": ["password"], **where})
    ]


def test_a_sign_in_that_cannot_be_recorded_does_not_happen(sign_in, reviewer, monkeypatch):
    monkeypatch.setattr(log, "record", lambda *_, **__: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        sign_in("rita")
    assert not Session.objects.exists()


def test_five_wrong_passwords_lock_a_name_out_for_a_while(
    sign_in, inside, reviewer, admin, logged, monkeypatch
):
    for n in range(5):  # neither another address nor another Host starts the count afresh
        sign_in("rita", "wrong", REMOTE_ADDR=f"192.0.2.{n}", HTTP_HOST=f"localhost:{8000 + n}")
    for _ in range(3):
        assert "Too many wrong attempts" in sign_in("rita").text
    assert [subject for _, subject, _ in logged("person.locked_out")] == ["person:rita"]
    assert inside(sign_in("adam").client)
    soon = time.time() + 15 * 60
    monkeypatch.setattr(time, "time", lambda: soon)
    assert inside(sign_in("rita").client)


def test_one_address_cannot_try_many_names(sign_in, inside, reviewer):
    for n in range(20):
        sign_in(f"guess{n}")
    assert "Too many wrong attempts" in sign_in("rita").text
    assert inside(sign_in("rita", REMOTE_ADDR="192.0.2.1").client)


@pytest.mark.parametrize(("proxies", "address"), [(0, "127.0.0.1"), (1, "192.0.2.2")])
def test_only_our_own_proxies_are_believed(sign_in, settings, logged, proxies, address):
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = proxies
    sign_in("nobody", headers={"X-Forwarded-For": "192.0.2.1, 192.0.2.2"})
    assert logged("person.sign_in_failed")[0][2]["address"] == address


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [("/rules/", "/rules/"), ("//example.com/", "/"), ("http://localhost:1/", "/")],
)
def test_signing_in_leads_only_to_our_pages(sign_in, reviewer, wanted, reached):
    assert sign_in("rita", query_params={"next": wanted})["Location"] == reached


@pytest.mark.parametrize(
    "rest", ["signup/", "3rdparty/signup/", "email/", "password/reset/", "sso/"]
)
def test_there_is_no_other_way_in(client, rest):
    assert client.get(f"/accounts/{rest}").status_code == 404


def test_a_password_change_ends_other_sessions(sign_in, inside, reviewer, logged):
    here, there = sign_in("rita").client, sign_in("rita").client
    form = {"oldpassword": "wrong", "password1": NEW, "password2": NEW}
    assert here.post("/accounts/password/", form).status_code == 200
    assert here.post("/accounts/password/", form | {"oldpassword": "secret"}).status_code == 302
    assert (inside(here), inside(there), inside(sign_in("rita", NEW).client)) == (True, False, True)
    assert logged("person.password_set") == [("person:rita", "person:rita", {"how": "change"})]


def test_totp_from_on_to_off(sign_in, inside, reviewer):
    me = sign_in("rita").client
    assert me.get("/accounts/totp/on/")["Location"].startswith("/accounts/confirm/")
    me.post("/accounts/confirm/", {"password": "secret"})
    key = re.search('id="key">(.*?)<', me.get("/accounts/totp/on/").text)[1]
    shown = me.post("/accounts/totp/on/", {"code": totp.code(key)}, follow=True).text
    codes = re.findall(r"<li><code>(.*?)<", shown)
    assert len(codes) == 10
    assert codes[0] not in me.get("/accounts/codes/").text

    def works(code):
        return inside(sign_in("rita").client.post(CODE, {"code": code}).client)

    assert [works(codes[0]), works(codes[0])] == [True, False]
    me.post("/accounts/codes/new/")
    assert not works(codes[1])
    me.post("/accounts/totp/off/")
    assert not Authenticator.objects.exists()
    kinds = set(AuditEvent.objects.values_list("kind", flat=True))
    assert kinds >= {"person.totp_on", "person.recovery_codes_renewed", "person.totp_off"}


def test_a_password_is_not_enough_and_a_code_works_once(sign_in, inside, key):
    first, second, code = sign_in("rita").client, sign_in("rita").client, totp.code(key)
    assert not inside(first)
    assert first.post(CODE)["Location"] == CODE
    assert inside(first.post(CODE, {"code": code}).client)
    assert not inside(second.post(CODE, {"code": code}).client)


def test_codes_cannot_be_guessed(sign_in, key, logged):
    for _ in range(5):
        sign_in("rita").client.post(CODE, {"code": "wrong"})
    assert "Too many" in sign_in("rita").client.post(CODE, {"code": totp.code(key)}).text
    assert len(logged("person.sign_in_failed")) == 5
    assert logged("person.locked_out")[0][2]["step"] == "totp"


def test_a_link_lifts_a_lock_out_but_not_the_second_step(sign_in, client, reviewer, key, inside):
    for _ in range(5):
        sign_in("rita", "forgotten")
    client.post(links.issue(reviewer, None).url, {"new_password1": NEW, "new_password2": NEW})
    assert not inside(client)
    assert sign_in("rita", NEW)["Location"] == CODE


def test_deactivation_stops_a_sign_in_halfway(sign_in, inside, reviewer, admin, key, logged):
    halfway = sign_in("rita").client
    changes.deactivate(reviewer, admin)
    halfway.post(CODE, {"code": totp.code(key)})
    changes.reactivate(User.objects.get(username="rita"), admin)
    assert not inside(halfway)
    assert logged("person.signed_in") == []


def test_a_name_is_taken_in_any_case_unless_two_differ_only_so(sign_in, inside, person, logged):
    person("Tom")
    assert inside(sign_in("tom").client)
    sign_in("TOM", "wrong")
    assert logged("person.sign_in_failed")[0][1] == "person:Tom"
    person("tom")
    assert [inside(sign_in(name).client) for name in ("TOM", "tom")] == [False, True]
    assert logged("person.signed_in")[-1][1] == "person:tom"


def test_the_code_prompt_can_be_left(sign_in, inside, key, admin):
    prompt = sign_in("rita", follow=True)
    assert 'action="/accounts/logout/"' in prompt.text
    prompt.client.post("/accounts/logout/")
    assert prompt.client.get("/accounts/login/code/").status_code == 302
    prompt.client.post("/accounts/login/", {"username": "adam", "password": "secret"})
    assert inside(prompt.client)


def test_a_look_alike_name_is_no_way_round_a_lock_out(sign_in, inside, reviewer):
    with CaptureQueriesContext(connection) as asked:
        assert not inside(sign_in("r\u0131ta").client)
    assert not any("UPPER" in each["sql"] for each in asked)  # whatever this database's locale
