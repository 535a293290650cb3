"""Governance: the rules, lists, budgets, policies, routes, agents, people's roles and the pause.

It changes seldom, and every request reads it. So the database gives it a version, which a trigger
replaces at any change, and a process keeps what it has read for as long as that version lasts.
"""

import copy
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast

from approvals.base.sql import queries, rows
from approvals.models import Agent, Pause

F = TypeVar("F", bound=Callable[..., Any])
_thread = threading.local()


@contextmanager
def as_of_now() -> Iterator[None]:
    """In this block, what is `kept` is no older than the block."""
    with at(queries.governance_version()):
        yield


@contextmanager
def held() -> Iterator[None]:
    """As `as_of_now`, and nothing can change it until this transaction commits.

    Any number may hold it at once. Take row locks first, and do not change it while you hold it.
    Within `rows.without_locks`, it is for the one write to check the version.
    """
    with at(version() if rows.is_lockless() else queries.governance_version(hold=True)):
        yield


@contextmanager
def at(version: str) -> Iterator[None]:
    """As `as_of_now`, given a version that has just been read."""
    outermost = not hasattr(_thread, "version")
    _thread.version = version  # an outer block goes on with this newer one
    try:
        yield
    finally:
        if outermost:
            del _thread.version


def version() -> str:
    """That of the block that we are in or, outside any, of now."""
    return getattr(_thread, "version", None) or queries.governance_version()


def kept(read: F) -> F:
    """Inside a block above, call `read` once for each version. Do not change what it returns."""
    at_version = lru_cache(maxsize=1)(lambda version: lru_cache(maxsize=1000)(read))

    @wraps(read)
    def reading(*arguments: Hashable) -> Any:
        return (at_version(_thread.version) if hasattr(_thread, "version") else read)(*arguments)

    return cast(F, reading)


def agent(pk: int) -> Agent:
    return copy.copy(_agent(pk))  # whose owner is loaded anew, since an address has no version


@kept
def _agent(pk: int) -> Agent:
    return rows.one(Agent, pk=pk)


@kept
def paused() -> bool:
    return Pause.objects.exists()
