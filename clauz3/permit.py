"""Keeps a trusted effect from running anywhere but inside the gate."""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

_receipt: ContextVar[str | None] = ContextVar("receipt", default=None)


class NoReceipt(RuntimeError):
    """An effect was called outside an approved run."""


@contextmanager
def granted(receipt_id: str) -> Iterator[None]:
    """Let effects run in this thread. The gate calls this once it has checked the receipt."""
    token = _receipt.set(receipt_id)
    try:
        yield
    finally:
        _receipt.reset(token)


def guarded(function: Callable[..., Any]) -> Callable[..., Any]:
    # Copying __dict__ would make an outer deal decorator take this for its own wrapper and drop it.
    @functools.wraps(function, updated=())
    def guard(*args: Any, **kwargs: Any) -> Any:
        if _receipt.get() is None:
            raise NoReceipt(f"{function.__name__} runs only in an approved run, with a receipt")
        return function(*args, **kwargs)

    return guard
