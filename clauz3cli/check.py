"""`clauz3 check`: have the service prove a program, without submitting it."""

import argparse
import json

from clauz3cli import options, report
from clauz3cli.client import Client
from clauz3cli.terminal import read_text, say
from prover.verdicts import ACCEPTED


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_program(parser)
    parser.epilog = (
        "Exit code: 0 if it is proved or bounded, and allowed; 1 if not; 2 for an error."
    )


def run(args: argparse.Namespace) -> int:
    program, inputs = read_text(args.file), options.inputs_of(args.inputs)
    with Client.from_environment() as client:
        check = client.check(program, inputs)
    say([json.dumps(check)] if args.json else report.check(check))
    accepted = check["proof"] is not None and check["proof"]["verdict"] in ACCEPTED
    return 0 if accepted and not check["barred_tools"] else 1
