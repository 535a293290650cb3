"""`clauz3 reply`: answer a reviewer's question."""

import argparse

from clauz3cli.client import Client


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", help="the request's id, as `clauz3 run` printed it")
    parser.add_argument("text", help="the answer")


def run(args: argparse.Namespace) -> int:
    request = Client.from_environment().reply(args.id, args.text)
    print(f"Answered. The request is back in the inbox: {request['url']}")
    return 0
