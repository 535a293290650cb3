"""The Celery tasks. Each takes an id, and may be sent twice."""

from typing import Any

from celery import shared_task, signals

from approvals.base import health, leases
from approvals.base.dispatch import (
    ANALYSE,
    CHECK,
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
from approvals.governance.rules import analysis, evaluation, resolving, trials
from approvals.lifecycle import attempts, proving, reproving, standing
from approvals.lifecycle.moves import fail
from approvals.lifecycle.revalidation import DIGEST_CHANGED, digest_matches
from approvals.models import Check, Preview, Request, RuleAnalysis, State, Trial, Verification
from approvals.services import checks
from approvals.services.audit import verifying
from approvals.services.notifications import sending
from approvals.workers import runs


@shared_task(name=PROVE.name)
def prove(request_id: str) -> None:
    attempts.take_turns(request_id, State.PROVING, _prove)


@shared_task(name=PROVE_AGAIN.name)
def prove_again(request_id: str) -> None:
    for request in reproving.due(Request.objects.filter(pk=request_id)).only("state"):
        attempts.attempt(request_id, request.state, _prove_again)


@shared_task(name=RUN.name)
def run(request_id: str) -> None:
    attempts.take_turns(request_id, State.APPROVED, _run)


@shared_task(name=PREVIEW.name)
def preview(preview_id: str) -> None:
    def failed(preview: Preview, cause: str, was_last: bool) -> None:
        runs.fail_preview(preview, cause)

    leases.attempt(Preview.objects.filter(finished_at=None), preview_id, runs.preview, (), failed)


@shared_task(name=TRY.name)
def try_rule(trial_id: int) -> None:
    if leases.advance(Trial, trial_id, trials.advance, waits=(1, 5)):
        send(TRY, trial_id)


@shared_task(name=ANALYSE.name)
def analyse_rules(pk: int) -> None:
    if leases.advance(RuleAnalysis, pk, analysis.advance, waits=(1, 5)):
        send(ANALYSE, pk)


@shared_task(name=CHECK.name)
def check(pk: int) -> None:
    leases.advance(Check, pk, checks.advance, waits=(1,))


@shared_task(name=VERIFY.name)
def verify_audit(pk: int) -> None:
    if leases.advance(Verification, pk, verifying.advance, waits=(1, 5)):
        send(VERIFY, pk)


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
    _bring_grants_up_to_date(request)
    proving.record_proof(request.id, *_examine(request, resolving.in_force()))


def _prove_again(request: Request) -> None:
    if not digest_matches(request):
        fail(request.id, request.state, f"Nothing was run: {DIGEST_CHANGED.why}. Submit it again.")
        return
    # An approved request's rules are checked later, by `recheck`, when its run starts.
    rules = resolving.in_force() if request.in_review else []
    reproving.record_proof(request.id, *_examine(request, rules))


def _examine(
    request: Request, rules: list[resolving.ResolvedRule]
) -> tuple[dict[str, Any], evaluation.Ruling | None]:
    return evaluation.examine(request.program, request.inputs_to_prove, request.agent.name, rules)


def _bring_grants_up_to_date(request: Request) -> None:
    """Do now what the sweeper would do to the standing approvals of this program."""
    grants = standing.grants_for(request).filter(state=State.STANDING)
    for each in grants.values_list("pk", flat=True):
        standing.lapse_if_unsupported(each)
    for each in reproving.due(grants).values_list("pk", flat=True):
        attempts.attempt(each, State.STANDING, _prove_again)


def _run(request: Request) -> None:
    if request.grant_id:
        _bring_grants_up_to_date(request)
    if request.proof_outdated:
        _prove_again(request)
        request.refresh_from_db()
        if request.state != State.APPROVED:
            return
    runs.run(request)
