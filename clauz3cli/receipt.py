"""`clauz3 receipt verify`: check a receipt and an outcome with nothing but the public keys."""

import argparse
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from clauz3cli import keys
from clauz3cli.terminal import read_text, say
from records import kept
from records.export import Checkpoint
from records.receipts import Outcome, PreviewReceipt, Receipt
from records.signing import BadDocument, Document


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    verify = actions.add_parser("verify", help="exit 0 only if all in it is as it was signed")
    verify.add_argument("file", help="a request's JSON, or any text with signed documents in it")
    keys.add_option(verify)


def run(args: argparse.Namespace) -> int:
    public_keys, text = keys.read(args.keys), read_text(args.file)
    try:
        documents = kept.verify(text, public_keys)
    except BadDocument as error:
        say([f"{args.file} does not verify: {error}."])
        return 1
    say(line for each in documents for line in _says(each))
    if all(isinstance(each, Receipt) for each in documents):
        say(["There is no outcome in it, so nothing shows whether or how it ran."])
    return 0


def _says(document: Document) -> Iterator[str]:
    match document:
        case PreviewReceipt(approved_by=by):
            asked = f"{by['name']} previewed {document.sub} {_when(document.iat)}"
            yield f"Preview {document.jti}: {asked}. This approves no run."
        case Receipt(approved_by=by):
            kind = "standing approval" if by["kind"] == "standing" else by["kind"]
            who = " and ".join(by.get("people") or [f"the {kind} {by['name']}"])
            yield f"Receipt {document.jti}: {who} approved {document.sub} {_when(document.iat)}."
            if by["kind"] == "standing":
                yield f"  That standing approval was given by {' and '.join(by['approvers'])}."
            yield from (f"  {each['text']}" for each in document.guarantees)
            yield from map(_most, document.worst_case or ())
            if document.preview:
                yield f"  Exactly the changes of the preview {document.preview['id']}."
        case Outcome():
            yield f"Outcome of {document.receipt}: {document.state} {_when(document.iat)}."
        case Checkpoint():
            yield f"Checkpoint: the log had {document.seq} events {_when(document.iat)}."


def _most(entry: dict[str, Any]) -> str:
    totals = {f"total {name}": most for name, most in entry["totals"].items()}
    limits = (
        f"{name} without limit" if most is None else f"{name} at most {most}"
        for name, most in {"calls": entry["calls"], **totals}.items()
    )
    return f"  {entry['tool']}: {', '.join(limits)}."


def _when(seconds: int) -> str:
    return f"on {datetime.fromtimestamp(seconds, UTC):%F at %T} UTC"
