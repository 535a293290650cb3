import re

import pytest
from django.contrib.auth.models import Group, User
from django.core.management import CommandError, call_command

from approvals.base.errors import Conflict
from approvals.models import Policy
from approvals.services.people import changes, links
from approvals.web.pages.people.forms import fingerprint

NEW = {"new_password1": "a long walk home", "new_password2": "a long walk home"}
ANN = {"username": "ann", "name": "Ann", "email": "ann@example.com", "roles": ["reviewer"]}


def link_in(text):
    return re.search(r"/accounts/welcome/[\w-]+/", text)[0]


def edit(desk, person, **form):
    return desk.post(f"/people/{person.pk}/", {"seen": fingerprint(person), **form})


def test_an_invitation_works_once(desk, client, sign_in, inside, logged, mailoutbox):
    desk.post("/people/", {"name": "finance"})
    shown = desk.post("/people/new/", ANN | {"groups": ["finance"]})
    link = link_in(shown.text)
    assert "no-store" in shown["Cache-Control"]
    assert link not in desk.get(f"/people/{User.objects.get(username='ann').pk}/").text
    assert "too common" in client.post(link, dict.fromkeys(NEW, "password")).text
    assert [client.post(link, NEW).status_code for _ in "12"] == [302, 410]
    assert inside(sign_in("ann", NEW["new_password1"]).client)
    invited = {"name": "Ann", "email": "ann@example.com", "groups": ["finance", "reviewer"]}
    assert logged("person.invited") == [("person:adam", "person:ann", invited)]
    assert mailoutbox == []


def test_a_dead_mail_server_loses_no_link(desk, settings, free_port):
    settings.SENDS_MAIL, settings.EMAIL_HOST = True, "127.0.0.1"
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_PORT = free_port
    shown = desk.post("/people/new/", ANN).text
    assert "failed" in shown
    assert links.holder(link_in(shown).split("/")[-2]).username == "ann"


def test_the_mail_holds_the_link(desk, settings, mailoutbox):
    settings.SENDS_MAIL = True
    link = link_in(desk.post("/people/new/", ANN).text)
    assert [(each.to, link_in(each.body)) for each in mailoutbox] == [(["ann@example.com"], link)]


@pytest.mark.parametrize(
    "cause", ["expired", "replaced", "deactivated", "readdressed", "signed in"]
)
def test_a_link_stops_working(client, reviewer, admin, later, sign_in, cause):
    url = links.issue(reviewer, admin).url
    assert client.get(url).status_code == 200
    match cause:
        case "expired":
            later(days=3)
        case "replaced":
            links.issue(reviewer, admin)
        case "deactivated":
            changes.deactivate(reviewer, admin)
            changes.reactivate(reviewer, admin)
        case "readdressed":
            changes.update(reviewer, name="", email="new@example.com", groups=[], by=admin)
        case "signed in":
            sign_in("rita")
    assert client.post(url, NEW).status_code == 410


def test_of_two_uses_at_once_one_succeeds(race, reviewer):
    secret = links.issue(reviewer, None).url.split("/")[-2]
    assert sorted(race(2, lambda n: links.redeem(secret, f"password {n}"))) == [False, True]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"username": "ANN"}, "already called"),
        ({"username": "\u0430nn"}, "unaccented"),
        ({"username": "bea", "email": "ANN@example.com"}, "ann already has"),
    ],
)
def test_a_refused_invitation_says_why_and_keeps_the_form(desk, typed, cause):
    desk.post("/people/new/", ANN)
    refused = desk.post("/people/new/", ANN | {"name": "<Kept>"} | typed)
    assert (refused.status_code, User.objects.count()) == (400, 2)
    assert cause in refused.text
    assert "&lt;Kept&gt;" in refused.text


def test_roles_change_but_not_from_a_stale_page(desk, reviewer, logged):
    seen = fingerprint(reviewer)
    edit(desk, reviewer, roles=["auditor"], username="other")
    assert "meanwhile" in edit(desk, reviewer, roles=["reviewer"], seen=seen).text
    ((actor, subject, content),) = logged("person.changed")
    assert (actor, subject) == ("person:adam", "person:rita")
    assert (content["before"]["groups"], content["after"]["groups"]) == (["reviewer"], ["auditor"])
    assert User.objects.get(groups__name="auditor").username == "rita"


def test_deactivating_ends_sessions_for_good(desk, owner, agent, api, sign_in, inside):
    theirs = sign_in("otto").client
    desk.post(f"/people/{owner.pk}/deactivate/")
    assert not inside(sign_in("otto").client)
    desk.post(f"/people/{owner.pk}/reactivate/")
    assert (inside(theirs), inside(sign_in("otto").client), inside(desk)) == (False, True, True)
    assert api.fetch("requests").status_code in (401, 403)


def test_an_admin_resets_totp(desk, reviewer, key, sign_in, inside, logged):
    desk.post(f"/people/{reviewer.pk}/reset-totp/")
    assert inside(sign_in("rita").client)
    assert logged("person.totp_reset") == [("person:adam", "person:rita", {})]


def test_the_last_admin_stays_even_if_another_is_invited(desk, admin):
    desk.post("/people/new/", ANN | {"roles": ["admin"]})
    assert "last admin" in edit(desk, admin, roles=["reviewer"]).text
    assert "last admin" in desk.post(f"/people/{admin.pk}/deactivate/", follow=True).text
    assert admin in changes.admins()


def test_two_admins_cannot_remove_each_other(race, admin, reviewer):
    reviewer.groups.add(admin.groups.get())
    pair = [admin, reviewer]

    def remove(n):
        try:
            changes.deactivate(pair[n], pair[1 - n])
        except Conflict as refusal:
            return refusal.code

    assert set(race(2, remove)) == {None, "last-admin"}


def test_roles_and_named_groups_are_kept(desk, logged):
    for name in "finance", "spare":
        desk.post("/people/", {"name": name})
    assert "already a group" in desk.post("/people/", {"name": "Admin"}).text
    Policy.objects.create(name="money", group="finance")
    for group in Group.objects.all():
        desk.post(f"/admin/auth/group/{group.pk}/change/", {"name": f"renamed {group.pk}"})
        desk.post(f"/admin/auth/group/{group.pk}/delete/", {"post": "yes"})
        desk.post(f"/people/groups/{group.pk}/delete/")
    assert {each.name for each in Group.objects.all()} == {
        "admin",
        "auditor",
        "reviewer",
        "finance",
    }
    assert (len(logged("group.created")), len(logged("group.deleted"))) == (2, 1)


def test_django_admin_shows_no_secrets(desk):
    apps = {app["app_label"] for app in desk.get("/admin/").context["app_list"]}
    assert apps == {"approvals", "auth"}
    assert desk.get("/admin/auth/user/?password__startswith=m").status_code == 400
    assert desk.get("/admin/password_change/")["Location"] == "/accounts/password/"


def test_one_command_makes_the_first_admin(client, sign_in):
    client.post(link_in(call_command("first_admin", "ann")), NEW)
    assert sign_in("ann", NEW["new_password1"]).client.get("/people/").status_code == 200
    for command in "first_admin", "createsuperuser":
        with pytest.raises(CommandError, match="ann is already an admin"):
            call_command(command, "eve")


def test_a_command_lets_someone_back_in(client, key, sign_in, inside):
    client.post(link_in(call_command("password_link", "rita", "--reset-totp")), NEW)
    assert inside(sign_in("rita", NEW["new_password1"]).client)
