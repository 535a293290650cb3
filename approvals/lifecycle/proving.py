"""What a proof does to a request."""

from typing import Any

from django.conf import settings
from django.utils import timezone

from approvals.layers import catalogue
from approvals.lifecycle.moves import locked, move
from approvals.models import Request, State
from clauz3.program import digest


def still_fits(request: Request) -> bool:
    """Whether the digest still describes this program, its inputs, and our layers as they are."""
    return digest(request.program, request.inputs, catalogue()) == request.digest


def record_proof(request_id: str, proof: dict[str, Any]) -> None:
    with locked(request_id, State.PROVING) as request:
        request.proof = {**proof, "digest": request.digest}
        request.proved = proof["verdict"] == "proved"
        if request.proved:
            request.expires_at = timezone.now() + settings.REVIEW_LIFETIME
        to = State.PENDING if request.proved else State.UNPROVED
        move(request, to, None, verdict=proof["verdict"])
