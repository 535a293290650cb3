"""The ProofPath HTTP profile, 0.1: the context that a caller sends, and our reply."""

import re
from collections.abc import Mapping
from dataclasses import astuple, dataclass
from typing import Literal, Self

from approvals.models import Request, Reversibility

Decision = Literal["ACCEPT", "AUDIT", "HOLD", "REJECT", "BLOCK"]
STATUSES: dict[Decision, int] = {
    "ACCEPT": 200,
    "AUDIT": 200,
    "HOLD": 202,
    "REJECT": 400,
    "BLOCK": 403,
}
PREFIX = "x-proofpath-"
MOST_KEPT = 200  # characters of a header, in the record of an action that was not forwarded
CONTEXT_HEADERS = ("intent-id", "causal-parent", "scope", "reversibility")
# An approval covers the forwarded headers, so those that change on a retry are not forwarded.
FORWARDED = ("content-type", "accept", "if-match", *(PREFIX + name for name in CONTEXT_HEADERS))
NEVER_FORWARDED = re.compile(
    r"authorization|cookie|x-csrftoken|host|connection|upgrade|te|trailer|expect|forwarded"
    r"|traceparent|idempotency-key|accept-encoding|content-length|transfer-encoding"
    r"|(proxy|x-forwarded|x-proofpath|x-http-method|x-method)(-.*)?"
)


@dataclass(frozen=True)
class Reply:
    decision: Decision
    reason: str | None
    message: str
    request: Request | None = None

    @property
    def went(self) -> bool:
        return self.decision in ("ACCEPT", "AUDIT")


@dataclass(frozen=True)
class Context:
    """The caller's ProofPath headers. A field is None if missing, blank or unreadable."""

    intent_id: str | None
    causal_parent: str | None
    scope: str | None
    reversibility: str | None
    human_approval: str | None

    @classmethod
    def of(cls, headers: Mapping[str, str]) -> Self:
        intent, parent, scope, reversibility = (_value(headers, name) for name in CONTEXT_HEADERS)
        known = (reversibility or "").lower()
        approval = _value(headers, "human-approval")
        stated = known if known in Reversibility.values else None
        return cls(intent or None, parent or None, scope or None, stated, approval or None)

    def shortened(self) -> Self:
        return type(self)(*map(_shortened, astuple(self)))


def _shortened(value: str | None) -> str | None:
    """A header is ASCII, so the mark cannot be the caller's."""
    return f"{value[:MOST_KEPT]}…" if value and len(value) > MOST_KEPT else value


def malformed(headers: Mapping[str, str]) -> Reply | None:
    """The profile's first five checks, in its order."""
    reasons = ("MISSING_INTENT", "MISSING_CAUSAL_PARENT", "MISSING_SCOPE", "MISSING_REVERSIBILITY")
    for name, reason in zip(CONTEXT_HEADERS, reasons, strict=True):
        value = _value(headers, name)
        if value is None or (not value and name != "reversibility"):
            return Reply("REJECT", reason, f"Send the header {PREFIX}{name}.")
    if Context.of(headers).reversibility is None:
        known = ", ".join(Reversibility.values)
        return Reply("REJECT", "INVALID_REVERSIBILITY", f"The reversibility is one of {known}.")
    return None


def _value(headers: Mapping[str, str], name: str) -> str | None:
    value = headers.get(PREFIX + name)
    return value.strip() if value is not None and value.isascii() else None
