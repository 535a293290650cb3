"""`clauz3 manage`: Django's management commands, and ours."""

import argparse
from contextlib import nullcontext

from django import db

from clauz3cli.setup import in_one_line, require_migrations
from clauz3site.boot import manage


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="try `help`")


def run(args: argparse.Namespace) -> int:
    with nullcontext() if "--traceback" in args.arguments else in_one_line():
        try:
            manage(args.arguments)
        except db.Error:
            require_migrations()  # the likeliest cause
            raise
    return 0
