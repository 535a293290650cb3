"""Locks that are not on rows. Each lasts until the commit, and docs/architecture.md orders them.

SQLite needs none, since a transaction there is the only writer.
"""

import hashlib

from approvals.base.sql.rows import NeedsLocks, fetch, is_lockless, on_postgres

CHAIN = int.from_bytes(b"clauz3")
GOVERNANCE = CHAIN + 1


def take(*names: str) -> None:
    """Wait for each of these, which can be any text. Take all that you need in one call."""
    if names and is_lockless():
        raise NeedsLocks
    if names and on_postgres():
        hashes = (hashlib.sha256(name.encode()).digest()[:7] for name in names)
        keys = sorted({int.from_bytes(each) for each in hashes})
        fetch("SELECT pg_advisory_xact_lock(key) FROM unnest(%s::bigint[]) AS key", keys)


def change_governance() -> None:
    """Keep out all others who change or hold it. Call this before a check that a change rests on.

    The change itself takes this lock too, by a trigger.
    """
    if on_postgres():
        fetch("SELECT pg_advisory_xact_lock(%s)", GOVERNANCE)
