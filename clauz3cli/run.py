"""`clauz3 run`: submit a program, wait, and print what came of it."""

import argparse
import codecs
import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from clauz3cli import report
from clauz3cli.client import Client
from clauz3cli.errors import CommandError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", help="the program, or - to read it from stdin")
    parser.add_argument("--intent", default="", help="tell the reviewer what it is for")
    parser.add_argument(
        "--inputs", default="{}", metavar="JSON", help="main's arguments: an object, or @FILE"
    )
    parser.epilog = "Exit code: 0 if the run succeeded, 1 for any other outcome, 2 for an error."


def run(args: argparse.Namespace) -> int:
    program, inputs = _read(args.file), _inputs(args.inputs)
    client = Client.from_environment()
    request = client.submit(program, inputs, args.intent)
    _say([f"Submitted {request['id']}."])
    proof_shown = False
    try:
        for request in client.follow(request):  # noqa: B020 (each is a later version of it)
            if request["proof"] and not proof_shown:
                _say(report.proof(request))
                proof_shown = True
            _say(report.progress(request))
    except (KeyboardInterrupt, CommandError):
        print(f"\nNo longer waiting. The request stands: {request['url']}", file=sys.stderr)
        raise
    _say(report.outcome(request))
    return 0 if request["state"] == "succeeded" else 1


def _say(lines: Iterable[str]) -> None:
    for line in lines:
        text = report.printable(line).encode(sys.stdout.encoding, "backslashreplace")
        print(text.decode(sys.stdout.encoding), flush=True)


def _read(name: str) -> str:
    try:
        data = sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes()
        wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))  # as PowerShell saves
        return data.decode("utf-16" if wide else "utf-8-sig")
    except OSError as error:
        raise CommandError(f"Cannot read {name}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise CommandError(f"{name} is not UTF-8 text, on line {line}.") from error


def _inputs(option: str) -> dict[str, Any]:
    try:
        inputs = json.loads(_read(option[1:]) if option.startswith("@") else option)
    except (ValueError, RecursionError) as error:
        raise CommandError(f"--inputs is not valid JSON: {error}") from error
    if not isinstance(inputs, dict):
        raise CommandError('--inputs must be a JSON object, such as {"amount": 5}.')
    return inputs
