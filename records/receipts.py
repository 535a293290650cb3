"""The receipt, which permits one run, and the outcome, which says how that run ended.

Times are whole seconds since the epoch. `jti`, `sub`, `iat` and `exp` mean what they do in a JWT.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from clauz3._types import wire
from records.hashing import hash_text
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
    # The first release signed neither of these two.
    worst_case: list[dict[str, Any]] | None = None  # see `sealed`; the gate enforces it too
    prover: int | None = None  # the version whose proof was approved
    approved_by: dict[str, Any]  # such as {"kind": "person", "name": "ann"}
    rules: list[dict[str, Any]] = field(default_factory=list)  # whose clauses it rested on too
    budgets: list[dict[str, Any]] = field(default_factory=list)  # what is reserved for the run
    preview: dict[str, str] | None = None  # `Pin.sealed`, if exactly a preview was approved
    resumes: dict[str, str] | None = None  # `Resumed.sealed`, if it resumes a run
    iat: int
    exp: int

    def claims(self) -> dict[str, Any]:
        """These fields are left out if they are empty: earlier verifiers do not know them."""
        claims = super().claims()
        for name in ("preview", "resumes"):
            if claims[name] is None:
                del claims[name]
        return claims


@dataclass(frozen=True, kw_only=True)
class PreviewReceipt(Receipt):
    """Permits the reads of one preview. It is of another kind, so that no run can use it."""

    KIND = "preview"


@dataclass(frozen=True, kw_only=True)
class Pin:
    """The changes that a preview showed, to which a run is held."""

    id: str  # the preview's
    salt: str  # secret, since the agent reads its receipt and could try guesses against the hash
    clock: int
    complete: bool  # if not, the program goes on after the last of the calls
    calls: list[dict[str, Any]]  # each has its `tool` and its `arguments`

    def sealed(self) -> dict[str, str]:
        content = wire.dumps([self.salt, self.clock, self.complete, self.calls])
        return {"id": self.id, "hash": hash_text(content)}


class Done(NamedTuple):
    """A change that an earlier run made."""

    request: str  # that run's request
    tool: str
    arguments: str  # exact JSON text, as in its journal
    answer: str | None  # likewise. None if it was lost, and a person found that the call happened


@dataclass(frozen=True, kw_only=True)
class Resumed:
    """The run that a request resumes, with the changes that are not to be made again."""

    id: str  # that run's request
    outcome: str  # its JWS. An agent that may not see the calls lacks it, so cannot try guesses
    done: list[Done]  # by that run, and by those that it resumed

    def sealed(self) -> dict[str, str]:
        return {"id": self.id, "hash": hash_text(wire.dumps([self.outcome, self.done]))}


@dataclass(frozen=True, kw_only=True)
class Outcome(Document):
    KIND = "outcome"

    sub: str  # the request's id
    receipt: str  # the receipt's id
    state: str  # succeeded, failed or interrupted
    isolation: str | None  # kernel or limits; None if no sandbox reported back
    journal: str  # records.journal.digest of the run's calls
    result: str | None = None  # `hash_result` of what main returned
    audit_seq: int  # the audit log's head: whoever keeps this can tell if the log is cut later
    audit_hash: str
    iat: int

    def claims(self) -> dict[str, Any]:
        """With no result, the field is left out: the first release's verifier does not know it."""
        claims = super().claims()
        if self.result is None:
            del claims["result"]
        return claims


def sealed(worst_case: Iterable[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """A worst case as a receipt holds it: with a hash in place of each argument's limits.

    Those can quote whole inputs and messages. A receipt must stay small, and is never erased.
    """
    return [
        {**entry, "arguments": [_sealed_argument(each) for each in entry["arguments"]]}
        for entry in worst_case
    ]


def _sealed_argument(argument: Mapping[str, Any]) -> dict[str, str]:
    return {"name": argument["name"], "hash": hash_text(wire.dumps(argument))}


def hash_result(result: object) -> str | None:
    return None if result is None else hash_text(wire.dumps(result))
