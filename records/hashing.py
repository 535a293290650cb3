"""The two ways in which records hash things."""

import hashlib
from collections.abc import Mapping

import rfc8785


def hash_text(text: str) -> str:
    """Hash content exactly as stored. It is ASCII JSON, in which `1` and `1.0` stay apart."""
    return _sha256(text.encode("ascii"))


def hash_fields(fields: Mapping[str, str | int | None]) -> str:
    """Hash a flat object in its RFC 8785 form, which other languages can reproduce."""
    return _sha256(rfc8785.dumps(dict(fields)))


def _sha256(data: bytes) -> str:
    return "sha256:" + hashlib.sha256(data).hexdigest()
