"""Counts a request's approvals against the number that its policies require."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.contrib.auth.models import User

from approvals.base import roles
from approvals.governance.policies import matching
from approvals.models import Budget, Choice, Decision, Policy, Request


@dataclass(frozen=True)
class Tally:
    policy: Policy
    approvers: list[User]

    @property
    def missing(self) -> int:
        return max(0, self.policy.approvals - len(self.approvers))


@dataclass(frozen=True)
class Quorum:
    """A person's approval counts once for each policy, and only while they may still approve.

    Approvals count together only if they pin the same preview, or none. The latest sets which.
    """

    request: Request
    policies: list[Policy]
    approvals: dict[int, Decision]  # by reviewer id; not withdrawn, and valid for the current proof

    @property
    def needs_preview(self) -> Policy | None:
        """A policy that lets only a pinned approval count."""
        return next((each for each in self.policies if each.needs_preview), None)

    @property
    def votes(self) -> list[Decision]:
        valid = [
            each
            for each in self.approvals.values()
            if not self.why_not(each.reviewer) and (each.preview_id or not self.needs_preview)
        ]
        latest = max(valid, key=lambda each: each.pk, default=None)
        return [each for each in valid if latest and each.preview_id == latest.preview_id]

    @property
    def preview_id(self) -> str | None:
        """The preview that the votes pin."""
        return next((each.preview_id for each in self.votes), None)

    @property
    def names(self) -> list[str]:
        return [each.reviewer.username for each in self.votes]

    @property
    def policy_versions(self) -> dict[str, int]:
        return {each.name: each.version for each in self.policies if each.pk}

    def counts(self, person: User) -> bool:
        return any(each.reviewer_id == person.pk for each in self.votes)

    @property
    def tallies(self) -> list[Tally]:
        people = [each.reviewer for each in self.votes]
        return [
            Tally(policy, [each for each in people if matching.counts_for(policy, each)])
            for policy in self.policies
        ]

    @property
    def met(self) -> bool:
        return not any(each.missing for each in self.tallies)

    def is_met_with(self, person: User) -> bool:
        """Whether their approval would be the last that it needs."""
        adds = not self.counts(person)
        return all(
            each.missing <= (adds and matching.counts_for(each.policy, person))
            for each in self.tallies
        )

    def overrides(self, budget: Budget) -> bool:
        """Whether an approving admin overrode this budget, at its current version."""
        admins = (each for each in self.votes if roles.is_admin(each.reviewer))
        return any(each.overrides.get(budget.name) == budget.version for each in admins)

    def may_answer(self, person: User) -> bool:
        """Whether they may reject, ask, withdraw or stop. Any admin may: none runs anything."""
        return roles.is_admin(person) or any(matching.counts_for(p, person) for p in self.policies)

    def why_not(self, person: User) -> str | None:
        """Why this person cannot approve, if they cannot."""
        if not any(matching.counts_for(each, person) for each in self.policies):
            groups = " or ".join(sorted({each.group or "reviewer" for each in self.policies}))
            return f"Only people in the group {groups} can approve this."
        barring = [each.name for each in self.policies if each.owner_barred]
        if barring and person.pk == self.request.agent.owner_id:
            return f'You own this agent, so the policy "{barring[0]}" does not let you approve.'
        return None

    def awaits(self, person: User) -> bool:
        """Whether their approval would help. If enough are already in, anyone's finishes it."""
        if self.why_not(person):
            return False
        short = [each.policy for each in self.tallies if each.missing]
        helps = any(matching.counts_for(each, person) for each in short)
        return not short or (helps and not self.counts(person))


def of(
    request: Request,
    policies: Iterable[Policy] | None = None,
    decisions: Iterable[Decision] | None = None,
) -> Quorum:
    """The request's quorum. Pass `policies` and `decisions`, if loaded, to save queries."""
    if decisions is None:
        decisions = request.decisions.select_related("reviewer").prefetch_related(
            "reviewer__groups"
        )
    approvals: dict[int, Decision] = {}
    for decision in decisions:
        if decision.choice == Choice.APPROVE and decision.pk > (request.votes_after or 0):
            approvals[decision.reviewer_id] = decision
        elif decision.choice == Choice.WITHDRAW:
            approvals.pop(decision.reviewer_id, None)
    if any(each.preview_id for each in approvals.values()):
        current = {
            None,
            *request.previews.filter(prover=request.prover).values_list("pk", flat=True),
        }
        approvals = {who: each for who, each in approvals.items() if each.preview_id in current}
    return Quorum(request, matching.governing(request, policies), approvals)


def awaited(request: Request) -> list[User]:
    """Everyone whose approval would help."""
    quorum = of(request)
    return [each for each in roles.deciders() if quorum.awaits(each)]
