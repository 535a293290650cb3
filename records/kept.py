"""Checks what someone kept: a request as the API gave it, or any text with signed documents."""

import json
import re
from collections.abc import Iterator
from typing import Any

import jwt

from clauz3._programs import digest_over
from clauz3._types import wire
from records import cuts, journal
from records.audit import Head
from records.export import Checkpoint
from records.keys import PublicKeys
from records.receipts import Outcome, PreviewReceipt, Receipt, hash_result, sealed
from records.signing import BadDocument, Document

_JWS = re.compile(r"eyJ[\w-]*\.[\w-]*\.[\w-]*", re.ASCII)
_NOT_RUN = ("approved", "cancelled", "expired", "failed", "unproved")
_KINDS = {kind.media_type(): kind for kind in (Receipt, PreviewReceipt, Outcome, Checkpoint)}


def verify(text: str, keys: PublicKeys) -> list[Document]:
    """Raises `BadDocument`, naming the first thing that is wrong."""
    try:
        request = json.loads(text)
    except (ValueError, RecursionError):
        request = None
    if isinstance(request, dict) and "program" in request:
        try:
            return _of_request(request, keys)
        except (KeyError, TypeError, AttributeError, ValueError) as error:
            if isinstance(error, BadDocument):
                raise
            raise BadDocument("this is not a request as the API gives one") from error
    if not (found := list(_in_text(text, keys))):
        raise BadDocument("there is no receipt, outcome or checkpoint in it")
    return found


def heads(documents: list[Document]) -> Iterator[Head]:
    """The points of the audit log that they vouch for."""
    for each in documents:
        if isinstance(each, Outcome):
            yield Head(each.audit_seq, each.audit_hash)
        elif isinstance(each, Checkpoint):
            yield Head(each.seq, each.hash)


def _in_text(text: str, keys: PublicKeys) -> Iterator[Document]:
    for number, line in enumerate(text.split("\n"), start=1):
        for token in _JWS.findall(line):
            try:
                kind = _KINDS.get(str(jwt.get_unverified_header(token).get("typ")), Receipt)
                yield kind.verify(token, keys)
            except (jwt.PyJWTError, BadDocument) as error:
                raise BadDocument(f"line {number}: {error}") from error


def _of_request(request: dict[str, Any], keys: PublicKeys) -> list[Document]:
    if not request["receipt"]:
        raise BadDocument("this request has no receipt")
    receipt, run = Receipt.verify(request["receipt"]["jws"], keys), request["run"]
    calls = run["calls"] if run else []
    # Only what is really gone goes unchecked: `erased_at` is not signed.
    left = (each[name] for each in calls for name in ("arguments", "answer", "error"))
    whole = not request["erased_at"] or any([request["program"], request["inputs"], *left])
    result = run.get("result") if run else None  # the first release had no such field
    signed: dict[str, tuple[Any, Any]] = {
        "id": (request["id"], receipt.sub),
        "digest": (request["digest"], receipt.digest),
        "resumes": (request.get("resumes"), receipt.resumes and receipt.resumes["id"]),
        **_of_proof(request, receipt, whole),
        "receipt.id": (request["receipt"]["id"], receipt.jti),
        "receipt.approved_by": (request["receipt"]["approved_by"], receipt.approved_by),
    }
    if whole:
        digest = digest_over(request["program"], request["inputs"], receipt.layers)
        signed["program` or `inputs"] = digest, receipt.digest
    documents: list[Document] = [receipt]
    if run and run["outcome"]:
        documents.append(outcome := Outcome.verify(run["outcome"], keys))
        signed["run.outcome"] = (outcome.sub, outcome.receipt), (receipt.sub, receipt.jti)
        signed["state"] = request["state"], outcome.state
        if whole and cuts.is_shortened(run):
            raise BadDocument(
                "`run.calls` is shortened. `clauz3 status ID --json` saves the request whole"
            )
        if whole:
            signed["run.calls"] = journal.digest(map(_call, calls)), outcome.journal
        if whole or result is not None:
            signed["run.result"] = hash_result(result), outcome.result
    elif request["state"] not in (["running"] if run else _NOT_RUN):
        raise BadDocument("`run.outcome` is missing")
    for name, (shown, vouched) in signed.items():
        if shown != vouched:
            raise BadDocument(f"`{name}` is not what was signed")
    return documents


def _of_proof(request: dict[str, Any], receipt: Receipt, whole: bool) -> dict[str, tuple[Any, Any]]:
    """What the request shows as proved, each beside what was signed."""
    guarantees, shown = request["guarantees"], request["worst_case"]
    if request["state"] == "unproved":  # by a newer prover, after the approval
        return {"guarantees": (guarantees, []), "worst_case": (shown, [])}
    signed: dict[str, tuple[Any, Any]] = {"guarantees": (guarantees, receipt.guarantees)}
    if (vouched := receipt.worst_case) is not None:
        if not whole and not any(each["arguments"] for each in shown):
            vouched = [each | {"arguments": []} for each in vouched]
        signed["worst_case"] = sealed(shown), vouched
        signed["proof.prover"] = request["proof"]["prover"], receipt.prover
    return signed


def _call(call: dict[str, Any]) -> journal.Call:
    skipped = call["status"] == "skipped"
    if skipped != bool(call.get("done_in")):
        raise BadDocument("`run.calls` is not what was signed")
    done = skipped or call["status"] == "done"
    answered = not call["late"] and (done or call["answer"] is not None)
    return journal.Call(
        number=call["number"],
        tool=call["tool"],
        line=call["line"],
        arguments=wire.dumps(call["arguments"]),
        answer=wire.dumps(call["answer"]) if answered else None,
        error=None if call["late"] else call["error"],
        done_in=call.get("done_in"),
    )
