"""The two ways in which records hash things."""

import hashlib
import json
from collections.abc import Mapping

_encode = json.JSONEncoder(ensure_ascii=False, sort_keys=True, separators=(",", ":")).encode


def hash_text(text: str) -> str:
    """Hash content exactly as stored. It is ASCII JSON, in which `1` and `1.0` stay apart."""
    return _sha256(text.encode("ascii"))


def hash_fields(fields: Mapping[str, str | int | None]) -> str:
    """Hash a flat object in its RFC 8785 form, which other languages can reproduce."""
    return _sha256(canonical(fields).encode())


def canonical(fields: Mapping[str, str | int | None]) -> str:
    """RFC 8785, for a flat object with ASCII names and whole numbers below 2**53.

    For those, `json` writes just what the `rfc8785` package does, several times faster.
    """
    return _encode(fields)


def _sha256(data: bytes) -> str:
    return "sha256:" + hashlib.sha256(data).hexdigest()
