"""`clauz3 tools`: list or search what this token may use."""

import argparse
import json

from clauz3cli import options, report
from clauz3cli.client import Client
from clauz3cli.errors import CommandError
from clauz3cli.terminal import say

_HOW_TO_SHOW = "clauz3 tools --show ID"
_HOW_TO_SEARCH = f"Search with `clauz3 tools WORDS`, and read one with `{_HOW_TO_SHOW}`."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "query", nargs="*", help="search: words, a pattern such as 'github.issues_*', or read-only"
    )
    parser.add_argument("--page", type=int, metavar="N", help="a later page of a search")
    parser.add_argument("--show", metavar="ID", help="one tool in full, with its contracts")
    parser.add_argument("--brief", action="store_true", help="if there are many, list only layers")
    parser.add_argument("--guide", action="store_true", help="print how to write a program, too")
    options.add_json(parser)


def run(args: argparse.Namespace) -> int:
    searching = bool(args.query) or args.page is not None
    if searching + (args.show is not None) + (args.guide or args.brief) > 1:
        raise CommandError("Give a search, or --show, or --guide and --brief: one of the three.")
    with Client.from_environment() as client:
        if searching:
            found = client.search_tools(" ".join(args.query), 1 if args.page is None else args.page)
            lines = report.search(found, _HOW_TO_SHOW, "add --page ")
            say([json.dumps(found)] if args.json else lines)
            return 0
        offered = client.tools(args.show)
    if args.json:
        say([json.dumps(offered)])
    elif args.brief and report.too_many_tools(offered):
        say(report.only_layers(offered, args.guide, _HOW_TO_SEARCH))
    else:
        say(report.tools(offered, args.guide))
    return 0
