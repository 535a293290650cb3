"""The table of allowed moves, and the one place where a request's state changes."""

import copy
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TypeVar

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from approvals.base import dispatch, earlier_runs, governed
from approvals.base.audit import log
from approvals.base.errors import Conflict
from approvals.base.sql import queries, rows
from approvals.governance.budgets import ledger
from approvals.lifecycle import counters, outbox
from approvals.models import Request, State
from approvals.models.requests import ENDED_EARLY

logger = logging.getLogger(__name__)

T = TypeVar("T")
_OUT_OF_REVIEW = {
    *(State.APPROVED, State.REJECTED, State.EXPIRED, State.CANCELLED, State.SUPERSEDED),
    *(State.UNPROVED, State.FAILED),  # after a newer prover proves it again
    State.STANDING,
}

# A state that is not a key here is settled, and never changes again.
MOVES: dict[str, set[State]] = {
    State.PROVING: {
        *(State.PENDING, State.UNPROVED, State.CANCELLED, State.SUPERSEDED, State.FAILED),
        *(State.APPROVED, State.REJECTED),  # by a rule
    },
    State.PENDING: {State.NEEDS_INFO, *_OUT_OF_REVIEW},
    State.NEEDS_INFO: {State.PENDING, *_OUT_OF_REVIEW},
    State.APPROVED: {State.RUNNING, State.CANCELLED, State.EXPIRED, State.FAILED, State.UNPROVED},
    State.STANDING: {State.CANCELLED, State.EXPIRED, State.FAILED, State.UNPROVED},
    State.RUNNING: {State.SUCCEEDED, State.FAILED, State.INTERRUPTED},
}
_CAN_EXPIRE = {state for state, targets in MOVES.items() if State.EXPIRED in targets}
_MOVING = ["state", "reason", "version", "updated_at", "expires_at"]
_MOVING += ["attempts", "claimed_until", "sent_at"]
PROVED = ["proof", "proved", "prover", "ruling", "tool_names", "search_text"]


@contextmanager
def locked(request_id: str, *expected: str) -> Iterator[Request]:
    """Lock the request in a transaction, and check that it is in one of the expected states.

    Raises `Conflict` otherwise. A request that is past its time expires first, so expiry does
    not depend on a punctual sweeper.
    """
    with transaction.atomic():
        request = lock(request_id)
        if request.overdue:
            _expire(request)
        elif request.state in expected:
            yield request
            return
    raise _wrong_state(request)


def change(request: Request, state: str, make: Callable[[Request], T]) -> T:
    """As `locked`, for a worker's copy of a request. All that `make` writes must be one `move`.

    Mostly nothing has changed since that copy was read, so this first tries with no transaction.
    The move then checks the versions of the request and of governance. If either is new, or
    `make` asks for a lock, it starts again with the request locked.
    """
    if request.state == state and not request.overdue:
        with suppress(rows.NeedsLocks), rows.without_locks(), governed.held():
            return make(copy.copy(request))
    with locked(request.id, state) as current:
        return make(current)


def move(
    request: Request,
    to: State,
    actor: log.Actor,
    /,
    reason: str = "",
    *,
    changed: Sequence[str] = (),
    along: Sequence[rows.Write] = (),
    **details: object,
) -> None:
    """Save a locked request in its new state, with an audit event, and wake whoever is next.

    Its other fields that have `changed`, and the writes that go `along`, share that statement.
    """
    origin = request.state
    if to not in MOVES.get(origin, ()):
        raise _wrong_state(request)
    request.state = to
    request.reason = earlier_runs.with_offer(request, reason) if to in ENDED_EARLY else reason
    request.version += 1
    request.updated_at = timezone.now()
    request.attempts, request.claimed_until, request.sent_at = 0, None, request.updated_at
    if to not in _CAN_EXPIRE:
        request.expires_at = None
    if origin == State.APPROVED and to not in MOVES:
        along = [*along, *ledger.settlement(request, calls=[])]
    saving = rows.save(request, [*_MOVING, *PROVED * (origin == State.PROVING), *changed])
    if rows.is_lockless():
        unchanged = saving.only_if("version = %s", request.version - 1)
        saving = queries.if_governance_is(governed.version(), unchanged)
    deliveries = outbox.deliveries(request, origin)
    is_saved = log.record(
        f"request.{to}",
        actor,
        request.id,
        saving,
        *along,
        *map(rows.insert, deliveries),
        *map(rows.insert, counters.of_move(request, origin, settled=to not in MOVES)),
        was=origin,
        digest=request.digest,
        reason=reason,
        **details,
    )
    if not is_saved:
        raise rows.NeedsLocks
    dispatch.wake_for(request)
    outbox.wake_for(deliveries)
    transaction.on_commit(lambda: logger.info("%s went from %s to %s", request.id, origin, to))


def note(request: Request, kind: str, actor: log.Actor, /, **details: object) -> None:
    """Record a change to a locked request that leaves it in its state."""
    request.version += 1
    request.updated_at = timezone.now()
    change = rows.save(request, ["version", "updated_at"])
    log.record(kind, actor, request.id, change, digest=request.digest, **details)


@transaction.atomic
def expire_if_overdue(request_id: str) -> None:
    request = lock(request_id)
    if request.overdue:
        _expire(request)


def overdue(requests: QuerySet[Request]) -> QuerySet[Request]:
    return requests.filter(state__in=_CAN_EXPIRE, expires_at__lte=timezone.now())


def expire_overdue(requests: QuerySet[Request]) -> None:
    """Call this before listing requests, so that the list is right even if the sweeper is late."""
    for request_id in overdue(requests).values_list("pk", flat=True):
        expire_if_overdue(request_id)


def fail(request_id: str, state: str, cause: str) -> None:
    """Give up on a request that is waiting for a worker in `state`."""
    with locked(request_id, state) as request:
        move(request, State.FAILED, None, cause)


def not_run(why: str) -> str:
    """The reason for failing a request whose proof or approval no longer holds."""
    return f"Nothing was run: {why}. Submit it again."


def lock(request_id: str) -> Request:
    return rows.one(Request, locking=True, pk=request_id)


def _expire(request: Request) -> None:
    reason = "Nobody decided in time." if request.in_review else "The run did not start in time."
    if request.state == State.STANDING:
        reason = "It has lapsed: its days are over."
    move(request, State.EXPIRED, None, reason)


def _wrong_state(request: Request) -> Conflict:
    state = request.get_state_display().lower()
    if request.state not in MOVES:
        return Conflict("settled", f"This request is already settled: {state}.")
    return Conflict("wrong-state", f"That cannot be done now. The request's state is: {state}.")
