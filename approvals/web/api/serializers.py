"""A request, as clients read it."""

from typing import Any, cast

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from approvals.base import earlier_runs
from approvals.lifecycle.moves import MOVES
from approvals.models import Agent, Call, Decision, Message, Receipt, Request, Run, State
from approvals.web import api_types
from approvals.web.api.schema import shape, shaped
from clauz3._types import wire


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


class CallSerializer(serializers.ModelSerializer[Call]):
    arguments = serializers.SerializerMethodField()
    answer = serializers.SerializerMethodField()
    error = serializers.CharField(allow_null=True, allow_blank=True)
    status = serializers.ChoiceField(["calling", "done", "failed", "unknown", "skipped"])
    done_in = serializers.SerializerMethodField()
    found_by = serializers.CharField(source="found_by.username", allow_null=True)

    class Meta:
        model = Call
        fields = (
            "number",
            "tool",
            "line",
            "arguments",
            "status",
            "answer",
            "error",
            "done_in",
            "late",
            "happened",
            "finding",
            "found_by",
        )

    @extend_schema_field(shape(dict[str, Any]))
    def get_arguments(self, call: Call) -> Any:
        return wire.loads(call.arguments)

    @extend_schema_field(shape(Any))
    def get_answer(self, call: Call) -> Any:
        return wire.loads(call.answer) if call.answer else None

    def get_done_in(self, call: Call) -> str | None:
        return call.done_in or None


class RunSerializer(serializers.ModelSerializer[Run]):
    calls = CallSerializer(many=True)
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
            "output",
            "result",
            "not_reached",
            "outcome",
        )


class RequestSerializer(serializers.ModelSerializer[Request]):
    agent = serializers.CharField(source="agent.name")
    settled = serializers.SerializerMethodField()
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

    def get_superseded_by(self, request: Request) -> str | None:
        return request.successor

    def get_to_resume(self, request: Request) -> str | None:
        return earlier_runs.to_resume(request)

    def get_settled(self, request: Request) -> bool:
        # There is nothing more to wait for, and a client that does not know the state must stop.
        return request.state not in MOVES or request.state == State.STANDING


class _NewRequestSerializer(RequestSerializer):
    """For a request that is still proving. It saves four queries for rows that cannot exist yet."""

    messages = serializers.ListField(source="none", default=list)  # type: ignore[assignment]
    decisions = serializers.ListField(source="none", default=list)  # type: ignore[assignment]
    receipt = serializers.ReadOnlyField(source="none", default=None)  # type: ignore[assignment]
    run = serializers.ReadOnlyField(source="none", default=None)  # type: ignore[assignment]


_FOR_THE_PAGE = ("steps", "clues", "parameters")  # They would only tell an agent what it wrote
_WITHHELD = "The run ended early. Its calls and their errors are kept from the agent: ask a person."
# Reused, because they hold no state and are slow to construct.
_ANY, _NEW = RequestSerializer(), _NewRequestSerializer()


def as_json(request: Request, reader: object) -> dict[str, Any]:
    data = (_NEW if request.state == State.PROVING else _ANY).to_representation(request)
    if isinstance(reader, Agent) and data["run"] and request.keeps_answers_from_agent:
        # The calls have the answers, and the outcome has a hash that guesses could be tried on.
        data["run"] |= {"calls": [], "outcome": None, "line": None}
        succeeded = request.state == State.SUCCEEDED
        data["reason"] = "" if succeeded else earlier_runs.with_offer(request, _WITHHELD)
    return data


def proof_as_json(stored: dict[str, Any] | None) -> api_types.Proof | None:
    """A stored proof, with the fields filled in that an earlier release did not store."""
    absent: dict[str, Any] = {"stops": [], "warnings": [], "flows": None, "prover": 0}
    absent["input_flows"] = None
    kept = {name: v for name, v in (stored or {}).items() if name not in _FOR_THE_PAGE}
    return cast(api_types.Proof, stored and kept | {n: kept.get(n, absent[n]) for n in absent})
