"""The Celery tasks. Each takes an id, and may be sent twice."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from celery import shared_task, signals

from approvals.base import health, leases
from approvals.base.dispatch import (
    ANALYSE,
    CHECK,
    FOR_JOB,
    NOTIFY,
    PING,
    PREVIEW,
    PROVE,
    PROVE_AGAIN,
    RUN,
    TRY,
    VERIFY,
    send,
)
from approvals.base.errors import Conflict
from approvals.base.leases import J
from approvals.governance.rules import analysis, evaluation, resolving, trials
from approvals.lifecycle import attempts, proving, reproving, second_look, standing
from approvals.lifecycle.moves import fail, not_run
from approvals.lifecycle.revalidation import DIGEST_CHANGED, digest_matches
from approvals.models import Check, Preview, Request, RuleAnalysis, State, Trial, Verification
from approvals.services import checks
from approvals.services.audit import verifying
from approvals.services.notifications import sending
from approvals.workers import runs, turns


@shared_task(name=PROVE.name)
def prove(request_id: str) -> None:
    _PROOFS.serve(Request, request_id)


@shared_task(name=PROVE_AGAIN.name)
def prove_again(request_id: str) -> None:
    for request in reproving.due(Request.objects.filter(pk=request_id)).only("state"):
        attempts.attempt(request_id, request.state, _prove_again)
    for request in Request.objects.filter(pk=request_id):
        if second_look.is_due(request):
            with suppress(Conflict):  # it was decided meanwhile
                second_look.take(request)


@shared_task(name=RUN.name)
def run(request_id: str) -> None:
    _RUNS.serve(Request, request_id)


@shared_task(name=PREVIEW.name)
def preview(preview_id: str) -> None:
    _RUNS.serve(Preview, preview_id)


@shared_task(name=TRY.name)
def try_rule(trial_id: int) -> None:
    _PROOFS.serve(Trial, trial_id)


@shared_task(name=ANALYSE.name)
def analyse_rules(pk: int) -> None:
    _PROOFS.serve(RuleAnalysis, pk)


@shared_task(name=CHECK.name)
def check(pk: int) -> None:
    _PROOFS.serve(Check, pk)


@shared_task(name=VERIFY.name)
def verify_audit(pk: int) -> None:
    _PROOFS.serve(Verification, pk)


@shared_task(name=PING)
def ping(queue: str) -> None:
    """Does nothing. Receiving it makes an idle worker record a heartbeat in `_beat`."""


@signals.task_prerun.connect
def _beat(task: Any, **_: Any) -> None:
    health.beat(task.request.delivery_info["routing_key"])


@shared_task(name=NOTIFY.name)
def notify(endpoint_key: str) -> None:
    if sending.send_next(endpoint_key):
        send(NOTIFY, endpoint_key)


def _prove(request: Request) -> None:
    if not digest_matches(request):
        cause = (
            "The proof worker's layers or their settings differ from those that the web server "
            "had when this was submitted. Submit the program again."
        )
        fail(request.id, State.PROVING, cause)
        return
    grants = standing.grants_for(request)
    for each in _still_standing(grants):
        if proving.approve_as_proved_before(request.id, each):
            return
    proving.record_proof(request, *_examine(request, resolving.in_force()), grants)


def _prove_again(request: Request) -> None:
    if not digest_matches(request):
        fail(request.id, request.state, not_run(DIGEST_CHANGED.why))
        return
    # An approved request's rules are checked later, by `recheck`, when its run starts.
    rules = resolving.in_force() if request.in_review else []
    reproving.record_proof(request.id, *_examine(request, rules))


def _examine(
    request: Request, rules: list[resolving.ResolvedRule]
) -> tuple[dict[str, Any], evaluation.Ruling | None]:
    return evaluation.examine(request.program, request.inputs_to_prove, request.agent.name, rules)


def _still_standing(ids: list[str]) -> list[str]:
    """Of these grants, once what the sweeper would do to them has been done."""
    if not ids:
        return []
    grants = Request.objects.filter(pk__in=ids, state=State.STANDING).order_by("granted_at")
    for each in grants.values_list("pk", flat=True):
        standing.lapse_if_unsupported(each)
    for each in reproving.due(grants).values_list("pk", flat=True):
        attempts.attempt(each, State.STANDING, _prove_again)
    return list(grants.values_list("pk", flat=True))


def _run(request: Request) -> None:
    if request.grant_id:
        _still_standing([request.grant_id])
    if request.proof_outdated:
        _prove_again(request)
        request.refresh_from_db()
        if request.state != State.APPROVED:
            return
    runs.run(request)


def _preview(preview_id: str) -> None:
    def failed(preview: Preview, cause: str, was_last: bool) -> None:
        runs.fail_preview(preview, cause)

    leases.attempt(Preview, {"pk": preview_id, "finished_at": None}, runs.preview, (), failed)


def _step(kind: type[J], advance: Callable[[J], None], waits: Sequence[float], pk: int) -> None:
    if leases.advance(kind, pk, advance, waits):
        send(FOR_JOB[kind], pk)


_PROOFS = turns.Line(
    State.PROVING,
    {
        Request: partial(attempts.attempt, state=State.PROVING, work=_prove),
        Check: partial(_step, Check, checks.advance, (1,)),
        Trial: partial(_step, Trial, trials.advance, (1, 5)),
        RuleAnalysis: partial(_step, RuleAnalysis, analysis.advance, (1, 5)),
        Verification: partial(_step, Verification, verifying.advance, (1, 5)),
    },
)
_RUNS = turns.Line(
    State.APPROVED,
    {Request: partial(attempts.attempt, state=State.APPROVED, work=_run), Preview: _preview},
)
