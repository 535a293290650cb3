"""What a preview does, and what it must not."""

import json
from datetime import timedelta
from functools import partial

import pytest

from approvals.base import dispatch
from approvals.base.errors import Conflict, Forbidden
from approvals.base.layers import catalogue
from approvals.base.signing import public_keys
from approvals.lifecycle import brakes, previews, submission
from approvals.models import AuditEvent, Charge, Preview, Request
from approvals.workers import runs, sweeper, tasks
from records import kept
from runner import gate
from runner.endings import Limits


def test_it_lists_the_changes_and_makes_none(pending, acting_as, reviewer, budget, outbox):
    budget(5, tools=["email.send_email"], sum="")
    request, desk = pending(), acting_as(reviewer)
    route = f"requests/{request.id}/preview"
    assert desk.fetch(route).status_code == 404

    started = desk.send(route)
    assert (started.status_code, started.json()["state"]) == (202, "running")
    assert desk.send(route).json()["id"] == started.json()["id"]  # a double click
    tasks.preview(started.json()["id"]), tasks.preview(started.json()["id"])

    done = desk.fetch(route).json()
    assert (done["state"], done["complete"], done["count"]) == ("done", True, 3)
    assert done["calls"][1] == {
        "tool": "email.send_email",
        "arguments": {"addr": "bo@example.com", "msg": "You owe SECRET-20", "subject": ""},
    }
    assert desk.fetch(route, offset=1, limit=1).json()["calls"] == done["calls"][1:2]
    assert outbox() == [] and not Charge.objects.exists()
    began, ended = AuditEvent.objects.filter(subject=request.id, kind__startswith="preview.")
    assert (began.actor, ended.kind) == ("person:rita", "preview.done")
    assert json.loads(ended.content)["reads"] == {"files.list_files": 1, "files.read_file": 3}


def test_the_agent_sees_no_sign_of_it(pending, preview_of, api):
    request = pending()
    before = api.fetch(f"requests/{request.id}").json()
    preview_of(request)
    assert api.fetch(f"requests/{request.id}").json() == before
    assert api.fetch(f"requests/{request.id}/preview").status_code == 403


def test_its_receipt_allows_reads_alone_and_no_run(pending, preview_of, outbox):
    request = pending()
    preview = preview_of(request)
    [receipt] = kept.verify(preview.jws, public_keys())
    assert sorted(receipt.tools) == ["files.list_files", "files.read_file"]
    result = gate.run(request.program, {}, catalogue(), preview.jws, public_keys(), None)
    assert (result.code, outbox()) == ("bad-receipt", [])


def test_a_crash_is_reported_and_cannot_be_pinned(pending, preview_of, pin):
    request = pending('send_email("a@example.com", "hi")', 'print(int(read_file("debts/bo")))')
    preview = preview_of(request)
    assert (preview.state, preview.code, preview.line, preview.count) == ("failed", "raised", 8, 1)
    assert "SECRET-20" in preview.error
    with pytest.raises(Conflict, match="failed"):
        pin(request, preview)


def test_a_program_that_hangs_is_ended(pending, preview_of, monkeypatch):
    monkeypatch.setattr(runs, "Limits", partial(Limits, seconds=0.3))
    preview = preview_of(pending("time.sleep(1000)", 'send_email("a@example.com", "hi")'))
    assert (preview.state, preview.code) == ("failed", "limit")


def test_a_mail_that_is_certain_to_fail_fails_in_it_too(pending, preview_of, pin, run, debts):
    request = pending(
        "try:",
        '    send_email("a@example.com, b@example.com", "hi")',
        "except clauz3.ToolError:",
        '    write_file("failed.txt", "a")',
    )
    preview = preview_of(request)
    assert ["error" in each for each in preview.calls] == [True, False]
    assert run(pin(request, preview)).state == "succeeded"
    assert (debts.parent / "failed.txt").read_text() == "a"


@pytest.mark.parametrize(
    ("body", "code", "changes"),
    [
        (['http_post(URL, "1")', 'unused = http_post(URL, "2")'], "finished", 2),
        (['print(http_post(URL, "1"))', 'http_post(URL, "2")'], "needs-answer", 1),
        (['made = http_post(URL, "1")', "http_post(URL, made)"], "needs-answer", 1),
        (['http_get(URL + "?" + read_file("debts/ann"))'], "reads-outside", 0),
        (['if "10" in read_file("debts/ann"):', "    http_get(URL)"], "reads-outside", 0),
        (['write_file("new", "x")', 'read_file("new")'], "reads-change", 1),
        (['write_file("debts/di", "x")', 'list_files("debts")'], "reads-change", 1),
        (['write_file("new", "x")', 'read_file("debts/ann")'], "finished", 1),
    ],
)
def test_where_it_ends(pending, preview_of, site, body, code, changes):
    preview = preview_of(pending(*body, imports=site.imports))
    assert (preview.state, preview.code, preview.count) == ("done", code, changes)
    assert preview.complete == (code == "finished")
    assert site.received == []


