"""The gate: the only way from an approved program to a real effect."""

import logging
import time
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from clauz3 import _programs
from clauz3._contracts.guarantees import Guarantee
from clauz3._contracts.monitor import Monitor
from clauz3._declarations.errors import ToolError
from clauz3._declarations.servers import NotReady, Server
from clauz3._layers.catalogue import Catalogue
from clauz3._layers.tools import BadAnswer, BadCall, Tool
from clauz3._types import wire
from records import signed_calls
from records.journal import Call
from records.keys import PublicKeys, SigningKey
from records.receipts import Done, Pin, Receipt, Resumed
from records.signing import BadDocument
from runner import terms
from runner.calling import Caller, as_text
from runner.endings import Attempt, Isolation, Limits, Refusal
from runner.journals import Halted, Journal
from runner.sandbox import NoSandbox, execute
from runner.skipping import Skipping, unused_answers
from runner.text import brief, describe

__all__ = ["Halted", "Journal", "Mode", "Refusal", "Result", "run"]

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Result:
    state: Literal["succeeded", "failed", "interrupted"]
    code: str  # stable; listed in docs/sandbox.md
    message: str
    line: int | None = None
    output: str = ""
    isolation: Isolation | None = None  # None if the program was never started
    result: Any = None  # what `main` returned, as plain JSON for a reader


class Mode:
    """What sets one kind of run apart. This is the ordinary kind: see `previews` and `pinning`."""

    document: type[Receipt] = Receipt  # the only kind of receipt that will do
    pin: Pin | None = None  # it must be the one that the receipt signs
    clock: int | None = None  # the time at which the program's clock starts, if not the real one
    held_back: Collection[str] = ()  # tools that are never called, and so need no receipt

    def intercept(self, tool: Tool, arguments: Mapping[str, Any], line: int) -> bool:
        """Whether to hold back a call that has passed every check. May refuse it instead."""
        return False

    def check_end(self) -> None:
        """Raises `Refusal` if the program has finished too soon."""


def run(
    source: str,
    inputs: dict[str, Any],
    catalogue: Catalogue,
    receipt: str,
    keys: PublicKeys,
    journal: Journal,
    limits: Limits = Limits(),  # noqa: B008 (frozen)
    lists: Iterable[Sequence[str]] = (),
    worst_case: Sequence[Mapping[str, Any]] | None = None,
    mode: Mode = Mode(),  # noqa: B008 (it has no state)
    resumed: Resumed | None = None,
    signing_key: Callable[[], SigningKey] | None = None,
    tidy_thread: Callable[[], None] = lambda: None,
) -> Result:
    """Run an approved program. Only the journal's own errors are raised, after ending the run.

    `lists` has the entries of each named list that the receipt's rules know by digest.
    `worst_case` is the proof's, in full, since the receipt has only hashes of parts of it.
    `resumed` has the changes to skip, if the receipt signs any.
    Without `signing_key`, a call that must be signed is not sent.
    `tidy_thread` runs on a call's thread, to close what the tool or the journal opened there.
    """
    try:
        signed = _receipt_for(_programs.digest(source, inputs, catalogue), receipt, keys, mode)
        if signed.resumes != (resumed and resumed.sealed()):
            message = "Nothing was run: what is already done is not what was signed."
            raise Refusal("bad-receipt", message)
        done = resumed.done if resumed else []
        signer = partial(signed_calls.headers_for, signing_key, signed) if signing_key else None
        caller = Caller(signed.jti, journal, limits.call_seconds, signer, tidy_thread)
        gate = _Gate(source, signed, catalogue, lists, worst_case, journal, mode, done, caller)
        with ExitStack() as servers:
            _open_servers(servers, signed, catalogue, journal)
            ending = execute(source, inputs, catalogue, gate.answer, limits, mode.clock)
    except Refusal as refusal:
        return Result(_state(refusal.code), refusal.code, str(refusal))
    except NoSandbox as error:
        logger.exception("The sandbox did not start")
        return Result("failed", "no-sandbox", f"Nothing was run: {error}.")

    code, message = gate.refused or ending.kind, ending.message
    if ending.kind == "stopped" and not gate.refused:
        # The sandbox itself stops at a ToolError that is not caught, or at what is not plain data.
        code = "tool-failed" if ending.exception else "bad-call"
    if ending.kind == "finished" and (unmet := gate.monitor.unmet()):
        code = "guarantee-unmet"
        message = brief("The run ended without meeting: " + " ".join(each.text for each in unmet))
    if code == "finished":
        try:
            mode.check_end()
        except Refusal as refusal:
            code, message = refusal.code, str(refusal)
    return Result(
        _state(code), code, message, ending.line, ending.output, ending.isolation, ending.result
    )


