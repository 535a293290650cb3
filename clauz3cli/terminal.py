"""Read the files that people name, and print text that others wrote."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TextIO

from clauz3cli.errors import CommandError
from records.characters import odd_in_addresses


def read_text(name: str) -> str:
    """The file, or stdin for `-`, with its line endings as they are."""
    from clauz3 import _decoding  # here, since most commands read no file and should start fast

    try:
        data = sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes()
        text, guess = _decoding.of_file(data)
    except OSError as error:
        raise CommandError(f"Cannot read {name}: {error.strerror}.") from error
    except _decoding.NotText as error:
        raise CommandError(f"{name} {error}.") from error
    if guess:  # nobody would see the guess before it is acted on
        lines = enumerate(data.split(b"\n"), 1)
        line = next((number for number, each in lines if not each.isascii()), 1)
        raise CommandError(f"{name} is not UTF-8 text, on line {line}.")
    return text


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
