"""How the code that sends a tool's HTTP request gets it signed, without being given the key."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

# The headers that a signature adds. A request that already has one of them is not signed.
HEADERS = ("signature", "signature-input", "content-digest", "clauz3-receipt", "clauz3-preview")

# Takes an httpx request that is ready to send, and the names of more headers to cover.
# Returns the headers to add, or raises CannotSign.
Signer = Callable[[Any, Iterable[str]], dict[str, str]]

_signer: ContextVar[Signer | None] = ContextVar("signer", default=None)


class CannotSign(Exception):
    """The request must not be sent."""

    def __init__(self, why: str) -> None:
        super().__init__(f"nothing was sent, because the call cannot be signed: {why}")


@contextmanager
def offered(signer: Signer | None) -> Iterator[None]:
    """The gate holds this open around one call that has passed every check."""
    token = _signer.set(signer)
    try:
        yield
    finally:
        _signer.reset(token)


def current_signer() -> Signer:
    if (signer := _signer.get()) is None:
        raise CannotSign("only a call that the service's gate has passed gets a signature")
    return signer
