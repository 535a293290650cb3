"""Decodes an uploaded text file, in any common encoding, to fill a form's text box."""

import re
from typing import IO

import chardet

from approvals.base.errors import Refusal

# A form may send both a file and the box, and the two must fit DATA_UPLOAD_MAX_MEMORY_SIZE.
MOST_BYTES = 1_000_000

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_NOT_TEXT = {
    b"PK\x03\x04": "a workbook (.xlsx, .ods, .numbers) or another zip file",
    b"\xd0\xcf\x11\xe0": "an Excel workbook (.xls) or another Office file",
    b"\x1f\x8b": "a gzip archive",
    b"%PDF-": "a PDF",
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
    detected = chardet.detect(data, max_bytes=MOST_BYTES, include_encodings=_ENCODINGS)
    encoding = (detected["encoding"] or "latin-1").lower()  # None means binary, refused below
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise Unreadable(
            f"Byte {error.start} of this file is not {encoding.upper()}. Save it as UTF-8."
        ) from None
    text = text.lstrip("\ufeff").removesuffix("\x1a")  # byte order mark, DOS end-of-file mark
    if found := re.search("[\0-\x08\x0e-\x1f]", text):
        line = text.count("\n", 0, found.start()) + 1
        raise Unreadable(
            f"This file is not plain text: line {line} holds the control character "
            f"U+{ord(found[0]):04X}. Save it as {wanted}, and upload that."
        )
    guessed = "The file is not UTF-8, so it was read as Windows-1252. Check its accented letters."
    return checked(text), guessed if encoding == "windows-1252" else None


def checked(text: str) -> str:
    """Normalise line ends. Refuses text that is too large for a browser to post back."""
    text = re.sub("\r{0,2}\n|\r", "\n", text)
    if (size := len(text.encode()) + text.count("\n")) > MOST_BYTES:  # browsers send CR LF
        raise Unreadable(f"The text is {size:,} bytes, and the limit is {MOST_BYTES:,}.")
    return text
