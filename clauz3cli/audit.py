"""`clauz3 audit verify`: check an export with nothing but the public keys."""

import argparse
import json
from datetime import UTC, datetime
from pathlib import Path

from clauz3cli.errors import CommandError
from records import export, keys


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    verify = actions.add_parser("verify", help="exit 0 only if the export is whole")
    verify.add_argument("file", type=Path, help="as saved from /api/v1/audit")
    verify.add_argument(
        "--keys", type=Path, required=True, metavar="JWKS_FILE", help="as saved from /api/v1/keys"
    )


def run(args: argparse.Namespace) -> int:
    try:
        public_keys = _keys(args.keys)
        with args.file.open("rb") as lines:
            verified = export.verify(lines, public_keys)
    except OSError as error:
        raise CommandError(f"Cannot read {error.filename}: {error.strerror}.") from error
    except export.BadExport as error:
        print(f"{args.file} is not whole: {error}")
        return 1
    signed = datetime.fromtimestamp(verified.checkpoint.iat, UTC)
    erased = f", {verified.erased} without their content" if verified.erased else ""
    print(f"{args.file} is whole: {verified.events} events{erased}, signed {signed:%F %T} UTC.")
    return 0


def _keys(path: Path) -> keys.PublicKeys:
    try:
        return keys.from_jwks(json.loads(path.read_bytes()))
    except (ValueError, RecursionError) as error:
        raise CommandError(f"Cannot use the keys in {path}: {error}") from error
