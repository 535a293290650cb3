"""Proves in a child process, which is killed if it overruns its time and replaced as it grows.

Z3 can ignore its own limits, and a regular expression can take for ever to fold.
"""

import contextlib
import gc
import json
import os
import pickle
import resource
import signal
import sys
import threading
import time
import traceback
from collections.abc import Mapping
from multiprocessing.connection import Connection, Pipe
from typing import Any, NoReturn

from clauz3.catalogue import Catalogue
from prover.diagnostics import Limits
from prover.proof import Proof, gave_up

GRACE_SECONDS = 3
_RETIRE_AT_MB = 100  # of growth


class _Child:
    def __init__(self, catalogue: Catalogue, limits: Limits) -> None:
        self.key = (catalogue, limits, os.getpid())
        self.pipe, theirs = Pipe()
        self.pid = os.fork()  # not a new interpreter: it must prove against these very layers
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
    global _child
    with _lock:
        child, _child, started = _child, None, time.monotonic()
        # Between proofs the pipe is readable only if the child has died.
        if child and (child.key != (catalogue, limits, os.getpid()) or child.pipe.poll()):
            child.stop()
            child = None
        child = child or _Child(catalogue, limits)
        reason = f"no answer within {limits.seconds:g} seconds"
        try:
            child.pipe.send_bytes(pickle.dumps((source, inputs and dict(inputs))))
            if child.pipe.poll(limits.seconds + GRACE_SECONDS):
                proof, healthy = json.loads(child.pipe.recv_bytes())
                _child = child if healthy else None
                return dict(proof)
        except (EOFError, OSError):
            reason = f"its process ended, perhaps for want of more than {limits.memory_mb} MB"
        finally:
            if _child is None:
                child.stop()
    elapsed_ms = round((time.monotonic() - started) * 1000, 2)
    return Proof(diagnostics=[gave_up(reason)], elapsed_ms=elapsed_ms).as_json()


def _serve(pipe: Connection, catalogue: Catalogue, limits: Limits) -> NoReturn:
    try:
        _detach(pipe.fileno(), limits)
        from prover.proving import prove

        gc.freeze()
        start = _peak_mb()
        while True:
            source, inputs = pickle.loads(pipe.recv_bytes())
            signal.alarm(int(limits.seconds) + GRACE_SECONDS + 2)  # in case the parent is gone
            try:
                proof, healthy = prove(source, catalogue, inputs, limits), True
            except Exception as error:  # our own fault, which is no reason to pass a program
                traceback.print_exc()
                proof, healthy = (
                    Proof(diagnostics=[gave_up(f"internal {type(error).__name__}")]),
                    False,
                )
            signal.alarm(0)
            healthy = healthy and _peak_mb() - start < _RETIRE_AT_MB
            pipe.send_bytes(json.dumps([proof.as_json(), healthy]).encode())
    finally:
        os._exit(0)


def _detach(keep: int, limits: Limits) -> None:
    """Let go of the parent's connections and signal handlers, and take on the memory limit."""
    gc.freeze()  # so that nothing inherited is finalised here, and closes a reused descriptor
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
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        2**20 if sys.platform == "darwin" else 2**10
    )
