"""Keeps some of a run worker's slots from any one agent or route, whose tools may all hang.

To use a slot, each must hold one of its own tickets. A ticket is a lock on a file, so the worker's
threads and processes all see it, and one that is killed gives it back.
"""

import fcntl
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

_tickets: list[Path] = []  # the start of each one's name; none unless this is such a worker


@contextmanager
def sharing(slots: int) -> Iterator[None]:
    """Around a worker's whole life. Each may have three quarters of its slots, rounded down."""
    folder = Path(tempfile.mkdtemp(prefix="clauz3-slots-"))
    _tickets[:] = [folder / str(number) for number in range(slots * 3 // 4)]
    try:
        yield
    finally:
        _tickets.clear()
        shutil.rmtree(folder, ignore_errors=True)


def are_shared() -> bool:
    return bool(_tickets)


@contextmanager
def taken_by(holders: Iterable[str]) -> Iterator[bool]:
    """Whether each had a ticket left. They are held until the block ends."""
    with ExitStack() as held:
        yield not _tickets or all(_take_ticket(each, held) for each in holders)


def _take_ticket(holder: str, held: ExitStack) -> bool:
    for ticket in _tickets:
        ticket.parent.mkdir(mode=0o700, exist_ok=True)  # in case old files have been cleared away
        file = held.enter_context(ticket.with_name(f"{ticket.name} of {holder}").open("ab", 0))
        with suppress(BlockingIOError):
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return True
    return False
