"""Proves in a child process, which is killed if it overruns its time and replaced as it grows.

Z3 can ignore its own limits, and a regular expression can take for ever to fold.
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
from functools import partial
from multiprocessing.connection import Connection, Pipe
from typing import Any, NoReturn

from clauz3._contracts.json_form import Entries, PlainClause, guarantee_of
from clauz3._layers.catalogue import Catalogue
from prover.diagnostics import Limits
from prover.proof import Proof, gave_up

GRACE_SECONDS = 3
_RETIRE_AT_MB = 100  # replace the child once its memory has grown by this much


class _Child:
    def __init__(self, catalogue: Catalogue, limits: Limits) -> None:
        self.key = (catalogue, limits, os.getpid())
        self.pipe, theirs = Pipe()
        self.pid = os.fork()  # fork, so that it has exactly the layers that we loaded
        if self.pid == 0:
            _serve(theirs, catalogue, limits)
        theirs.close()

    def stop(self) -> None:
        self.pipe.close()
        if self.key[2] == os.getpid():
            with contextlib.suppress(ProcessLookupError, ChildProcessError):
                os.kill(self.pid, signal.SIGKILL)
                os.waitpid(self.pid, 0)


_lock = threading.Lock()
_child: _Child | None = None


def prove(
    source: str,
    catalogue: Catalogue,
    inputs: Mapping[str, Any] | None = None,
    limits: Limits = Limits(),  # noqa: B008 - frozen
) -> dict[str, Any]:
    """The proof, as JSON data."""
    return prove_and_ask(source, catalogue, inputs, [], {}, (), limits)[0]


def prove_and_ask(
    source: str,
    catalogue: Catalogue,
    inputs: Mapping[str, Any] | None,
    clauses: Sequence[PlainClause],
    lists: Mapping[str, Entries],
    sums: Sequence[tuple[str, str]] = (),
    limits: Limits = Limits(),  # noqa: B008 - frozen
) -> tuple[dict[str, Any], list[bool] | None]:
    """The proof, and whether each clause holds too. The second is None if that is unknown."""
    started = time.monotonic()
    job = partial(_prove, source, inputs and dict(inputs), clauses, lists, sums)
    try:
        proof, answers = _ask(catalogue, limits, job)
    except _Lost as reason:
        if clauses:  # the clauses may have caused it, so prove the program without them
            return prove_and_ask(source, catalogue, inputs, [], {}, sums, limits)[0], None
        elapsed_ms = round((time.monotonic() - started) * 1000, 2)
        return Proof(diagnostics=[gave_up(reason)], elapsed_ms=elapsed_ms).as_json(), None
    return proof, answers


def entails(
    given: Sequence[PlainClause],
    goals: Sequence[PlainClause],
    tools: Collection[str] | None,
    catalogue: Catalogue,
    lists: Mapping[str, Entries],
) -> bool | None:
    """See `prover.comparing.entails`. With no `tools`, of runs that call any."""
    with contextlib.suppress(_Lost):
        found: bool | None = _ask(
            catalogue, Limits(), partial(_entails, given, goals, tools, lists)
        )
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
    """The child gave no verdict."""


def _ask(catalogue: Catalogue, limits: Limits, job: Callable[[Catalogue, Limits], object]) -> Any:
    global _child
    with _lock:
        child, _child = _child, None
        # Between proofs the pipe is readable only if the child has died.
        if child and (child.key != (catalogue, limits, os.getpid()) or child.pipe.poll()):
            child.stop()
            child = None
        child = child or _Child(catalogue, limits)
        try:
            child.pipe.send_bytes(pickle.dumps(job))
            if not child.pipe.poll(limits.seconds + GRACE_SECONDS):
                raise _Lost(f"it timed out after {limits.seconds:g} seconds")
            reply = json.loads(child.pipe.recv_bytes())
            if "error" in reply:
                raise _Lost(reply["error"])
            _child = None if reply["grown"] else child
            return reply["result"]
        except (EOFError, OSError):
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
            job = pickle.loads(pipe.recv_bytes())
            signal.alarm(int(limits.seconds) + GRACE_SECONDS + 2)  # in case the parent is gone
            gc.disable()  # collect only after replying, so that the reply is not delayed
            reply: dict[str, Any]
            try:
                reply = {"result": job(catalogue, limits)}
                reply["grown"] = _peak_mb() - start >= _RETIRE_AT_MB
            except Exception as error:  # a bug in the prover, so the verdict is `unknown`
                traceback.print_exc()
                reply = {"error": f"internal {type(error).__name__}"}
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
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGALRM, signal.SIGCHLD):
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
