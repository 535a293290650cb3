"""Proves in a child process, which is killed if it overruns its time and replaced as it grows.

Z3 can ignore its own limits, and a regular expression can take for ever to fold. The time is the
processor's, so load changes no verdict. The wall clock can only raise `Blocked`.
"""

import contextlib
import gc
import importlib
import json
import os
import pickle
import resource
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from multiprocessing.connection import Connection, Pipe
from typing import Any, NoReturn

from clauz3._contracts.json_form import Entries, PlainClause, guarantee_of
from clauz3._layers.catalogue import Catalogue
from prover.diagnostics import Blocked, Limits, configured_limits
from prover.proof import Proof, gave_up

GRACE_SECONDS = 3
_RETIRE_AT_MB = 100  # replace the child once its memory has grown by this much
_LONGEST_WAIT = 24 * 3600  # seconds; `poll` cannot take any number

Job = Callable[[Catalogue, Limits], object]


class _Child:
    def __init__(self, catalogue: Catalogue, limits: Limits) -> None:
        self.key = (catalogue, limits, os.getpid())
        self.pipe, theirs = Pipe()
        self.pid = os.fork()  # fork, so that it has exactly the layers that we loaded
        if self.pid == 0:
            _serve(theirs, catalogue, limits)
        theirs.close()

    def stop(self) -> int | None:
        """Returns the signal that ended it, if any did."""
        is_ours = not self.pipe.closed and self.key[2] == os.getpid()
        self.pipe.close()
        if is_ours:
            with contextlib.suppress(ProcessLookupError, ChildProcessError):
                os.kill(self.pid, signal.SIGKILL)
                return os.WTERMSIG(os.waitpid(self.pid, 0)[1]) or None
        return None


_lock = threading.Lock()
_child: _Child | None = None


def prove(
    source: str,
    catalogue: Catalogue,
    inputs: Mapping[str, Any] | None = None,
    limits: Limits | None = None,
) -> dict[str, Any]:
    """The proof, as JSON data. Like each function here, it may raise `Blocked`."""
    return prove_and_ask(source, catalogue, inputs, [], {}, (), limits)[0]


def prove_and_ask(
    source: str,
    catalogue: Catalogue,
    inputs: Mapping[str, Any] | None,
    clauses: Sequence[PlainClause],
    lists: Mapping[str, Entries],
    sums: Sequence[tuple[str, str]] = (),
    limits: Limits | None = None,
) -> tuple[dict[str, Any], list[bool] | None]:
    """The proof, and whether each clause holds too. The second is None if that is unknown."""
    limits = limits or configured_limits()
    until, given = time.monotonic() + limits.patience, inputs and dict(inputs)

    def attempt(asked: Sequence[PlainClause]) -> Any:
        job = partial(_prove, source, given, asked, lists if asked else {}, sums)
        return _ask(catalogue, limits, job, limits.seconds, until)

    if clauses:  # if this fails, they may be the cause, so the program is proved without them
        with contextlib.suppress(_Lost):
            proof, answers = attempt(clauses)
            return proof, answers
    try:
        proof, answers = attempt(())
    except _Lost as lost:
        return Proof(diagnostics=[gave_up(lost)], elapsed_ms=lost.seconds * 1000).as_json(), None
    return proof, None if clauses else answers


def ask_more(
    source: str,
    catalogue: Catalogue,
    inputs: Mapping[str, Any] | None,
    clauses: Sequence[PlainClause],
    proof: dict[str, Any],
) -> list[bool] | None:
    """Whether each clause holds of a program that has this proof, in the time that it left."""
    limits, used = configured_limits(), proof["elapsed_ms"] / 1000
    if (left := limits.seconds - used) <= used:  # the program must be proved again first
        return None
    job = partial(_prove, source, inputs and dict(inputs), clauses, {}, ())
    until = time.monotonic() + limits.patience * left / limits.seconds
    with contextlib.suppress(_Lost):
        answers: list[bool] | None = _ask(catalogue, limits, job, left, until)[1]
        return answers
    return None


def entails(
    given: Sequence[PlainClause],
    goals: Sequence[PlainClause],
    tools: Collection[str] | None,
    catalogue: Catalogue,
    lists: Mapping[str, Entries],
) -> bool | None:
    """See `prover.comparing.entails`. With no `tools`, of runs that call any."""
    limits, job = configured_limits(), partial(_entails, given, goals, tools, lists)
    until = time.monotonic() + limits.patience
    with contextlib.suppress(_Lost):
        found: bool | None = _ask(catalogue, limits, job, limits.seconds, until)
        return found
    return None


