"""`clauz3 manage`: manage.py, for an installed copy."""

import argparse

from clauz3site.boot import manage


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="try `help`")


def run(args: argparse.Namespace) -> int:
    manage(args.arguments)
    return 0
