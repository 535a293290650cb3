import argparse
import json
from pathlib import Path

from clauz3cli.errors import CommandError
from clauz3cli.terminal import read_text
from records import keys


def add_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--keys", type=Path, required=True, metavar="JWKS_FILE", help="as saved from /api/v1/keys"
    )


def read(path: Path) -> keys.PublicKeys:
    try:
        return keys.from_jwks(json.loads(read_text(str(path))))
    except (ValueError, RecursionError) as error:
        raise CommandError(f"Cannot use the keys in {path}: {error}") from error
