"""The requests behind each tab of the inbox."""

from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db.models import Count, OuterRef, Prefetch, Q, QuerySet, Subquery

from approvals.governance.policies import matching, quorum, visibility
from approvals.lifecycle.moves import expire_overdue
from approvals.models import Choice, Decision, Policy, Request, State
from approvals.models.requests import IN_REVIEW

WAITING = {"me": "Waiting for me", "others": "Waiting for others", "agent": "Waiting for the agent"}
TABS = {**WAITING, "history": "History"}


@dataclass(frozen=True)
class Queues:
    requests: QuerySet[Request]
    conditions: dict[str, Q]  # by tab

    def of(self, tab: str) -> QuerySet[Request]:
        """A tab's requests: oldest first if they are waiting, and newest first in the history."""
        order = "created_at" if tab in WAITING else "-created_at"
        return self.requests.filter(self.conditions[tab]).order_by(order, "pk")

    def counts(self) -> dict[str, int]:
        """Count the waiting tabs. The history is left out, since counting it is slow."""
        counts = {f"n_{tab}": Count("pk", filter=self.conditions[tab]) for tab in WAITING}
        found = self.requests.filter(state__in=IN_REVIEW).aggregate(**counts)
        return {tab: found[f"n_{tab}"] for tab in WAITING}


def queues_of(person: User) -> Queues:
    policies = matching.in_force()
    requests = visibility.visible_requests(person, policies).filter(proved=True)
    expire_overdue(requests.filter(state__in=(*IN_REVIEW, State.APPROVED)))
    pending = Q(state=State.PENDING, agent__suspended_at=None)  # or nobody can approve it
    mine = visibility.approvable_by(person, policies) & ~Q(pk__in=_not_awaiting(person, policies))
    conditions = {
        "me": pending & mine,
        "others": pending & ~mine,
        "agent": Q(state__in=IN_REVIEW) & ~pending,
        "history": ~Q(state__in=IN_REVIEW),
    }
    return Queues(requests, conditions)


def _not_awaiting(person: User, policies: list[Policy]) -> list[str]:
    """The ids of partly approved requests to which this person's approval would add nothing."""
    approvals = Decision.objects.filter(request=OuterRef("pk"), choice=Choice.APPROVE)
    decisions = Decision.objects.select_related("reviewer").prefetch_related("reviewer__groups")
    begun = (
        # Not Exists(), which Postgres answers by reading every decision ever made.
        Request.objects.alias(approval=Subquery(approvals.values("pk")[:1]))
        .filter(state=State.PENDING, approval__isnull=False)
        .select_related("agent")
        .only("tool_names", "agent", "votes_after", "prover")
        .prefetch_related(Prefetch("decisions", decisions))
    )
    return [r.pk for r in begun if not quorum.of(r, policies, r.decisions.all()).awaits(person)]
