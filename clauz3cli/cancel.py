"""`clauz3 cancel`: withdraw a request whose run has not started."""

import argparse
import json

from clauz3cli import options
from clauz3cli.client import Client
from clauz3cli.terminal import say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_id(parser)


def run(args: argparse.Namespace) -> int:
    with Client.from_environment() as client:
        request = client.cancel(args.id)
    say([json.dumps(request) if args.json else f"Cancelled {request['id']}."])
    return 0
