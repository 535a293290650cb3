"""`clauz3 status`: show a request, and perhaps go on waiting for it."""

import argparse

from clauz3cli import following, options
from clauz3cli.client import Client


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_id(parser)
    parser.add_argument(
        "--wait",
        type=options.seconds,
        default=0,
        metavar="SECONDS",
        help="for the outcome or a question",
    )
    parser.epilog = following.EXIT_CODES


def run(args: argparse.Namespace) -> int:
    with Client.from_environment() as client:
        return following.follow(client, client.status(args.id), args.wait, args.json)
