"""The receipt, which permits one run, and the outcome, which says how that run ended.

Times are whole seconds since the epoch. `jti`, `sub`, `iat` and `exp` mean what they do in a JWT.
"""

from dataclasses import dataclass, field
from typing import Any

from records.signing import Document


@dataclass(frozen=True, kw_only=True)
class Receipt(Document):
    KIND = "receipt"

    jti: str  # the receipt's id
    sub: str  # the request's id
    digest: str  # of the program, its inputs and its layers
    layers: dict[str, str] = field(default_factory=dict)  # their digests, which `digest` covers
    guarantees: list[dict[str, Any]]  # what the approval rested on; the gate enforces these
    tools: list[str]  # all that the approver was told the program can call
    approved_by: dict[str, Any]  # such as {"kind": "person", "name": "ann"}
    rules: list[dict[str, Any]] = field(default_factory=list)  # whose clauses it rested on too
    budgets: list[dict[str, Any]] = field(default_factory=list)  # what is reserved for the run
    iat: int
    exp: int


@dataclass(frozen=True, kw_only=True)
class Outcome(Document):
    KIND = "outcome"

    sub: str  # the request's id
    receipt: str  # the receipt's id
    state: str  # succeeded, failed or interrupted
    isolation: str | None  # kernel or limits; None if no sandbox reported back
    journal: str  # records.journal.digest of the run's calls
    audit_seq: int  # the audit log's head: whoever keeps this can tell if the log is cut later
    audit_hash: str
    iat: int
