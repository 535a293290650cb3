"""Contracts compare addresses as strings, so one string must mean one recipient."""

import re

# RFC 5322's dot-atom, less what some software reads as a further address or route: `%` and `!`
# (relaying), `|` and `/` (programs and files), and `?` (encoded words).
_ATOM = r"[A-Za-z0-9#$&'*+=^_`{}~-]+"
_LABEL = r"[A-Za-z0-9][A-Za-z0-9-]*"
_BARE = re.compile(rf"{_ATOM}(\.{_ATOM})*@{_LABEL}(\.{_LABEL})*")
_MAX_CHARS = 254


def is_bare(address: str) -> bool:
    return len(address) <= _MAX_CHARS and _BARE.fullmatch(address) is not None
