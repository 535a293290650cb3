"""`clauz3 run`: submit a program, wait, and print what came of it."""

import argparse
import sys

from approvals.web.api_types import Standing
from clauz3cli import following, options
from clauz3cli.client import Client
from clauz3cli.errors import CommandError
from clauz3cli.terminal import read_text, say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_program(parser)
    parser.add_argument("--intent", default="", help="tell the reviewer what it is for")
    parser.add_argument("--parent", metavar="ID", help="the request that this one revises")
    parser.add_argument(
        "--resumes", metavar="ID", help="a run that ended early: what it did is not done again"
    )
    parser.add_argument(
        "--standing",
        type=int,
        metavar="DAYS",
        help="run nothing, and ask that this program be approved for so many days, with any inputs",
    )
    parser.add_argument(
        "--runs-per-day", type=int, metavar="N", help="with --standing: the most runs in a day"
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
        request = client.submit(
            program,
            inputs,
            args.intent,
            args.parent,
            standing=_standing(args),
            resumes=args.resumes,
        )
        say([f"Submitted {request['id']}."], sys.stderr if args.json else sys.stdout)
        return following.follow(client, request, args.wait, args.json)


def _standing(args: argparse.Namespace) -> Standing | None:
    if args.standing is None and args.runs_per_day is None:
        return None
    if args.standing is None:
        raise CommandError("A standing approval must end. Add --standing DAYS.")
    if args.runs_per_day is None:
        raise CommandError("A standing approval must limit its runs. Add --runs-per-day N.")
    return {"days": args.standing, "runs_per_day": args.runs_per_day}
