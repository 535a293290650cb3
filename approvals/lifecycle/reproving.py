"""Records a new proof of an open request that an older version of the prover had proved.

Until then the request keeps its state, and `revalidation.obstacle` blocks its approval and run.
"""

from typing import Any

from django.db.models import Max, QuerySet

from approvals.base.layers import catalogue
from approvals.governance.policies import quorum
from approvals.governance.rules.evaluation import Ruling
from approvals.lifecycle import outbox
from approvals.lifecycle.comparing import covers
from approvals.lifecycle.moves import PROVED, locked, move, note
from approvals.lifecycle.proving import adopt, deny
from approvals.models import Delivery, Request, State
from approvals.models.requests import IN_REVIEW, NEED_A_CURRENT_PROOF
from prover.proof import VERSION

_NOT_PROVED = "Nothing was run: a newer prover does not accept this program."
_NOT_COVERED = (
    "Nothing was run: a newer prover does not confirm all that was approved. Submit it again."
)
_GRANT_VOID = "It has lapsed: a newer prover does not confirm all that was approved."
_PIN_VOID = "Nothing was run: a newer proof voids the approval of a preview. Submit it again."


def due(requests: QuerySet[Request]) -> QuerySet[Request]:
    """Those in review or standing with an outdated proof. Approved ones are proved when run."""
    return requests.filter(state__in=(*IN_REVIEW, State.STANDING), prover__lt=VERSION)


def record_proof(request_id: str, proof: dict[str, Any], ruling: Ruling | None) -> None:
    """`ruling` is None unless the verdict is `proved` or `bounded`."""
    with locked(request_id, *NEED_A_CURRENT_PROOF) as request:
        if not request.proof_outdated:  # another worker was quicker
            return
        covered = ruling is not None and covers(request.proof, proof, catalogue())
        versions = {"older": request.prover, "prover": proof["prover"]}
        note(
            request, "request.reproved", None, **versions, verdict=proof["verdict"], covered=covered
        )
        if ruling is None:
            adopt(request, proof, accepted=False)
            request.ruling = None
            request.save(update_fields=PROVED)
            reason = _GRANT_VOID if request.granted_at else _NOT_PROVED
            move(request, State.UNPROVED, None, reason, verdict=proof["verdict"])
        elif request.in_review:
            _go_on_reviewing(request, proof, ruling, covered)
        elif not request.granted_at and request.receipt.preview_id:
            move(request, State.FAILED, None, _PIN_VOID)
        elif covered:
            # Keep the old proof: it is what was approved, and the new proof has confirmed it.
            request.prover = proof["prover"]
            request.save(update_fields=["prover"])
            if request.granted_at:  # the next version of the prover gets all of its attempts
                Request.objects.filter(pk=request.pk).update(attempts=0, claimed_until=None)
        elif request.granted_at:
            move(request, State.EXPIRED, None, _GRANT_VOID)
        else:  # a request has only one receipt, so this one cannot be approved a second time
            move(request, State.FAILED, None, _NOT_COVERED)


def _go_on_reviewing(
    request: Request, proof: dict[str, Any], ruling: Ruling, covered: bool
) -> None:
    votes = quorum.of(request).approvals.values()
    loses_votes = any(each.preview_id or not covered for each in votes)
    if not covered:
        request.votes_after = request.decisions.aggregate(last=Max("pk", default=0))["last"]
    if ruling.action == "approve":
        ruling = ruling.withheld("It was already waiting for a person.")
    adopt(request, proof, accepted=True)
    request.ruling, request.attempts, request.claimed_until = vars(ruling), 0, None
    request.save(update_fields=[*PROVED, "votes_after", "attempts", "claimed_until"])
    if ruling.rule and ruling.action == "deny":
        deny(request, ruling.rule)
    elif loses_votes and request.state == State.PENDING:
        outbox.wake_for(Delivery.objects.bulk_create(outbox.deliveries(request, request.state)))
