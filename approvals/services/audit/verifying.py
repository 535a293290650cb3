"""Checks the stored chain in a worker, a slice at a time, so that proofs are not held up."""

from itertools import islice

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from approvals.base import dispatch
from approvals.base.audit import log
from approvals.base.errors import Invalid
from approvals.base.signing import public_keys
from approvals.models import Run, Verification
from records import kept
from records.audit import GENESIS, Head
from records.chain import Broken, Chain
from records.signing import BadDocument

_SLICE = 20_000  # events


@transaction.atomic
def start(pasted: str, by: User) -> Verification:
    """Start a check. It includes the latest signed outcome, which a forger could not re-sign."""
    try:
        anchors = list(kept.heads(kept.verify(pasted, public_keys()))) if pasted.strip() else []
    except BadDocument as error:
        raise Invalid({"kept": f"That cannot be used: {error}."}) from error
    made = Verification(asked_by=by, anchors=anchors)
    try:
        if latest := Run.objects.exclude(outcome="").last():
            made.anchors += kept.heads(kept.verify(latest.outcome, public_keys()))
    except BadDocument:
        made.fault, made.finished_at = (
            "the latest outcome is not signed by a known key",
            timezone.now(),
        )
    made.save()
    dispatch.send_on_commit(dispatch.VERIFY, made.pk)
    return made


def advance(job: Verification) -> None:
    chain = Chain(**job.progress | {"head": Head(*job.progress.get("head", GENESIS))})
    chain.expect(job.anchors)
    start = chain.head.seq
    try:
        for event in islice(log.events(after=start), _SLICE):
            chain.add(event)
        if chain.head.seq < start + _SLICE:
            job.finished_at = timezone.now()
            chain.finish()
    except Broken as fault:
        job.fault, job.finished_at = str(fault), timezone.now()
    job.progress = {name: value for name, value in vars(chain).items() if name != "anchors"}
