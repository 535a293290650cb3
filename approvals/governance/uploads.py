"""Decodes an uploaded text file, in any common encoding, to fill a form's text box."""

import re
from typing import IO

from approvals.base.errors import Refusal
from clauz3 import _decoding

# A form may send both a file and the box, and the two must fit DATA_UPLOAD_MAX_MEMORY_SIZE.
MOST_BYTES = 1_000_000

_NOT_TEXT = {
    b"PK\x03\x04": "a workbook (.xlsx, .ods, .numbers) or another zip file",
    b"\xd0\xcf\x11\xe0": "an Excel workbook (.xls) or another Office file",
    b"\x1f\x8b": "a gzip archive",
    b"%PDF-": "a PDF",
    b"\x89PNG": "a picture",
    b"{\\rtf": "rich text (.rtf)",
}


class Unreadable(Refusal):
    def __init__(self, message: str) -> None:
        super().__init__("unreadable", message)


def text_of(file: IO[bytes], wanted: str) -> tuple[str, str | None]:
    """Its text, and a warning if its encoding was a guess. `wanted` is a format, such as CSV."""
    data = file.read(MOST_BYTES + 1)
    for start, kind in _NOT_TEXT.items():
        if data.startswith(start):
            raise Unreadable(f"This file is {kind}. Save it as {wanted}, and upload that.")
    if len(data) > MOST_BYTES:
        raise Unreadable(f"A file can be at most {MOST_BYTES:,} bytes.")
    try:
        text, guess = _decoding.of_file(data)
    except _decoding.NotText as error:
        raise Unreadable(f"This file {error}. Save it as {wanted} in UTF-8.") from None
    text = text.removesuffix("\x1a")  # DOS's end-of-file mark
    if found := re.search("[\0-\x08\x0e-\x1f]", text):
        line = text.count("\n", 0, found.start()) + 1
        raise Unreadable(
            f"This file is not plain text: line {line} holds the control character "
            f"U+{ord(found[0]):04X}. Save it as {wanted}, and upload that."
        )
    guessed = f"The file is not UTF-8, so it was read as {guess}. Check its accented letters."
    return checked(text), guessed if guess else None


def checked(text: str) -> str:
    """Normalise line ends. Refuses text that is too large for a browser to post back."""
    text = re.sub("\r{0,2}\n|\r", "\n", text)
    if (size := len(text.encode()) + text.count("\n")) > MOST_BYTES:  # browsers send CR LF
        raise Unreadable(f"The text is {size:,} bytes, and the limit is {MOST_BYTES:,}.")
    return text