def _prove(
    source: str,
    inputs: Mapping[str, Any] | None,
    clauses: Sequence[PlainClause],
    lists: Mapping[str, Entries],
    sums: Sequence[tuple[str, str]],
    catalogue: Catalogue,
    limits: Limits,
) -> object:
    from prover.proving import prove  # only in the child, which alone loads the prover

    asked = [guarantee_of(each, catalogue, lists) for each in clauses]
    proof = prove(source, catalogue, inputs, limits, asked, sums)
    return proof.as_json(), proof.answers


def _entails(
    given: Sequence[PlainClause],
    goals: Sequence[PlainClause],
    tools: Collection[str] | None,
    lists: Mapping[str, Entries],
    catalogue: Catalogue,
    limits: Limits,
) -> object:
    from prover.comparing import entails

    first, second = ([guarantee_of(e, catalogue, lists) for e in side] for side in (given, goals))
    return entails(first, second, catalogue.tools if tools is None else tools, catalogue, limits)


class _Lost(Exception):
    """The child gave no verdict, and the program may be why."""

    def __init__(self, reason: str, seconds: float = 0) -> None:
        super().__init__(reason)
        self.seconds = seconds  # that it is known to have used


def _ask(catalogue: Catalogue, limits: Limits, job: Job, seconds: float, until: float) -> Any:
    """The job may use `seconds` of the processor's time, and is waited for `until` a moment."""
    global _child
    waiting_since = time.monotonic()
    with _lock:
        wait = min(max(until - waiting_since, 0), _LONGEST_WAIT)  # another's turn does not count
        blocked = f"The prover was kept waiting, and had not finished after {wait:.0f} seconds."
        child, _child = _child, None
        # Between proofs the pipe is readable only if the child has died.
        if child and (child.key != (catalogue, limits, os.getpid()) or child.pipe.poll()):
            child.stop()
            child = None
        child = child or _Child(catalogue, limits)
        try:
            child.pipe.send_bytes(pickle.dumps((job, seconds, wait)))
            if not child.pipe.poll(wait):
                raise Blocked(blocked)
            reply = json.loads(child.pipe.recv_bytes())
            if "blocked" in reply:
                raise Blocked(reply["blocked"])
            if "error" in reply:
                raise _Lost(reply["error"])
            _child = None if reply["grown"] else child
            return reply["result"]
        except (EOFError, OSError):
            match child.stop():
                case signal.SIGALRM:
                    raise Blocked(blocked) from None
                case signal.SIGPROF:
                    reason = f"it timed out after {seconds:g} seconds"
                    raise _Lost(reason, seconds + GRACE_SECONDS) from None
            memory = f"perhaps for want of more than {limits.memory_mb} MB"
            raise _Lost(f"its process ended, {memory}") from None
        finally:
            if _child is None:
                child.stop()


def _serve(pipe: Connection, catalogue: Catalogue, limits: Limits) -> NoReturn:
    try:
        _detach(pipe.fileno(), limits)
        importlib.import_module("prover.proving")  # now, so that it does not count as growth
        gc.freeze()
        start = _peak_mb()
        while True:
            job, seconds, wait = pickle.loads(pipe.recv_bytes())
            signal.setitimer(signal.ITIMER_PROF, seconds + GRACE_SECONDS)  # the kernel kills us
            signal.alarm(int(wait) + 2)  # in case the parent is gone
            gc.disable()  # collect only after replying, so that the reply is not delayed
            reply: dict[str, Any]
            try:
                reply = {"result": job(catalogue, replace(limits, seconds=seconds))}
                reply["grown"] = _peak_mb() - start >= _RETIRE_AT_MB
            except Blocked as error:
                reply = {"blocked": str(error)}
            except Exception as error:  # a bug in the prover, so the verdict is `unknown`
                traceback.print_exc()
                reply = {"error": f"internal {type(error).__name__}"}
            signal.setitimer(signal.ITIMER_PROF, 0)
            signal.alarm(0)
            pipe.send_bytes(json.dumps(reply).encode())
            gc.enable()
            gc.collect(0)
    finally:
        os._exit(0)


def _detach(keep: int, limits: Limits) -> None:
    """Close the parent's connections, reset its signal handlers, and set the memory limit."""
    gc.freeze()  # else finalising an inherited object could close a reused descriptor
    signal.set_wakeup_fd(-1)
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGALRM, signal.SIGPROF, signal.SIGCHLD):
        signal.signal(number, signal.SIG_DFL)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    os.closerange(3, keep)
    os.closerange(keep + 1, 65536)
    sys.stderr = sys.__stderr__
    if sys.platform == "linux":
        with open("/proc/self/statm") as sizes:  # noqa: PTH123
            mapped = int(sizes.read().split()[0]) * resource.getpagesize()
        with contextlib.suppress(ValueError):  # a lower limit is in force already
            resource.setrlimit(resource.RLIMIT_AS, (mapped + limits.memory_mb * 2**20,) * 2)


def _peak_mb() -> float:
    units_per_mb = 2**20 if sys.platform == "darwin" else 2**10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / units_per_mb
