"""What clients send."""

from typing import Any

from rest_framework import serializers

from approvals.base.errors import TooLarge
from approvals.base.tool_search import MOST_QUERY
from approvals.base.validation import Body, Payload, Text, Whole
from approvals.lifecycle.review import MAX_TEXT
from approvals.lifecycle.standing import MOST_DAYS, MOST_RUNS_PER_DAY
from approvals.models import Choice, State
from clauz3._programs import MAX_BYTES
from clauz3._types import wire

MAX_INPUT_BYTES = 256 * 1024
MAX_WAIT_SECONDS = 60


class Draft(Body):
    program = Text(trim_whitespace=False, allow_blank=True)
    inputs = serializers.DictField(allow_null=True, default=None)

    def validate_program(self, program: str) -> str:
        check_size("program", len(program.encode()), MAX_BYTES)
        return program

    def validate_inputs(self, inputs: dict[str, Any] | None) -> dict[str, Any] | None:
        check_size("inputs", len(wire.dumps(inputs)), MAX_INPUT_BYTES)
        return inputs


def _count(most: int, why: str) -> Whole:
    faults = ("required", "null", "invalid", "min_value", "max_value")
    said = dict.fromkeys(faults, f"{why} Give a whole number from 1 to {most:,}.")
    return Whole(min_value=1, max_value=most, error_messages={**said})


class Standing(Body):
    days = _count(MOST_DAYS, "A standing approval must end.")
    runs_per_day = _count(MOST_RUNS_PER_DAY, "A standing approval must limit its runs.")


class Purpose(Body):
    intent = Text(max_length=MAX_TEXT, allow_blank=True, allow_null=True, default="")
    once = serializers.BooleanField(default=False)

    def validate_intent(self, intent: str | None) -> str:
        return intent or ""


class SingleCall(Purpose):
    tool = Text(max_length=300)
    arguments = serializers.DictField(default=dict)


class Submission(Draft, Purpose):
    standing = Standing(allow_null=True, default=None)
    parent = Text(max_length=100, allow_null=True, default=None)  # type: ignore[assignment]
    resumes = Text(max_length=100, allow_null=True, default=None)

    def validate_inputs(self, inputs: dict[str, Any] | None) -> dict[str, Any]:
        return super().validate_inputs(inputs) or {}


class Decision(Body):
    decision = serializers.ChoiceField(Choice.choices)
    digest = Text()
    comment = Text(max_length=MAX_TEXT, allow_blank=True, allow_null=True, default="")
    override_budget = serializers.BooleanField(default=False)
    prover = serializers.IntegerField(allow_null=True, default=None)
    preview = Text(max_length=100, allow_null=True, default=None)


class Finding(Body):
    number = Whole(min_value=1, max_value=2**31 - 1)
    happened = serializers.BooleanField()
    comment = Text(max_length=MAX_TEXT)


class PreviewQuery(Payload):
    offset = serializers.IntegerField(min_value=0, default=0)
    limit = serializers.IntegerField(min_value=0, allow_null=True, default=None)


class Answer(Body):
    text = Text(max_length=MAX_TEXT)


class WaitQuery(Payload):
    after = serializers.IntegerField(min_value=0, default=0)
    timeout = serializers.FloatField(min_value=0, default=30)
    until = serializers.ChoiceField(["change", "attention"], default="change")

    def validate_timeout(self, timeout: float) -> float:
        return min(MAX_WAIT_SECONDS, timeout)


class ListQuery(Payload):
    state = serializers.ChoiceField(State.choices, required=False)
    grant = Text(required=False, max_length=100)


class CallsQuery(Payload):
    after = serializers.IntegerField(min_value=0, max_value=10**9, default=0)


class ToolsQuery(Payload):
    id = Text(required=False, max_length=300, allow_blank=True)


class SearchQuery(Payload):
    q = Text(max_length=MOST_QUERY, allow_blank=True, default="")
    page = serializers.IntegerField(min_value=1, max_value=10**6, default=1)


def check_size(field: str, size: int, limit: int) -> None:
    if size > limit:
        raise TooLarge("too-large", f"`{field}` is {size:,} bytes, and the limit is {limit:,}.")
