"""The start and the end of a preview, and whether one can be pinned.

The agent must learn nothing from a preview. So none changes its request's version, and each writes
just two audit events, however much it reads: an outcome tells the agent how long the log is.
"""

import secrets
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from approvals.base import dispatch, governed, leases, rates
from approvals.base.audit import log
from approvals.base.errors import Conflict, Forbidden
from approvals.base.layers import catalogue
from approvals.base.signing import signing_key
from approvals.base.sql import locks
from approvals.governance.policies import quorum
from approvals.lifecycle.approval import terms_of
from approvals.lifecycle.brakes import halt_of_preview
from approvals.lifecycle.moves import lock, locked
from approvals.lifecycle.revalidation import obstacle
from approvals.models import Preview, Request
from approvals.models.requests import IN_REVIEW
from records.receipts import PreviewReceipt
from runner.gate import Result
from runner.previews import safe_reads, went_well

LIFETIME = timedelta(minutes=10)


def start(request_id: str, by: User) -> Preview:
    """A new preview, or the one of this request that is running already."""
    with locked(request_id, *IN_REVIEW) as request, governed.held():
        locks.take(f"previews of {by.pk}")  # so that they are counted one at a time
        if not quorum.of(request).may_answer(by):
            raise Forbidden("forbidden", "Only its reviewers and admins can preview a request.")
        if request.standing:
            raise Conflict("wrong-state", "A standing approval has no inputs to preview it with.")
        if found := obstacle(request):
            raise Conflict(found.code, f"This cannot be previewed: {found.why}.")
        if halt := halt_of_preview(request_id):
            raise Conflict("paused", f"This cannot be previewed now. {halt}")
        if running := request.previews.filter(finished_at=None).first():
            return running
        limit, theirs = settings.PREVIEWS_PER_MINUTE, Preview.objects.filter(asked_by=by)
        rates.check(theirs, limit, f"You may start {limit} previews a minute.")

        preview = Preview(
            request=request,
            asked_by=by,
            prover=request.prover,
            salt=secrets.token_hex(32),
            created_at=timezone.now(),
        )
        preview.jws = PreviewReceipt(
            jti=preview.id,
            **terms_of(request),
            tools=reads_of(request),
            approved_by={"kind": "preview", "name": by.username},
            iat=preview.clock,
            exp=preview.clock + int(LIFETIME.total_seconds()),
        ).sign(signing_key())
        preview.save(force_insert=True)
        log.record("preview.started", by, request.id, preview=preview.id, digest=request.digest)
        dispatch.send_on_commit(dispatch.PREVIEW, preview.id)
        return preview


def reads_of(request: Request) -> list[str]:
    return safe_reads(request.tools, request.flows, catalogue())


@transaction.atomic
def finish(
    preview: Preview,
    result: Result,
    calls: Sequence[dict[str, Any]] = (),
    reads: Mapping[str, int] | None = None,
    warnings: Sequence[str] = (),
    skipped: Sequence[dict[str, Any]] = (),
) -> None:
    """Does nothing if the preview has been ended by someone else, or its lease has changed."""
    if lock(preview.request_id).erased_at:
        result = Result("failed", "stopped", "The request was erased.")
        calls, warnings, skipped = (), (), ()
    ended = leases.held(preview).update(
        finished_at=timezone.now(),
        error="" if went_well(result) else result.message,
        code=result.code,
        line=result.line,
        count=len(calls),
        calls=list(calls),
        skipped=list(skipped),
        warnings=list(warnings),
    )
    if ended:
        kind = "preview.done" if went_well(result) else "preview.failed"
        details = {"code": result.code, "changes": len(calls), "reads": reads}
        log.record(kind, None, preview.request_id, preview=preview.id, **details)


def lapsed() -> QuerySet[Preview]:
    """Those whose worker has died or hangs, and those that no worker took in time."""
    too_old = Q(created_at__lte=timezone.now() - LIFETIME)
    return leases.due(Preview).filter(Q(attempts__gt=0) | too_old)


def give_up(preview: Preview) -> None:
    cause = "The worker stopped answering." if preview.attempts else "No worker took it in time."
    finish(preview, Result("failed", "lease-lost", cause))


def latest(request: Request) -> Preview | None:
    """Its calls can be many, so they are loaded only when they are used."""
    return request.previews.defer("calls", "skipped").order_by("created_at").last()


def check_pinnable(request: Request, preview_id: str) -> None:
    preview = request.previews.defer("calls").filter(pk=preview_id).first()
    if preview is None:
        raise Conflict("stale", "This request has no such preview. Preview it, and decide.")
    if preview.state != "done":
        why = "is still running" if preview.state == "running" else "failed"
        raise Conflict("preview-not-done", f"That preview {why}, so it cannot be approved.")
    if preview.prover != request.prover:
        raise Conflict("stale", "It was proved again after that preview. Preview it again.")
