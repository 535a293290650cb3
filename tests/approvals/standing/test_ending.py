"""Revoking a standing approval, its lapsing, and its erasure."""

import json
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import call_command

from approvals.base import layers
from approvals.governance.budgets import ledger
from approvals.lifecycle import brakes, recovery, retention
from approvals.models import AuditEvent, Request, Run
from approvals.workers import sweeper, tasks
from tests.approvals.notifications.conftest import addressed, deliver, mailbox  # noqa: F401
from tests.harness.sources import program


def now(request):
    return Request.objects.get(pk=request.id)


def test_only_those_who_may_decide_it_can_revoke_it(
    asked, decide, policy, person, acting_as, reviewer, auditor, agent, night
):
    fay, finn = person("fay", "reviewer", "finance"), person("finn", "reviewer", "finance")
    policy(group="finance")
    grant = decide(asked(), fay)

    def revoke(who):
        body = {"decision": "withdraw", "digest": grant.digest, "comment": "Enough."}
        return acting_as(who).send(f"requests/{grant.id}/decision", body).status_code

    assert [revoke(each) for each in (reviewer, auditor, agent, finn)] == [404, 403, 403, 200]
    assert (now(grant).state, now(grant).reason) == ("cancelled", "finn revoked it. Enough.")
    assert AuditEvent.objects.get(subject=grant.id, kind="request.cancelled").actor.endswith("finn")
    use = night()
    assert use.state == "pending" and "it was revoked" in use.reason


def test_revoking_stops_the_runs_that_have_not_started(
    granted, night, decide, budget, reviewer, admin
):
    mails, grant = budget(10, tools=["email.send_email"], sum=""), granted()
    taken_by_a_worker, left_waiting = night(), night()
    decide(grant, reviewer, "withdraw")
    tasks.run(taken_by_a_worker.id)
    brakes.pause(admin), sweeper.sweep()
    for each in map(now, (taken_by_a_worker, left_waiting)):
        assert each.state == "failed" and "it was revoked" in each.reason
    assert not Run.objects.exists() and ledger.used(mails) == 0


def test_the_agent_can_give_it_up(granted, api, night):
    assert api.send(f"requests/{granted().id}/cancel").json()["state"] == "cancelled"
    assert night().state == "pending"


@pytest.fixture
def causes(later, policy, reviewer, monkeypatch):
    def change_a_layer():
        monkeypatch.setenv("CLAUZ3_SMTP_HOST", "mail.example.com")
        layers.loaded.cache_clear(), layers.refresh()

    def deactivate():
        reviewer.is_active = False
        reviewer.save()

    yield {
        "days": (lambda: later(days=1), "its days are over"),
        "layer": (change_a_layer, "a layer have changed"),
        "quorum": (lambda: policy(approvals=2), 'no longer satisfy the policy "two"'),
        "preview": (lambda: policy(needs_preview=True), "now needs a preview of each run"),
        "role": (reviewer.groups.clear, "none of its approvers is still a reviewer"),
        "inactive": (deactivate, "none of its approvers is still a reviewer"),
    }
    layers.loaded.cache_clear()


CAUSES = ["days", "layer", "quorum", "preview", "role", "inactive"]


@pytest.mark.parametrize("cause", CAUSES)
def test_it_lapses_with_a_notice_and_an_event(request, granted, causes, cause, owner, reviewer):
    mails, send = request.getfixturevalue("mailbox"), request.getfixturevalue("deliver")
    grant, (bring_about, why) = granted(days=1), causes[cause]
    request.getfixturevalue("addressed")(owner, reviewer)
    sweeper.sweep()
    assert now(grant).state == "standing"
    bring_about(), sweeper.sweep(), sweeper.sweep(), send()
    assert now(grant).state == "expired" and why in now(grant).reason
    event = AuditEvent.objects.get(subject=grant.id, kind="request.expired")
    assert why in json.loads(event.content)["reason"]
    told = ["otto@example.com", *["rita@example.com"] * reviewer.is_active]
    assert sorted(to for [to], _ in mails) == told
    assert all(mail["Subject"].startswith("Standing approval lapsed") for _, mail in mails)


@pytest.mark.parametrize("cause", CAUSES)
def test_nothing_runs_under_it_even_if_the_sweeper_is_late(granted, night, causes, cause):
    grant = granted(days=1)
    before = night()
    causes[cause][0]()
    after = night()
    tasks.run(before.id)
    assert (now(grant).state, after.state) == ("expired", "pending")
    assert now(before).state in ("failed", "expired") and not Run.objects.exists()


def test_it_stands_while_enough_of_its_approvers_remain(
    asked, decide, policy, reviewer, admin, night
):
    policy(approvals=2)
    decide(decide(asked(), reviewer), admin)
    policy(approvals=1), reviewer.groups.clear()
    assert night().receipt.approved_by["approvers"] == ["adam"]


def understate(proof):
    proof["worst_case"][0]["calls"] = 1


def hide_inputs(proof):
    proof["input_flows"] = []


@pytest.mark.parametrize(
    ("older", "states"),
    [
        (lambda proof: None, ("standing", "approved")),
        (understate, ("expired", "pending")),
        (hide_inputs, ("expired", "pending")),
    ],
)
def test_a_newer_prover_must_confirm_it(granted, night, misproving, older, states):
    with misproving(older):
        grant = granted()
    Request.objects.update(prover=0)
    use = night()
    assert (now(grant).state, use.state) == states


def test_a_restore_ends_it_since_it_may_have_been_revoked(granted):
    grant = granted()
    recovery.end_open_requests()
    assert now(grant).state == "cancelled"


def test_it_is_erased_only_after_it_has_ended(granted, proved, settings, later, acting_as, admin):
    source = program('send_email("ann@example.com", private)', parameters="private: str")
    settings.RETENTION = timedelta(hours=1)
    grant = granted(source, days=9, runs_per_day=1, intent="private")
    use = proved(source, {"private": "private"})
    tasks.run(use.id)
    later(hours=2)
    sweeper.sweep(), retention.erase(grant.id)
    assert now(use).erased_at and now(grant).program == source
    assert "it allows 1 a day" in proved(source, {"private": ""}).reason  # erased runs still count

    for _ in range(2):
        later(days=9)
        sweeper.sweep()
    call_command("dumpdata", "approvals", stdout=(dump := StringIO()))
    assert now(grant).erased_at and "private" not in dump.getvalue()
    desk = acting_as(admin)
    for url in "/standing/?tab=ended", grant.get_absolute_url(), use.get_absolute_url():
        assert grant.id in desk.get(url).text
