import secrets
from collections.abc import Mapping
from typing import Any

from django.conf import settings
from django.db import models
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils import timezone

from approvals.models.agents import Agent
from approvals.models.fields import ExactJSONField
from prover.proof import VERSION


class State(models.TextChoices):
    PROVING = "proving", "Proving"
    UNPROVED = "unproved", "Not proved"
    PENDING = "pending", "Pending"
    NEEDS_INFO = "needs_info", "Needs info"
    APPROVED = "approved", "Approved"
    STANDING = "standing", "Standing"
    REJECTED = "rejected", "Rejected"
    RUNNING = "running", "Running"
    SUCCEEDED = "succeeded", "Succeeded"
    FAILED = "failed", "Failed"
    INTERRUPTED = "interrupted", "Interrupted"
    CANCELLED = "cancelled", "Cancelled"
    EXPIRED = "expired", "Expired"
    SUPERSEDED = "superseded", "Superseded"


IN_REVIEW = (State.PENDING, State.NEEDS_INFO)
AWAITING_RUN = (*IN_REVIEW, State.APPROVED)  # proved, and not yet started
NEED_A_CURRENT_PROOF = (*AWAITING_RUN, State.STANDING)
MAY_YET_RUN = (State.PROVING, *AWAITING_RUN)
OPEN = (*MAY_YET_RUN, State.RUNNING)
ENDED_EARLY = (State.FAILED, State.INTERRUPTED)  # if it has a run
WITH_A_WORKER = (State.PROVING, State.APPROVED, State.RUNNING)


def new_request_id() -> str:
    return f"clr_{secrets.token_hex(12)}"


def partway_lines_of(proof: Mapping[str, Any]) -> list[int]:
    """The lines at which the program may stop after it has changed something."""
    return sorted({each["line"] for each in proof.get("stops", ()) if each["after_change"]})


