"""`clauz3 tools`: list what this token may use."""

import argparse
import json

from clauz3cli import options, report
from clauz3cli.client import Client
from clauz3cli.terminal import say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--guide", action="store_true", help="print how to write a program, too")
    options.add_json(parser)


def run(args: argparse.Namespace) -> int:
    with Client.from_environment() as client:
        offered = client.tools()
    say([json.dumps(offered)] if args.json else report.tools(offered, args.guide))
    return 0
