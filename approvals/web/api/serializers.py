"""A request, as clients read it."""

from collections.abc import Sequence
from typing import Any, NamedTuple, cast

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from approvals.base import earlier_runs, governed
from approvals.lifecycle.moves import MOVES
from approvals.models import Agent, Decision, Message, Receipt, Request, Run, State
from approvals.web import api_types, excerpts
from approvals.web.api.schema import shape, shaped
from approvals.web.excerpts import Excerpt


class Room(NamedTuple):
    """How much of one run's calls an answer gives."""

    calls: int
    bytes: int


ALONE, LISTED = Room(1000, 2**20), Room(100, 2**16)


class MessageSerializer(serializers.ModelSerializer[Message]):
    class Meta:
        model = Message
        fields = ("kind", "author", "text", "created_at")


class DecisionSerializer(serializers.ModelSerializer[Decision]):
    decision = serializers.CharField(source="choice")
    reviewer = serializers.CharField(source="reviewer.username")

    class Meta:
        model = Decision
        fields = ("decision", "reviewer", "digest", "comment", "created_at")


class ReceiptSerializer(serializers.ModelSerializer[Receipt]):
    approved_by = shaped(dict[str, Any])

    class Meta:
        model = Receipt
        fields = ("id", "approved_by", "issued_at", "expires_at", "jws")


class CallSerializer(serializers.Serializer[Excerpt]):
    number = serializers.IntegerField(source="call.number")
    tool = serializers.CharField(source="call.tool")
    line = serializers.IntegerField(source="call.line")
    arguments = shaped(dict[str, Any], source="arguments.data")
    status = serializers.ChoiceField(
        ["calling", "done", "failed", "unknown", "skipped"], source="call.status"
    )
    answer = shaped(Any, source="answer.data")
    error = serializers.CharField(source="call.error", allow_null=True, allow_blank=True)
    done_in = serializers.SerializerMethodField()
    late = serializers.BooleanField(source="call.late")
    happened = serializers.BooleanField(source="call.happened", allow_null=True)
    finding = serializers.CharField(source="call.finding", allow_blank=True)
    found_by = serializers.CharField(source="call.found_by.username", allow_null=True)

    def get_done_in(self, excerpt: Excerpt) -> str | None:
        return excerpt.call.done_in or None


class RunSerializer(serializers.ModelSerializer[Run]):
    # `as_json` fills in these two.
    calls = CallSerializer(many=True, source="none", default=list)
    call_counts = shaped(api_types.CallCounts | None, source="none", default=None)
    output = serializers.CharField()
    result = shaped(Any)
    not_reached = shaped(list[str])

    class Meta:
        model = Run
        fields = (
            "started_at",
            "finished_at",
            "code",
            "line",
            "isolation",
            "calls",
            "call_counts",
            "output",
            "result",
            "not_reached",
            "outcome",
        )


class RequestSerializer(serializers.ModelSerializer[Request]):
    agent = serializers.CharField(source="agent.name")
    settled = serializers.SerializerMethodField()
    paused = serializers.SerializerMethodField()
    superseded_by = serializers.SerializerMethodField()
    to_resume = serializers.SerializerMethodField()
    reason = serializers.CharField()
    inputs = shaped(dict[str, Any])
    standing = shaped(api_types.Standing | None)
    proof = serializers.SerializerMethodField()
    proof_outdated = serializers.BooleanField()
    guarantees = shaped(list[api_types.Guarantee])
    coverage = shaped(list[api_types.Coverage])
    worst_case = shaped(list[api_types.WorstCase])
    messages = MessageSerializer(many=True)
    decisions = DecisionSerializer(many=True)
    receipt = ReceiptSerializer(allow_null=True)
    run = RunSerializer(allow_null=True)

    class Meta:
        model = Request
        fields = (
            "id",
            "url",
            "state",
            "settled",
            "paused",
            "reason",
            "version",
            "digest",
            "agent",
            "program",
            "inputs",
            "intent",
            "route",
            "standing",
            "grant",
            "parent",
            "superseded_by",
            "resumes",
            "to_resume",
            "created_at",
            "updated_at",
            "expires_at",
            "erased_at",
            "proof",
            "proof_outdated",
            "guarantees",
            "coverage",
            "worst_case",
            "messages",
            "decisions",
            "receipt",
            "run",
        )

    @extend_schema_field(shape(api_types.Proof | None))
    def get_proof(self, request: Request) -> Any:
        return proof_as_json(request.proof)

    def get_paused(self, request: Request) -> bool:
        return request.state == State.APPROVED and governed.paused()

    def get_superseded_by(self, request: Request) -> str | None:
        return request.successor

    def get_to_resume(self, request: Request) -> str | None:
        return earlier_runs.to_resume(request)

    def get_settled(self, request: Request) -> bool:
        # There is nothing more to wait for, and a client that does not know the state must stop.
        return request.state not in MOVES or request.state == State.STANDING