class Request(models.Model):
    """A program that an agent wants to run. Only `approvals.lifecycle` changes one."""

    LEASE = "claimed_until"  # the lease's column: see approvals.base.leases

    id = models.CharField(primary_key=True, max_length=28, default=new_request_id, editable=False)
    agent = models.ForeignKey(Agent, models.PROTECT, related_name="requests", db_index=False)
    program = models.TextField()
    inputs = ExactJSONField(default=dict)
    intent = models.TextField(blank=True)
    digest = models.CharField(max_length=71)
    idempotency_key = models.CharField(max_length=255, blank=True)
    parent = models.ForeignKey(
        "self", models.PROTECT, null=True, related_name="revisions", db_index=False
    )
    # The nearest earlier revision that was proved, and so that a reviewer may have read.
    baseline = models.ForeignKey(
        "self", models.PROTECT, null=True, related_name="+", db_index=False
    )
    # A run that ended early, whose changes are not made again. See approvals.lifecycle.resuming.
    resumes = models.ForeignKey(
        "self", models.PROTECT, null=True, related_name="resumptions", db_index=False
    )

    # These four are for gateway actions. See approvals.services.gateway.actions.
    route = models.CharField(max_length=100, blank=True)
    needs_approval = models.BooleanField(default=True)  # if false, its route approves it
    held = models.BooleanField(default=False)  # its run must wait until the caller is connected
    traceparent = models.CharField(max_length=55, blank=True)

    # These four are for standing approvals. See approvals.lifecycle.standing.
    standing_days = models.PositiveSmallIntegerField(null=True)  # null unless it asks to stand
    runs_per_day = models.PositiveSmallIntegerField(null=True)
    granted_at = models.DateTimeField(null=True)
    grant = models.ForeignKey(  # of a run
        "self", models.PROTECT, null=True, related_name="uses", db_index=False
    )

    state = models.CharField(max_length=16, choices=State, default=State.PROVING)
    reason = ExactJSONField(default=str)  # why it is in this state; may be empty
    version = models.PositiveIntegerField(default=1)
    proof = ExactJSONField(null=True)
    proved = models.BooleanField(default=False)  # the verdict is `proved` or `bounded`
    prover = models.PositiveIntegerField(default=0)  # the newest prover version that proved it
    # Set when a new proof promises less. Only decisions with a higher id then count.
    votes_after = models.PositiveBigIntegerField(null=True)
    ruling = ExactJSONField(null=True)  # once proved: a governance.rules.evaluation.Ruling
    tool_names = models.TextField(blank=True)  # tool ids with spaces around, for queries
    search_text = models.TextField(blank=True)  # see approvals.lifecycle.searching

    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(null=True)  # while in review, approved or standing
    erased_at = models.DateTimeField(null=True)  # see approvals.lifecycle.retention

    # These three track the wait for a worker. See approvals.lifecycle.attempts.
    attempts = models.PositiveSmallIntegerField(default=0)
    claimed_until = models.DateTimeField(null=True)
    sent_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ("-created_at",)
        indexes = (
            models.Index(fields=["state", "created_at"], name="request_by_state"),
            models.Index(fields=["agent", "created_at"], name="request_by_agent"),
            models.Index(fields=["created_at"], name="request_by_time"),
            models.Index(fields=["agent"], condition=models.Q(state__in=OPEN), name="request_open"),
            models.Index(
                fields=["created_at"], condition=models.Q(erased_at=None), name="request_unerased"
            ),
            models.Index(
                fields=["agent"], condition=models.Q(granted_at__isnull=False), name="grants"
            ),
            # Few requests have these links, and each move writes to every index that has its row.
            *(
                models.Index(fields=[link], condition=~models.Q(**{link: None}), name=f"by_{link}")
                for link in ("parent", "resumes", "grant")
            ),
        )
        constraints = (
            models.UniqueConstraint(
                fields=["agent", "idempotency_key"],
                condition=~models.Q(idempotency_key=""),
                name="one_request_per_idempotency_key",
            ),
            models.CheckConstraint(
                condition=models.Q(standing_days=None) | ~models.Q(state=State.APPROVED),
                name="a_grant_never_runs",
            ),
        )

    def __str__(self) -> str:
        return self.id

    def get_absolute_url(self) -> str:
        return reverse("request", args=[self.id])

    @property
    def url(self) -> str:
        return f"{settings.PUBLIC_URL}{self.get_absolute_url()}"

    @property
    def in_review(self) -> bool:
        return self.state in IN_REVIEW

    @property
    def standing(self) -> dict[str, int] | None:
        """Its terms, if it asks for a standing approval."""
        if self.standing_days is None or self.runs_per_day is None:
            return None
        return {"days": self.standing_days, "runs_per_day": self.runs_per_day}

    @property
    def standing_in_words(self) -> str:
        """Such as "30 days, up to 1 run a day". Empty unless it asks for a standing approval."""
        if not self.standing:
            return ""
        days, runs = self.standing["days"], self.standing["runs_per_day"]
        return f"{days} day{pluralize(days)}, up to {runs:,} run{pluralize(runs)} a day"

    @property
    def inputs_to_prove(self) -> dict[str, Any] | None:
        """None stands for all inputs."""
        return None if self.standing else self.inputs

    @property
    def proof_outdated(self) -> bool:
        """Whether it must be proved again before it is approved or run."""
        return self.state in NEED_A_CURRENT_PROOF and self.prover < VERSION

    @property
    def successor(self) -> str | None:
        """The id of the revision that superseded it."""
        if self.state != State.SUPERSEDED:
            return None
        return self.revisions.values_list("pk", flat=True).first()

    @property
    def overdue(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()

    @property
    def guarantees(self) -> list[dict[str, Any]]:
        """Empty unless proved, so that no page can show an unproved guarantee as true."""
        return list(self.proof["guarantees"]) if self.proved else []

    @property
    def worst_case(self) -> list[dict[str, Any]]:
        return list(self.proof["worst_case"]) if self.proved else []

    @property
    def steps(self) -> list[dict[str, Any]] | None:
        """Its calls, in order: see `prover.check.steps`. None if they are not known."""
        steps: list[dict[str, Any]] | None = self.proof.get("steps") if self.proved else None
        return steps

    @property
    def stops(self) -> list[dict[str, Any]]:
        """Where it may raise. Empty unless the verdict is `bounded`."""
        return list(self.proof.get("stops", ())) if self.proved else []

    @property
    def doomed_calls(self) -> list[dict[str, Any]]:
        """The prover's warnings of calls that a tool is sure to refuse."""
        warnings = self.proof.get("warnings", ()) if self.proved else ()
        return [each for each in warnings if each["code"] == "call-will-fail"]

    @property
    def flows(self) -> list[dict[str, Any]] | None:
        """None if they are not known, as for a proof by an earlier release."""
        flows: list[dict[str, Any]] | None = self.proof.get("flows") if self.proved else None
        return flows

    @property
    def earlier_runs(self) -> list["Request"]:
        """The request that it resumes, the one that that resumes, and so on."""
        found = [self]
        while earlier := found[-1].resumes:
            found.append(earlier)
        return found[1:]

    @property
    def barred_flows(self) -> set[tuple[str, str]]:
        """The source and the sink of each `calls.never_flows` in its guarantees and rules."""
        rules = (self.ruling or {}).get("rested_on", ())
        clauses = [*self.guarantees, *(clause for rule in rules for clause in rule["clauses"])]
        return {
            (str(each["args"].get("source")), str(each["args"].get("sink")))
            for each in clauses
            if each["contract"].endswith("calls.never_flows")
        }

    @property
    def keeps_answers_from_agent(self) -> bool:
        """Whether it, or a run that it resumes, promised that an answer never reaches the agent."""
        runs = [self, *self.earlier_runs]
        return any(sink == "output" for each in runs for _, sink in each.barred_flows)

    @property
    def partway_lines(self) -> list[int]:
        return partway_lines_of(self.proof) if self.proved else []

    @property
    def coverage(self) -> list[dict[str, Any]]:
        return list(self.proof["coverage"]) if self.proof else []

    @property
    def tools(self) -> list[str]:
        if self.tool_names:  # avoids loading the proof when listing requests
            return self.tool_names.split()
        return list(self.proof["tools"]) if self.proof else []
