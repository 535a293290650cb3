"""What the agent's commands have in common."""

import argparse
import json
from collections import Counter
from typing import Any

from clauz3cli.errors import CommandError
from clauz3cli.terminal import read_text
from records.fences import unfenced


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the API's JSON, on one line")


def add_id(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", help="the request's id, as `clauz3 run` printed it")
    add_json(parser)


def add_program(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", help="the program, or - to read it from stdin")
    parser.add_argument("--inputs", metavar="JSON", help="main's arguments: an object, or @FILE")
    add_json(parser)


def seconds(text: str) -> float:
    if not float(text) >= 0:
        raise ValueError(text)
    return float(text)


def inputs_of(option: str | None) -> dict[str, Any] | None:
    if option is None:
        return None
    text = read_text(option[1:]) if option.startswith("@") else option
    try:
        inputs = json.loads(unfenced(text, "json"), object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise CommandError(f"--inputs is not valid JSON: {error}") from error
    if not isinstance(inputs, dict):
        raise CommandError('--inputs must be a JSON object, such as {"amount": 5}.')
    return inputs


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, count in Counter(key for key, _ in pairs).most_common(1):
        if count > 1:
            raise ValueError(f"the key {key!a} is repeated")
    return dict(pairs)
