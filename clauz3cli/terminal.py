"""Read the files that people name, and print text that others wrote."""

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TextIO

from clauz3cli.errors import CommandError
from records.characters import odd_in_addresses


def read_text(name: str) -> str:
    """The file, or stdin for `-`, with its line endings as they are."""
    try:
        data = sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes()
        return data.decode(json.detect_encoding(data))  # PowerShell saves UTF-16
    except OSError as error:
        raise CommandError(f"Cannot read {name}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise CommandError(f"{name} is not UTF-8 text, on line {line}.") from error


def say(lines: Iterable[str], to: TextIO | None = None) -> None:
    """Escapes whatever could move the cursor, or hide or reorder text, or disguise an address."""
    for line in lines:
        if line.isascii() and line.isprintable():  # as JSON is, which can be very long
            print(line, file=to, flush=True)
            continue
        odd = odd_in_addresses(line)
        text = "".join(
            each if (each.isprintable() and at not in odd) or each in "\n\t" else ascii(each)[1:-1]
            for at, each in enumerate(line)
        )
        encoding = sys.stdout.encoding
        print(text.encode(encoding, "backslashreplace").decode(encoding), file=to, flush=True)
