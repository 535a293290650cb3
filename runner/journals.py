"""What the gate needs of the place where a run is written down."""

from typing import Protocol

from records.journal import Call
from records.receipts import Receipt


class Halted(Exception):
    """Someone has stopped the run."""


class Journal(Protocol):
    """The durable record of one run. Each method commits before it returns."""

    def holds(self, receipt: Receipt) -> bool:
        """Whether this run is the receipt's single use, and this worker still has its lease."""

    def about_to_call(self, call: Call) -> bool:
        """Record the call only if this worker still has the lease, atomically. Say if it did.

        May raise `Halted` instead. A call that is skipped comes with its answer, and is complete.
        """

    def keep_alive(self) -> bool:
        """Renew the lease between entries, and say if it is still ours. May raise `Halted`."""

    def record_result(self, call: Call) -> None:
        """Add the call's answer or error, even if the lease has lapsed since: it did happen.

        For a call that was given up, this comes from another thread, perhaps long after the run.
        """
