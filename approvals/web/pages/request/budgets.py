"""What a request's page says about budgets."""

import base64
from typing import Any

from approvals.governance.budgets import ledger
from approvals.governance.policies.quorum import Quorum
from approvals.models import Request, State
from clauz3._types import wire


def budgets_of(request: Request, quorum: Quorum) -> dict[str, Any]:
    if request.in_review:
        demands = ledger.demands(request)
        short = [each.budget for each in demands if not each.fits]
        return {"demands": demands, "exceeded": not all(map(quorum.overrides, short))}
    return {"reservations": _reservations(request)} if hasattr(request, "receipt") else {}


def _reservations(request: Request) -> list[dict[str, Any]]:
    """Read from the receipt, since a budget may have been changed or deleted since."""
    # The signature is not checked: this is only for display, and the key may be gone.
    payload = base64.urlsafe_b64decode(request.receipt.jws.split(".")[1] + "==")
    charges = request.charges.all()

    def settled(signed: dict[str, Any]) -> int | None:
        """The amount used, or None if the proof had no such total and so none was charged."""
        own = [c.amount for c in charges if c.tool in signed["tools"] and c.sum == signed["sum"]]
        return sum(own) if own or signed["reserved"] is not None else None

    is_open = request.state in (State.APPROVED, State.RUNNING)
    return [
        signed | {"is_open": is_open, "settled": settled(signed)}
        for signed in wire.loads(payload.decode())["budgets"]
    ]
