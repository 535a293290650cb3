"""`clauz3 audit verify`: check an export with nothing but the public keys."""

import argparse
from datetime import UTC, datetime
from pathlib import Path

from clauz3cli import keys
from clauz3cli.errors import CommandError
from clauz3cli.terminal import read_text, say
from records import export, kept
from records.audit import Head
from records.signing import BadDocument


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    verify = actions.add_parser("verify", help="exit 0 only if the export is whole")
    verify.add_argument("file", type=Path, help="as saved from /api/v1/audit")
    keys.add_option(verify)
    verify.add_argument(
        "--against",
        action="append",
        default=[],
        metavar="FILE",
        help="outcomes or checkpoints that were kept, and that the log must hold; may be repeated",
    )


def run(args: argparse.Namespace) -> int:
    public_keys, heads = keys.read(args.keys), list[Head]()
    for name in args.against:
        try:
            found = list(kept.heads(kept.verify(read_text(name), public_keys)))
        except BadDocument as error:
            raise CommandError(f"Cannot use {name}: {error}.") from error
        if not found:
            raise CommandError(f"Cannot use {name}: it has no outcome or checkpoint.")
        heads += found
    try:
        with args.file.open("rb") as lines:
            verified = export.verify(lines, public_keys, heads)
    except OSError as error:
        raise CommandError(f"Cannot read {args.file}: {error.strerror}.") from error
    except export.BadExport as error:
        say([f"{args.file} is not whole: {error}"])
        return 1
    signed = datetime.fromtimestamp(verified.checkpoint.iat, UTC)
    erased = f", {verified.erased} without their content" if verified.erased else ""
    say([f"{args.file} is whole: {verified.events} events{erased}, signed {signed:%F %T} UTC."])
    return 0
