"""Tries a draft rule on a pasted program, or on past requests, without deciding anything.

A worker does about a second of work and then queues the rest, so real proofs are not held up.
"""

import time
from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from approvals.base import dispatch
from approvals.governance.rules import analysis, evaluation, resolving
from approvals.governance.rules.resolving import ResolvedRule
from approvals.models import Choice, Request, Rule, Trial

MOST_REQUESTS = 1000
KEPT_FOR = timedelta(days=7)
_SLICE_SECONDS = 1.0


@transaction.atomic
def start(draft: Rule, replacing: int | None, program: str, by: User) -> Trial:
    runs = Request.objects.filter(standing_days=None)  # no rule approves a standing approval
    past = runs.filter(proved=True, erased_at=None).values_list("pk", flat=True)
    trial = Trial.objects.create(
        author=by,
        definition=draft.definition,
        replacing=replacing,
        program=program,
        requests=[] if program else list(past[:MOST_REQUESTS]),
    )
    dispatch.send_on_commit(dispatch.TRY, trial.pk)
    return trial


def draft_of(trial: Trial) -> Rule:
    return analysis.rule_from(trial.definition)


def advance(trial: Trial) -> None:
    [draft] = resolving.read([draft_of(trial)])
    today = resolving.in_force()
    with_draft = [draft, *(each for each in today if each.rule.name != draft.rule.name)]
    if trial.analysis is None:
        saved = next((each for each in today if each.rule.name == draft.rule.name), None)
        trial.analysis = analysis.findings(draft, with_draft[1:], saved)
    if trial.program:
        agent = next(iter(draft.rule.agents), "")
        proof, rulings = evaluation.compare(trial.program, None, agent, [[draft], with_draft])
        alone, together = map(vars, rulings) if rulings else (None, None)
        trial.verdict = {"proof": proof, "alone": alone, "together": together}
    differing = [each for each in (draft, *today) if each.rule.name == draft.rule.name]
    deadline = time.monotonic() + _SLICE_SECONDS
    for request_id in trial.requests[trial.done :]:
        request = Request.objects.select_related("agent").get(pk=request_id)
        if evaluation.any_applies(differing, request.agent.name, request.tools):
            trial.findings += _findings(request, today, with_draft)
        trial.done += 1
        if time.monotonic() > deadline:
            break
    if trial.done == len(trial.requests):
        trial.finished_at = timezone.now()


def _findings(
    request: Request, today: list[ResolvedRule], then: list[ResolvedRule]
) -> list[dict[str, Any]]:
    _, rulings = evaluation.compare(
        request.program, request.inputs, request.agent.name, [today, then]
    )
    before, after = (_fate(request, e) for e in rulings) if rulings else ("unproved", "unproved")
    overrules = after == "approve" and request.decisions.filter(choice=Choice.REJECT).exists()
    row = {"request": request.id, "before": before, "after": after, "overrules": overrules}
    return [row] if before != after or overrules or not rulings else []


def _fate(request: Request, ruling: evaluation.Ruling) -> str:
    by_route = ruling.action == "review" and not ruling.doubts and not request.needs_approval
    return "route" if by_route else ruling.action
