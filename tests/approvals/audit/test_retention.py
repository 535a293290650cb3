import json
from datetime import timedelta
from io import StringIO

from django.core.management import call_command

from approvals.base.audit import log
from approvals.base.signing import public_keys, signing_key
from approvals.lifecycle import review, submission
from approvals.models import AuditEvent, Request
from approvals.workers import sweeper, tasks
from records import export, kept
from tests.harness.sources import program

TELLS = program(
    'send_email("jie@example.com", "PRIVATE " + text)',
    'print("PRIVATE", balance("card"))',
    'balance("PRIVATE")',
    guarantees=["emails.at_most(1)"],
    parameters="text: str",
)
REFUTED = program('send_email("PRIVATE@example.com", "")', guarantees=["emails.only(['PRIVATE'])"])


def test_what_is_old_and_settled_is_erased_and_all_still_verifies(
    settings, proved, agent, api, reviewer, admin, acting_as, later
):
    old = proved(TELLS, {"text": "PRIVATE"}, "PRIVATE")
    review.decide(old.id, reviewer, "request_info", digest=old.digest, comment="Why?")
    submission.answer(old.id, agent, "PRIVATE")
    review.decide(old.id, reviewer, "approve", digest=old.digest)
    tasks.run(old.id)
    refuted = proved(REFUTED)
    later(days=2)
    still_open = proved(intent="kept")
    sweeper.sweep()
    assert not Request.objects.exclude(erased_at=None).exists()

    settings.RETENTION = timedelta(days=1)
    later(days=2)
    sweeper.sweep(), sweeper.sweep()
    call_command("dumpdata", "approvals", stdout=(dump := StringIO()))
    assert "private" not in dump.getvalue().lower()
    assert Request.objects.get(erased_at=None) == still_open
    assert AuditEvent.objects.filter(kind="request.erased").count() == 2
    assert export.verify(export.export(log.events(), signing_key()), public_keys()).erased > 10
    assert len(kept.verify(json.dumps(api.fetch(f"requests/{old.id}").json()), public_keys())) == 2
    for url in "/?tab=history", "/audit/", old.get_absolute_url(), refuted.get_absolute_url():
        assert acting_as(admin).get(url).status_code == 200
