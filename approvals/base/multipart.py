"""Splits a multipart body at its boundary, and loses no byte of it.

A parser would forgive and normalise, and then two different bodies could pass for the same.
"""

import re
from typing import NamedTuple

_BOUNDARY = re.compile(r'(multipart/.*;\s*boundary=)("?)([^";]{1,70})\2(;.*)?', re.IGNORECASE)


class Multipart(NamedTuple):
    content_type: str  # with the boundary's value left out
    delimiter: bytes
    pieces: list[bytes]  # what is before the first delimiter, each part, and what is after the last


def split(content_type: str, body: bytes) -> Multipart | None:
    if not (found := _BOUNDARY.fullmatch(content_type)):
        return None
    delimiter = f"--{found[3]}".encode()
    return Multipart(found[1] + (found[4] or ""), delimiter, body.split(delimiter))
