"""Keeps a trusted effect from running anywhere but inside the gate."""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

_call: ContextVar[str | None] = ContextVar("call", default=None)


class NoReceipt(RuntimeError):
    """An effect was called outside an approved run."""


@contextmanager
def granted(receipt_id: str, call_number: int = 1) -> Iterator[None]:
    """Let effects run in this thread. The gate calls this once it has checked the receipt."""
    token = _call.set(f"{receipt_id}-{call_number}")
    try:
        yield
    finally:
        _call.reset(token)


def idempotency_key() -> str:
    """A unique key for the current tool call, so that a remote service can drop repeats."""
    if (key := _call.get()) is None:
        raise NoReceipt("there is an idempotency key only while an effect runs")
    return key


def guarded(function: Callable[..., Any]) -> Callable[..., Any]:
    # Do not copy __dict__: an outer deal decorator would mistake this for its wrapper, and drop it.
    @functools.wraps(function, updated=())
    def guard(*args: Any, **kwargs: Any) -> Any:
        if _call.get() is None:
            raise NoReceipt(f"{function.__name__} runs only in an approved run, with a receipt")
        return function(*args, **kwargs)

    return guard