def test_an_outside_read_is_made_only_if_no_answer_is_known_to_reach_it(pending, preview_of, site):
    request = pending(
        'write_file("a", http_get(URL) + read_file("debts/bo"))', imports=site.imports
    )
    assert preview_of(request).calls[0]["arguments"]["text"] == "7SECRET-20"
    del request.proof["flows"]
    assert previews.reads_of(request) == ["files.read_file"]


def test_a_hand_written_read_reaches_outside_unless_it_says_so(pending, own_layer):
    own_layer(
        "shop",
        "import clauz3\n"
        "@clauz3.trusted(read_only=True)\ndef far(key: str) -> str: ...\n"
        "@clauz3.trusted(read_only=True, local=True)\ndef near(key: str) -> str: ...\n",
    )
    imports = "from tools.shop.trusted.layer import far, near\n"
    request = pending('far(near(read_file("a")))', imports=imports)
    assert sorted(previews.reads_of(request)) == ["files.read_file", "shop.near"]


@pytest.fixture(params=["pause", "suspend", "restrict", "cancel"])
def brake(request, agent, admin):
    def restrict(_):
        agent.tools = ["files.list_files"]
        agent.save()

    return {
        "pause": lambda _: brakes.pause(admin),
        "suspend": lambda _: brakes.suspend(agent, admin),
        "restrict": restrict,
        "cancel": lambda approval: submission.cancel(approval.id, agent),
    }[request.param]


def test_a_brake_stops_it_before_its_next_read(pending, preview_of, reviewer, brake, monkeypatch):
    request = pending()
    monkeypatch.setattr(runs.PreviewJournal, "record_result", lambda *_: brake(request))
    preview = preview_of(request)
    assert (preview.state, preview.code, preview.count) == ("failed", "stopped", 0)
    with pytest.raises(Conflict):
        previews.start(request.id, reviewer)


def test_a_new_deny_rule_keeps_it_from_reading(pending, preview_of, rule):
    request = pending()
    rule(action="deny", tools=["files.read_file"])
    assert preview_of(request).error == 'Nothing was read: the rule "mail" now denies it.'


def test_who_may_start_one_and_how_often(
    pending, preview_of, auditor, reviewer, acting_as, settings
):
    settings.PREVIEWS_PER_MINUTE, request = 2, pending()
    with pytest.raises(Forbidden):
        preview_of(request, by=auditor)
    preview_of(request), preview_of(request)
    refused = acting_as(reviewer).send(f"requests/{request.id}/preview")
    assert (refused.status_code, refused.json()["code"]) == (429, "rate-limited")
    assert Preview.objects.count() == 2


def test_the_sweeper_resends_one_and_ends_one_whose_worker_is_gone(
    pending, reviewer, monkeypatch, later
):
    lost, dead = (previews.start(pending().id, reviewer) for _ in range(2))
    Preview.objects.filter(pk=dead.pk).update(attempts=1)
    sent = []
    monkeypatch.setattr(dispatch, "send", lambda task, pk: sent.append((task, pk)) or True)
    sweeper.sweep()
    assert sent == [(dispatch.PREVIEW, lost.pk)]
    later(minutes=11)
    sweeper.sweep()
    assert dict(Preview.objects.values_list("pk", "error")) == {
        dead.pk: "The worker stopped answering.",
        lost.pk: "No worker took it in time.",
    }
    previews.finish(dead, gate.Result("succeeded", "finished", ""))  # its worker wakes up
    assert Preview.objects.get(pk=dead.pk).state == "failed"


def test_it_is_erased_with_its_request(
    pending, preview_of, pin, run, debts, settings, later, acting_as, admin, api
):
    request = pending('print(int(read_file("debts/bo")))', 'write_file("a", read_file("debts/cy"))')
    assert "SECRET" in preview_of(request).error
    (debts / "bo").write_text("1")
    pin(request, preview_of(request))
    (debts / "cy").write_text("SECRET-31")
    run(request)
    settings.RETENTION = timedelta(days=1)
    later(days=2)
    sweeper.sweep()
    assert Request.objects.get().erased_at
    assert "SECRET" not in str([*Preview.objects.values(), *AuditEvent.objects.values()])
    assert "Its 1 change was erased" in acting_as(admin).get(request.get_absolute_url()).text
    assert len(kept.verify(api.fetch(f"requests/{request.id}").text, public_keys())) == 2
