"""`clauz3 prove`: prove programs locally, with no service."""

import argparse
import json
from pathlib import Path
from typing import cast

from approvals.web.api_types import Proof
from clauz3cli import report
from clauz3cli.errors import CommandError
from clauz3cli.terminal import read_text, say
from records.fences import unfenced


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="a program, or - for standard input"
    )
    parser.add_argument(
        "--trusted-root",
        action="append",
        default=[],
        type=Path,
        metavar="DIR",
        help="a layer, or a folder of them, in place of the shipped ones; may be repeated",
    )
    parser.add_argument(
        "--import-root", type=Path, metavar="DIR", help="where the layers' imports start"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON line for each file")
    parser.epilog = "Exit code: 0 if all are proved, 1 if not (bounded is not), 2 for an error."


def run(args: argparse.Namespace) -> int:
    from clauz3._layers.discovery import operators_roots
    from clauz3._loading import LayerError, load
    from prover import supervised

    sources = [(name, unfenced(read_text(name))) for name in args.files]
    try:
        roots = args.trusted_root or operators_roots()
        catalogue = load(roots, args.import_root, shipped=not args.trusted_root)
    except LayerError as error:
        raise CommandError(str(error)) from None
    verdicts = set()
    for name, source in sources:
        proof = cast(Proof, supervised.prove(source, catalogue))
        if args.json:
            print(json.dumps({"file": name, **proof}), flush=True)
        else:
            say([f"{name}: {proof['verdict']}", *report.findings(proof), *report.worst_case(proof)])
        verdicts.add(proof["verdict"])
    return 0 if verdicts == {"proved"} else 1