class _UnreviewedSerializer(RequestSerializer):
    """For a request that no person has seen. It saves two queries for rows that cannot exist."""

    messages = serializers.ListField(source="none", default=list)  # type: ignore[assignment]
    decisions = serializers.ListField(source="none", default=list)  # type: ignore[assignment]


class _NewRequestSerializer(_UnreviewedSerializer):
    """For a request that is still proving. It saves two more."""

    receipt = serializers.ReadOnlyField(source="none", default=None)  # type: ignore[assignment]
    run = serializers.ReadOnlyField(source="none", default=None)  # type: ignore[assignment]


_FOR_THE_PAGE = ("steps", "clues", "parameters")  # They would only tell an agent what it wrote
_WITHHELD = "The run ended early. Its calls and their errors are kept from the agent: ask a person."
# Reused, because they hold no state and are slow to construct.
_ANY, _UNREVIEWED, _NEW = RequestSerializer(), _UnreviewedSerializer(), _NewRequestSerializer()
_CALL = CallSerializer()


def as_json(request: Request, reader: object) -> dict[str, Any]:
    return all_as_json([request], reader, ALONE)[0]


def all_as_json(requests: Sequence[Request], reader: object, room: Room) -> list[dict[str, Any]]:
    """Select each one's agent, receipt and run with it."""
    answers = [_serializer_for(each).to_representation(each) for each in requests]
    shown = []
    for request, data in zip(requests, answers, strict=True):
        if data["run"] and is_withheld(request, reader):
            # The calls have the answers, and the outcome has a hash that guesses could be tried on.
            data["run"] |= {"outcome": None, "line": None}
            succeeded = request.state == State.SUCCEEDED
            data["reason"] = "" if succeeded else earlier_runs.with_offer(request, _WITHHELD)
        elif data["run"]:
            shown.append((request.run, data["run"]))
    found = calls_of([run for run, _ in shown], room)
    for run, data in shown:
        calls, has_more = found[run.pk]
        data["calls"] = [_CALL.to_representation(each) for each in calls]
        data["call_counts"] = excerpts.counts(run) if has_more else _counted(calls)
    return answers


def is_withheld(request: Request, reader: object) -> bool:
    """Whether the reader may not see its calls."""
    return isinstance(reader, Agent) and request.keeps_answers_from_agent


def calls_of(runs: list[Run], room: Room, after: int = 0) -> dict[int, tuple[list[Excerpt], bool]]:
    """By each run's id: those of its calls that there is room for, and whether more follow."""
    if not runs:
        return {}
    by_id = {run.pk: run for run in runs}
    found: dict[int, list[Excerpt]] = {pk: [] for pk in by_id}
    for each in excerpts.numbered(by_id, after + 1, after + room.calls + 1):
        each.call.run = by_id[each.call.run_id]
        found[each.call.run_id].append(each)
    chosen = {pk: excerpts.chosen(calls[: room.calls], room.bytes) for pk, calls in found.items()}
    excerpts.fill(each for calls in chosen.values() for each in calls)
    return {pk: (calls, len(calls) < len(found[pk])) for pk, calls in chosen.items()}


def _counted(calls: list[Excerpt]) -> api_types.CallCounts:
    statuses = [each.call.status for each in calls]
    failed, skipped = statuses.count("failed"), statuses.count("skipped")
    return {"total": len(statuses), "failed": failed, "skipped": skipped}


def _serializer_for(request: Request) -> RequestSerializer:
    if request.state == State.PROVING:
        return _NEW
    # Once a rule, a route or a grant has approved it, all that a person can do is to cancel it.
    unasked = hasattr(request, "receipt") and request.receipt.approved_by["kind"] != "person"
    return _UNREVIEWED if unasked and request.state != State.CANCELLED else _ANY


def proof_as_json(stored: dict[str, Any] | None) -> api_types.Proof | None:
    """A stored proof, with the fields filled in that an earlier release did not store."""
    absent: dict[str, Any] = {"stops": [], "warnings": [], "flows": None, "prover": 0}
    absent["input_flows"] = None
    kept = {name: v for name, v in (stored or {}).items() if name not in _FOR_THE_PAGE}
    return cast(api_types.Proof, stored and kept | {n: kept.get(n, absent[n]) for n in absent})