def _open_servers(
    stack: ExitStack, receipt: Receipt, catalogue: Catalogue, journal: Journal
) -> None:
    """All of them now, so that a server that is down or has changed cannot leave half a job."""
    needed: dict[tuple[str, Server], list[str]] = {}
    for tool in map(catalogue.tools.get, receipt.tools):
        if tool and tool.server:
            needed.setdefault((tool.layer, tool.server), []).append(tool.name)
    for (layer, server), names in needed.items():
        try:
            stack.enter_context(server.opened(names))
        except NotReady as error:
            raise Refusal("not-ready", f"Nothing was run: {layer}: {error}") from None
        with suppress(Halted):  # the first call will heed a brake, or a lost lease
            journal.keep_alive()  # several slow starts could outlast the lease


def _state(code: str) -> Literal["succeeded", "failed", "interrupted"]:
    if code == "finished":
        return "succeeded"
    return "interrupted" if code in ("lease-lost", "stopped", "call-timeout") else "failed"


class _Gate:
    def __init__(
        self,
        source: str,
        receipt: Receipt,  # neither its signature nor its digest can change during a run
        catalogue: Catalogue,
        lists: Iterable[Sequence[str]],
        worst_case: Sequence[Mapping[str, Any]] | None,
        journal: Journal,
        mode: Mode,
        done: Sequence[Done],
        caller: Caller,
    ) -> None:
        self.source, self.catalogue = source, catalogue
        self.receipt, self.journal, self.mode = receipt, journal, mode
        self.caller = caller
        self.calls = 0
        self.refused: str | None = None
        self._check_receipt_is_live()
        try:
            guarantees = [Guarantee.from_json(each, catalogue) for each in receipt.guarantees]
            self.clauses = terms.rule_clauses(receipt, catalogue, lists)
            self.worst_case = terms.worst_case_monitor(receipt, catalogue, worst_case)
            self.skipping = Skipping(done, catalogue)
        except Exception as error:  # contracts are the layer's code, and may raise anything
            message = f"Nothing was run: the receipt cannot be enforced: {describe(error)}"
            raise Refusal("bad-receipt", message) from error
        self.monitor = Monitor([*guarantees, *self.clauses])
        self.allowance = terms.Allowance(receipt)

    def answer(self, attempt: Attempt) -> object:
        try:
            self._check_receipt_is_live()  # 1
            arguments = self._check_arguments(attempt)  # 2
            done = self.skipping.take(attempt.tool, arguments)
            self._check_approval(attempt, arguments, costs=done is None)  # 3
            if done:
                return self._skip(attempt, arguments, done)
            if self._intercepted(attempt, arguments):
                return None
            self.caller.check_not_stuck(attempt.tool)
            call = self._announce(attempt, arguments)  # 4
            return self._perform(attempt, arguments, call)  # 5 and 6
        except Refusal as refusal:
            self.refused = refusal.code
            raise

    def _check_receipt_is_live(self) -> None:
        if time.time() >= self.receipt.exp:
            if self.calls:  # to submit it again would repeat them
                raise Refusal("receipt-expired", "The approval expired during the run.")
            raise Refusal("receipt-expired", "The approval has expired. Submit the program again.")
        if not self.journal.holds(self.receipt):
            raise _lease_lost()

    def _check_arguments(self, attempt: Attempt) -> dict[str, Any]:
        try:
            arguments = attempt.tool.bind(attempt.args, attempt.kwargs)
            attempt.tool.check_preconditions(arguments)
            attempt.tool.check_schema(arguments)
        except BadCall as error:
            raise Refusal("bad-call", str(error)) from error
        return arguments

    def _check_approval(self, attempt: Attempt, arguments: dict[str, Any], costs: bool) -> None:
        tool = attempt.tool
        if tool.id not in self.receipt.tools and tool.id not in self.mode.held_back:
            message = f"Stopped before {tool.id}, which is not among the approved tools."
            raise Refusal("tool-not-approved", message)
        stopped = f"Stopped before {tool.id}, which would"
        if broken := self.monitor.admit(tool, arguments):
            if rule := self.clauses.get(broken):
                raise Refusal("rule-broken", f'{stopped} break the rule "{rule}": {broken.text}')
            raise Refusal("guarantee-broken", f"{stopped} break a guarantee: {broken.text}")
        if costs and (budget := self.allowance.spend(tool.id, arguments)):
            raise Refusal("over-budget", f'{stopped} pass what it reserved of "{budget}".')
        if self.worst_case and (excess := self.worst_case.admit(tool, arguments)):
            message = f'{stopped} go beyond "The most it can do": {excess}.'
            raise Refusal("worst-case-passed", message)

    def _intercepted(self, attempt: Attempt, arguments: dict[str, Any]) -> bool:
        try:
            return self.mode.intercept(attempt.tool, arguments, attempt.line)
        except ToolError:
            self._count_as_failed(attempt.tool, arguments)
            raise

    def _count_as_failed(self, tool: Tool, arguments: dict[str, Any]) -> None:
        self.monitor.failed(tool, arguments)
        self.allowance.failed(tool.id, arguments)
        if self.worst_case:
            self.worst_case.failed(tool, arguments)

    def _skip(self, attempt: Attempt, arguments: dict[str, Any], done: Done) -> object:
        """Give a recorded answer, which is held to all that the proof assumed of a real one."""
        tool, stopped = attempt.tool, f"Stopped at {attempt.tool.id}, which was done before"
        if done.answer is None and tool.returns.name != "None":
            if (attempt.line, tool.name) not in unused_answers(self.source):
                message = f"{stopped}. The program needs its answer, which was lost."
                raise Refusal("answer-lost", message)
            self._announce(attempt, arguments, done_in=done.request, answer="null")
            return None
        try:
            recorded = wire.decode(wire.loads(done.answer or "null"), self.catalogue.schemas)
            answer = tool.check_answer(arguments, recorded)
            text = as_text(answer)
        except (BadAnswer, TypeError, ValueError, RecursionError) as error:
            message = f"{stopped}. Its recorded answer was refused: {describe(error)}"
            raise Refusal("bad-answer", message) from error
        self._announce(attempt, arguments, done_in=done.request, answer=text)
        return self._observed(tool, answer)

    def _announce(self, attempt: Attempt, arguments: dict[str, Any], **skipped: Any) -> Call:
        self.calls += 1
        tool, text = attempt.tool.id, as_text(arguments)
        call = Call(number=self.calls, tool=tool, line=attempt.line, arguments=text, **skipped)
        try:
            if not self.journal.about_to_call(call):
                raise _lease_lost()
        except Halted as halt:
            raise Refusal("stopped", f"Stopped before {call.tool}. {halt}") from None
        return call

    def _perform(self, attempt: Attempt, arguments: dict[str, Any], call: Call) -> object:
        try:
            answer = self.caller.perform(attempt.tool, arguments, call)
        except ToolError:
            self._count_as_failed(attempt.tool, arguments)
            raise
        return self._observed(attempt.tool, answer)

    def _observed(self, tool: Tool, answer: object) -> object:
        self.monitor.observe(tool, answer)
        if self.worst_case:
            self.worst_case.observe(answer)
        return answer


def _receipt_for(digest: str, token: str, keys: PublicKeys, mode: Mode) -> Receipt:
    try:
        receipt = mode.document.verify(token, keys)
    except BadDocument as error:
        raise Refusal("bad-receipt", f"Nothing was run: {error}.") from error
    if receipt.digest != digest:
        raise Refusal(
            "digest-changed",
            "Nothing was run: the program, its inputs, or the source or settings of a layer "
            "differ from what was approved. Submit the program again.",
        )
    if receipt.preview != (mode.pin and mode.pin.sealed()):
        raise Refusal("bad-receipt", "Nothing was run: the preview is not the one that was signed.")
    return receipt


def _lease_lost() -> Refusal:
    return Refusal("lease-lost", "This worker no longer holds the run, so it stopped.")
