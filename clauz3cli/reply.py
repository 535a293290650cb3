"""`clauz3 reply`: answer a reviewer's question."""

import argparse
import json

from clauz3cli import options
from clauz3cli.client import Client
from clauz3cli.terminal import say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_id(parser)
    parser.add_argument("text", help="the answer")


def run(args: argparse.Namespace) -> int:
    with Client.from_environment() as client:
        request = client.reply(args.id, args.text)
    say(
        [
            json.dumps(request)
            if args.json
            else f"Answered. The request is back in the inbox: {request['url']}"
        ]
    )
    return 0
