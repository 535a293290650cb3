"""`clauz3 run`: submit a program, wait, and print what came of it."""

import argparse
import sys

from clauz3cli import following, options
from clauz3cli.client import Client
from clauz3cli.terminal import read_text, say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_program(parser)
    parser.add_argument("--intent", default="", help="tell the reviewer what it is for")
    parser.add_argument("--parent", metavar="ID", help="the request that this one revises")
    parser.add_argument(
        "--resumes", metavar="ID", help="a run that ended early: what it did is not done again"
    )
    parser.add_argument(
        "--wait",
        type=options.seconds,
        metavar="SECONDS",
        help="return after this long, or at a question",
    )
    parser.epilog = following.EXIT_CODES


def run(args: argparse.Namespace) -> int:
    program, inputs = read_text(args.file), options.inputs_of(args.inputs)
    with Client.from_environment() as client:
        request = client.submit(program, inputs, args.intent, args.parent, resumes=args.resumes)
        say([f"Submitted {request['id']}."], sys.stderr if args.json else sys.stdout)
        return following.follow(client, request, args.wait, args.json)
