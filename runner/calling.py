"""Makes a call that has passed the gate, and waits for it for only so long."""

import logging
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from clauz3._declarations import permit, signatures
from clauz3._declarations.errors import ToolError
from clauz3._layers.tools import BadAnswer, Tool
from clauz3._types import wire
from records.journal import Call
from runner import tool_threads
from runner.endings import Refusal
from runner.journals import Halted, Journal
from runner.sandbox import failure_text
from runner.text import describe

logger = logging.getLogger(__name__)

CHECK_SECONDS = 1.0  # while a call lasts: between renewals of the lease and looks at the brakes
GRACE_SECONDS = 5.0  # what a call has left once its run must end, since most are about to answer
MOST_HANGING = 32  # calls of one tool in one process. Each holds a thread, and perhaps a socket

_IN_DOUBT = "The call's outcome is unknown, and it may still take effect."


@dataclass(frozen=True)
class _Ended:
    call: Call  # with its answer or its error, for the journal
    answer: object = None
    failure: ToolError | Refusal | None = None


@dataclass
class Caller:
    """The calls of one run. The run ends with the first that is given up."""

    receipt_id: str
    journal: Journal
    seconds: float  # for each call
    signer: signatures.Signer | None
    tidy_thread: Callable[[], None]  # see `gate.run`
    _given_up: bool = False

    def check_not_stuck(self, tool: Tool) -> None:
        if tool_threads.hanging(tool.id) >= MOST_HANGING:
            message = f"Stopped before {tool.id}: {MOST_HANGING} earlier calls of it still hang."
            raise Refusal("tool-stuck", message)

    def perform(self, tool: Tool, arguments: dict[str, Any], call: Call) -> object:
        """The tool's answer, once it is in the journal. Raises `ToolError` or `Refusal`."""
        pending = tool_threads.Pending(tool.id, partial(self._call, tool, arguments, call))
        refusal = self._wait_for(pending)
        if refusal and pending.give_up(partial(self._record_late, pending)):
            self._given_up = True
            logger.warning("Under receipt %s: %s", self.receipt_id, refusal)
            raise refusal
        ended = pending.result()
        self.journal.record_result(ended.call)
        if ended.failure:
            raise ended.failure
        return ended.answer

    def _wait_for(self, pending: tool_threads.Pending[_Ended]) -> Refusal | None:
        """None once the call has ended, or else why the wait is over."""
        deadline, objected_at = time.monotonic() + self.seconds, None
        while not pending.wait(min(CHECK_SECONDS, deadline - time.monotonic())):
            if (now := time.monotonic()) >= deadline:
                message = f"{pending.tool} did not answer in {self.seconds:g} seconds."
                return Refusal("call-timeout", f"{message} {_IN_DOUBT}")
            if (objection := self._objection(pending.tool)) is None:
                objected_at = None  # a brake may have been lifted
            elif objected_at is None:
                objected_at = now
            elif now - objected_at >= GRACE_SECONDS:
                return objection
        return None

    def _objection(self, tool: str) -> Refusal | None:
        """Renews the lease, and says why the run must end, if it must."""
        try:
            if not self.journal.keep_alive():
                return Refusal("lease-lost", f"This worker lost the run during {tool}. {_IN_DOUBT}")
        except Halted as halt:
            return Refusal("stopped", f"Stopped during {tool}. {halt} {_IN_DOUBT}")
        except Exception as error:  # the database may be back by the time the tool answers
            logger.warning("Could not renew the lease during %s: %s", tool, describe(error))
        return None

    def _call(self, tool: Tool, arguments: dict[str, Any], call: Call) -> _Ended:
        """On the call's own thread."""
        signer = self._sign if self.signer else None
        try:
            with permit.granted(self.receipt_id, call.number), signatures.offered(signer):
                answer = tool.perform(arguments)
        except ToolError as error:
            failed = replace(call, error=failure_text(tool.id, error), known_failure=True)
            return _Ended(failed, failure=error)
        except Exception as error:
            logger.warning("%s failed under receipt %s", tool.id, self.receipt_id, exc_info=True)
            return _refused(call, "tool-failed", f"failed: {describe(error)}")
        finally:
            self.tidy_thread()
        try:
            answer = tool.check_answer(arguments, answer)
            return _Ended(replace(call, answer=as_text(answer)), answer)
        except (BadAnswer, ValueError, RecursionError) as error:
            problem = f"ran, but its answer was refused: {describe(error)}"
            return _refused(call, "bad-answer", problem)

    def _sign(self, request: Any, covered: Iterable[str]) -> dict[str, str]:
        if self._given_up or self.signer is None:
            raise signatures.CannotSign("its run has stopped waiting for it")
        return self.signer(request, covered)

    def _record_late(self, pending: tool_threads.Pending[_Ended]) -> None:
        try:
            self.journal.record_result(pending.result().call)
        except Exception:
            logger.exception("%s ended late, and that could not be recorded", pending.tool)
        finally:
            self.tidy_thread()


def _refused(call: Call, code: str, problem: str) -> _Ended:
    refusal = Refusal(code, f"{call.tool} {problem}")
    return _Ended(replace(call, error=str(refusal)), failure=refusal)


def as_text(value: object) -> str:
    """Arguments or an answer, as the journal has them."""
    return wire.dumps(wire.encode(value))
