"""`clauz3 run`: submit a program, wait, and print what came of it."""

import argparse
import json
import sys
from typing import Any

from clauz3cli import report
from clauz3cli.client import Client
from clauz3cli.errors import CommandError
from clauz3cli.terminal import read_text, say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", help="the program, or - to read it from stdin")
    parser.add_argument("--intent", default="", help="tell the reviewer what it is for")
    parser.add_argument(
        "--inputs", default="{}", metavar="JSON", help="main's arguments: an object, or @FILE"
    )
    parser.add_argument("--parent", metavar="ID", help="the request that this one revises")
    parser.epilog = "Exit code: 0 if the run succeeded, 1 for any other outcome, 2 for an error."


def run(args: argparse.Namespace) -> int:
    program, inputs = read_text(args.file), _inputs(args.inputs)
    client = Client.from_environment()
    request = client.submit(program, inputs, args.intent, args.parent)
    say([f"Submitted {request['id']}."])
    proof_shown = False
    try:
        for request in client.follow(request):  # noqa: B020 (each is a later version of it)
            if request["proof"] and not proof_shown:
                say(report.verdict(request["proof"]))
                proof_shown = True
            say(report.progress(request))
    except (KeyboardInterrupt, CommandError):
        print(f"\nNo longer waiting. The request stands: {request['url']}", file=sys.stderr)
        raise
    say(report.outcome(request))
    return 0 if request["state"] == "succeeded" else 1


def _inputs(option: str) -> dict[str, Any]:
    try:
        inputs = json.loads(read_text(option[1:]) if option.startswith("@") else option)
    except (ValueError, RecursionError) as error:
        raise CommandError(f"--inputs is not valid JSON: {error}") from error
    if not isinstance(inputs, dict):
        raise CommandError('--inputs must be a JSON object, such as {"amount": 5}.')
    return inputs
