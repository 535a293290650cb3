"""Approving a request, by people, a rule or a grant: charging budgets, and signing a receipt."""

from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.utils import timezone

from approvals.base import earlier_runs
from approvals.base.errors import OverBudget
from approvals.base.layers import catalogue
from approvals.base.signing import signing_key
from approvals.base.sql import rows
from approvals.governance.budgets import ledger
from approvals.governance.policies.quorum import Quorum
from approvals.lifecycle import standing
from approvals.lifecycle.moves import move
from approvals.models import Preview, Receipt, Request, Route, State
from clauz3._programs import layer_digests
from records import receipts


def approve(
    request: Request,
    by: User | None,
    reason: str,
    quorum: Quorum | None = None,
    grant: Request | None = None,
) -> None:
    """Approve a locked request. With no `quorum` and no `grant`, a rule or a route is approving.

    Hold governance. Raises `OverBudget`, having changed nothing, unless an admin in the quorum
    has overridden it.
    """
    demands, charges = ledger.reservation(request)
    short = [each for each in demands if not each.fits]
    if binding := [each for each in short if not (quorum and quorum.overrides(each.budget))]:
        raise OverBudget(" ".join(each.shortfall for each in binding))
    pinned = request.previews.get(pk=quorum.preview_id) if quorum and quorum.preview_id else None
    approver = standing.as_approver(grant) if grant else _approver(request, by, quorum)
    receipt = _signed_receipt(request, approver, [each.signed for each in demands], pinned)
    request.grant, request.expires_at = grant, receipt.expires_at
    move(
        request,
        State.APPROVED,
        by,
        reason,
        changed=["grant"],
        along=[rows.insert(receipt), *charges],
        verdict=request.proof["verdict"],
        receipt=receipt.id,
        approved_by=receipt.approved_by,
        overridden=[each.budget.name for each in short],
        **({"preview": pinned.id} if pinned else {}),
    )


def _approver(request: Request, by: User | None, quorum: Quorum | None) -> dict[str, Any]:
    if by and quorum:
        return {
            "kind": "person",
            "name": by.username,
            "people": quorum.names,
            "policies": quorum.policy_versions,
        }
    if request.ruling["action"] != "approve":
        route = Route.objects.get(name=request.route)
        return {"kind": "route", "name": route.name, "version": route.version}
    rule = request.ruling["rule"]
    return {"kind": "rule", "name": rule["name"], "version": rule["version"]}


def terms_of(request: Request) -> dict[str, Any]:
    """The fields that the receipts of its run and of its previews have in common."""
    resumed = earlier_runs.to_skip(request)
    return {
        "sub": request.id,
        "digest": request.digest,
        "layers": layer_digests(request.program, catalogue()),
        "guarantees": request.guarantees,
        "worst_case": receipts.sealed(request.worst_case),
        "prover": request.proof["prover"],
        "rules": request.ruling["rested_on"],
        "resumes": resumed.sealed() if resumed else None,
    }


def _signed_receipt(
    request: Request,
    approved_by: dict[str, Any],
    budgets: list[dict[str, Any]],
    pinned: Preview | None,
) -> Receipt:
    now = timezone.now().replace(microsecond=0)  # a JWS counts whole seconds
    receipt = Receipt(
        request=request,
        approved_by=approved_by,
        preview=pinned,
        issued_at=now,
        expires_at=now + settings.RECEIPT_LIFETIME,
    )
    receipt.jws = receipts.Receipt(
        jti=receipt.id,
        **terms_of(request),
        tools=request.tools,
        approved_by=approved_by,
        budgets=budgets,
        preview=pinned.pin.sealed() if pinned else None,
        iat=int(receipt.issued_at.timestamp()),
        exp=int(receipt.expires_at.timestamp()),
    ).sign(signing_key())
    return receipt
