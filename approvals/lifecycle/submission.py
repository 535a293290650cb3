"""What an agent can do: submit a program, answer a question, and withdraw."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from approvals.base import dispatch, earlier_runs, rates
from approvals.base.audit import log
from approvals.base.errors import Conflict, Invalid, KeyReused, TooFast
from approvals.base.sql import queries, rows
from approvals.lifecycle import resuming, searching
from approvals.lifecycle.moves import MOVES, expire_if_overdue, expire_overdue, lock, locked, move
from approvals.lifecycle.revalidation import digest_of
from approvals.models import Agent, Request, State
from clauz3._programs import normalise
from clauz3._types import wire

_RETRY_SECONDS = 10
_SLOW_TO_PARSE = 10_000  # characters
_REPEAT_WINDOW = timedelta(minutes=10)


def submit(
    agent: Agent,
    *,
    program: str,
    inputs: dict[str, Any],
    intent: str,
    parent: str | None = None,
    resumes: str | None = None,
    idempotency_key: str = "",
    route: str = "",
    needs_approval: bool = True,
    standing: dict[str, int] | None = None,
    once: bool = False,
) -> Request:
    """A new request, or the one that this agent made before with the same key.

    `once` is for a caller that has no key: the same request, made a short while ago, counts too.
    """
    if resumes is None and parent is not None:  # or a revision would repeat what is done
        resumes = agent.requests.filter(pk=parent).values_list("resumes", flat=True).first()
    request = Request(
        agent=agent,
        program=normalise(program),
        inputs=inputs,
        intent=intent,
        parent_id=parent,
        resumes_id=resumes,
        idempotency_key=idempotency_key,
        route=route,
        held=bool(route),
        needs_approval=needs_approval,
    )
    if standing is not None:
        if inputs:
            raise Invalid({"inputs": "A standing approval is for all inputs, so give none."})
        if resumes is not None:
            raise Invalid({"resumes": "A standing approval runs nothing, so it resumes no run."})
        request.standing_days, request.runs_per_day = standing["days"], standing["runs_per_day"]
    # This is checked again under the lock. Here it refuses a flood before its programs are parsed.
    if len(program) > _SLOW_TO_PARSE and (earlier := _admit(request, once=False, room=False)):
        return earlier
    request.digest = digest_of(request)
    if resumes is not None:
        expire_overdue(agent.requests.filter(resumes=resumes))
    with transaction.atomic():
        rows.one(Agent, locking=True, pk=agent.pk)
        if earlier := _admit(request, once, room=True):
            return earlier
        if parent is not None:
            _revise(parent, request)
        if resumes is not None:
            resuming.check(request)
        request.created_at = request.updated_at = request.sent_at = timezone.now()
        log.record(
            "request.submitted",
            agent,
            request.id,
            rows.insert(request),
            digest=request.digest,
            intent=intent,
            parent=parent,
            **({"standing": standing} if standing else {}),
            **({"resumes": resumes} if resumes else {}),
        )
        dispatch.wake_for(request)
    return request


def answer(request_id: str, agent: Agent, text: str) -> None:
    with locked(request_id, State.NEEDS_INFO) as request:
        request.messages.create(text=text)
        searching.add(request, [text])
        move(request, State.PENDING, agent, answer=text)


def cancel(request_id: str, agent: Agent) -> None:
    with locked(request_id, *MOVES) as request:
        move(request, State.CANCELLED, agent, "The agent withdrew it.")


def _revise(parent_id: str, revision: Request) -> None:
    """Supersede the parent now, even if the revision fails, so that at most one of them runs."""
    if not revision.agent.requests.filter(pk=parent_id).exists():
        raise Invalid({"parent": "There is no such request, or it is not yours."})
    parent = lock(parent_id)
    if hasattr(parent, "receipt") or parent.granted_at:
        why = f"{parent.id} was approved, so submit a new request."
        raise Conflict("not-revisable", earlier_runs.with_offer(parent, why))
    if later := parent.revisions.first():
        raise Conflict("not-revisable", f"{parent.id} has a revision already: {later.id}.")
    revision.baseline_id = parent.id if parent.proved else parent.baseline_id
    if parent.overdue:
        expire_if_overdue(parent.id)
    elif parent.state in MOVES:
        reason = f"The agent revised it as {revision.id}."
        move(parent, State.SUPERSEDED, revision.agent, reason, by=revision.id)


def _admit(request: Request, once: bool, room: bool) -> Request | None:
    """Return the earlier request that this one repeats, if any. Enforces the agent's limits.

    The limit on open requests is enforced only with `room`, since a repeat needs none.
    """
    key = request.idempotency_key
    if key and (
        earlier := request.agent.requests.exclude(idempotency_key="")
        .filter(idempotency_key=key)
        .first()
    ):
        if _body(earlier) != _body(request):
            raise KeyReused(
                "idempotency-key-reused",
                f"This Idempotency-Key was used for {earlier.id}, which has another body.",
            )
        return earlier

    since, replaced = timezone.now() - rates.MINUTE, request.parent_id or ""
    recent, still_open = queries.load_of(request.agent_id, since, but=replaced)
    if recent >= (limit := settings.SUBMISSIONS_PER_MINUTE):
        rule = f"An agent may submit {limit} programs a minute."
        rates.check(request.agent.requests.all(), limit, rule)
    if once and (earlier := _just_made(request)):
        return earlier
    if room and still_open >= (most := settings.OPEN_REQUESTS):
        message = f"An agent may have {most} requests open. Wait for one to settle, or cancel one."
        raise TooFast(message, _RETRY_SECONDS, "too-many-open")
    return None


def _just_made(request: Request) -> Request | None:
    """The same request, unless the agent has cancelled it, or it only read and has ended.

    To read again does no harm, and the earlier answer may be out of date.
    """
    recent = request.agent.requests.filter(created_at__gt=timezone.now() - _REPEAT_WINDOW)
    alike = recent.filter(digest=request.digest).order_by("-created_at")
    latest = next((each for each in alike.iterator() if _body(each) == _body(request)), None)
    if latest is None or latest.state == State.CANCELLED:
        return None
    has_run = hasattr(latest, "run") and latest.state not in MOVES
    return None if has_run and not any(map(earlier_runs.changes_things, latest.tools)) else latest


def _body(request: Request) -> str:
    # Compared as JSON text, because in Python 1 == 1.0 == True.
    inputs, links = sorted(request.inputs.items()), [request.parent_id, request.resumes_id]
    return wire.dumps([request.program, inputs, request.intent, links, request.standing])
