"""What tools want said about a run although their calls succeeded, such as that rows were cut."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_warnings: ContextVar[dict[object, str]] = ContextVar("warnings")


def run_warnings() -> dict[object, str]:
    """Inside an effect: the sentences that the run's outcome will carry, for the effect to edit.

    Each is under a key of the layer's choosing, so that a later call can take it back.
    """
    return _warnings.get({})


@contextmanager
def collecting_warnings() -> Iterator[dict[object, str]]:
    """Around one run, in the thread that performs its calls."""
    warnings: dict[object, str] = {}
    token = _warnings.set(warnings)
    try:
        yield warnings
    finally:
        _warnings.reset(token)
