"""What a reviewer must see of a request, gathered for the request page and for the admin."""

import re
from contextlib import suppress
from typing import Any

from django.contrib.auth.models import User
from django.utils.functional import SimpleLazyObject

from approvals.base.layers import catalogue
from approvals.governance.policies import quorum
from approvals.lifecycle.revalidation import digest_matches, obstacle
from approvals.models import Choice, Decision, Message, Request, State
from approvals.web.pages.calls import values
from approvals.web.pages.request import cautions, flows, standing, stops
from approvals.web.pages.request.budgets import budgets_of
from approvals.web.pages.request.plan import Plan, plan_of
from approvals.web.pages.request.ruling import ruling_of
from approvals.web.pages.request.source import highlighted
from clauz3._contracts.guarantees import BadGuarantee
from clauz3._contracts.json_form import guarantee_of
from clauz3._types import wire
from clauz3.spec import Preceded, Shares
from records import readable


def card(request: Request, viewer: User) -> dict[str, Any]:
    # If a layer has changed since the request, its current marks and notes may not apply.
    fits = digest_matches(request)
    plan = plan_of(request, trust_marks=fits or not request.in_review)
    promises = [each for each in request.guarantees if not each["empty"]]
    chooses = not plan.is_known or (plan.reads and not plan.changes)
    open_layers = plan.open_layers
    gaps = [_gap(each) for each in request.coverage if each["status"] != "covered"]
    said = _words_in(
        [[each["calls"], each["totals"], each["arguments"]] for each in request.worst_case]
    )
    tells = [(each, _adds_to(plan, said, each)) for each in promises]
    return {
        "approval": request,
        **_review(request, viewer),
        "plan": plan,
        **standing.context(request, plan, viewer),
        "notes": _notes(request) if fits else [],
        "flows": None if request.flows is None else flows.in_words(request.flows, plan.steps),
        "clues": request.proof.get("clues") if chooses else None,
        "promises": promises,
        "telling_promises": [each for each, adds in tells if adds],
        "other_promises": [each for each, adds in tells if not adds],
        "disclaimers": [each for each in request.guarantees if each["empty"]],
        "stops": stops.places(request),
        "promises_at_exit": any(each["at_exit"] for each in request.guarantees),
        "gaps": [each for each in gaps if each["layer"] in open_layers],
        "other_gaps": [each for each in gaps if each["layer"] not in open_layers],
        "odd_addresses": cautions.odd_addresses(request, request.inputs),
        "inputs": [(name, values.html(wire.encode(v))) for name, v in request.inputs.items()],
        # Lazy, since a page that polls is seldom rendered.
        "source_lines": SimpleLazyObject(lambda: highlighted(request.program)),
    }


def _adds_to(plan: Plan, said: set[str], guarantee: dict[str, Any]) -> bool:
    """Whether a guarantee tells more than the plan, whose limits take the guarantees in.

    This only decides what is folded away, so it can go by the words that the two have in common.
    """
    if guarantee.get("proof_only") or guarantee["at_exit"]:
        return True
    own = _words_in([part["value"] for part in guarantee["sentence"] if "value" in part])
    if guarantee["layer"] == "calls":
        own -= _words_in(guarantee["args"].get("tool"))
    uses = [*plan.changes, *plan.reads]
    if all(each.is_known for each in uses if guarantee["layer"] in ("calls", each.naming.layer)):
        return False
    if _relates_calls(guarantee):
        return True
    is_one_call = [each.worst["calls"] for each in plan.changes] == [1]
    return not (own <= said if own else is_one_call)


def _relates_calls(guarantee: dict[str, Any]) -> bool:
    """Whether it ties one call to another, as "backed up first" does. No limit can say that."""
    with suppress(BadGuarantee):  # its layer may have changed
        clauses = guarantee_of(guarantee, catalogue(), {}).clauses
        return any(isinstance(each, Preceded | Shares) for each in clauses)
    return True


def _words_in(data: Any) -> set[str]:
    return {word for text in readable.texts_in(data) for word in re.findall(r"\w+", text.lower())}


def _review(request: Request, viewer: User) -> dict[str, Any]:
    """What has been said, and what the viewer can do."""
    made = list(request.decisions.select_related("reviewer").prefetch_related("reviewer__groups"))
    said = [each for each in made if each.choice != Choice.REQUEST_INFO]  # these are in `messages`
    messages = list(request.messages.select_related("reviewer"))
    thread: list[Decision | Message] = [*said, *messages]
    now = quorum.of(request, decisions=made)
    deciding, voted = now.may_answer(viewer), viewer.pk in now.approvals
    has_answered = any(each.reviewer_id == viewer.pk for each in made)
    unfit = obstacle(request) if request.in_review else None
    budgets = budgets_of(request, now)
    return {
        **budgets,
        **ruling_of(request, budgets.get("demands", ())),
        "messages_seen": len(messages),
        "thread": sorted(thread, key=lambda each: each.created_at),
        "rejection": next((each for each in made if each.choice == Choice.REJECT), None),
        "override": next((each for each in reversed(made) if each.overrides), None),
        "decided": has_answered and (voted or request.state != State.PENDING),
        "quorum": now,
        "obstacle": unfit,
        "why_not": now.why_not(viewer),
        "may_answer": deciding,
        "can_decide": request.in_review and deciding,
        "can_withdraw": deciding
        if request.state in (State.APPROVED, State.STANDING)
        else request.in_review and voted,
    }


def _gap(entry: dict[str, Any]) -> dict[str, Any]:
    """A coverage entry, with each missing contract's wording beside its name."""
    contracts = catalogue().contracts
    missing = []
    for name in entry["missing_recommended"]:
        contract = contracts.get(f"{entry['layer']}.{name}")
        missing.append({"name": name, "wording": contract.outline if contract else ""})
    return {**entry, "missing": missing}


def _notes(request: Request) -> list[str]:
    """What the layers say of their settings, such as that no real mail is sent."""
    layers = catalogue().layers
    tools = filter(None, map(catalogue().tools.get, request.tools))
    changing = dict.fromkeys(each.layer for each in tools if not each.read_only)
    return [note for name in changing if (note := layers[name].settings().note)]
