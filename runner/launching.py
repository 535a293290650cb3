"""The worker's side of the fork server: a fresh child for each run, ended when the run is."""

import atexit
import os
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_PACKAGES = str(Path(__file__).resolve().parent.parent)
_BOOT = "import sys; sys.path.append(sys.argv[1]); from runner.forkserver import serve; serve()"
_PATIENCE = 10  # seconds


class _ForkServer:
    def __init__(self) -> None:
        self.control, theirs = socket.socketpair()
        self.control.settimeout(_PATIENCE)
        with theirs:
            self.process = subprocess.Popen(
                # Not -I, which would ignore the seed. With it, a set's order repeats between runs.
                [sys.executable, "-s", "-S", "-P", "-X", "utf8", "-c", _BOOT, _PACKAGES],
                env={"PYTHONHASHSEED": "0"},
                cwd="/",
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                start_new_session=True,  # Ctrl-C is the worker's to handle
            )
        _servers.add(self)

    def end_child(self) -> None:
        """Return once the child is dead, and put this server back to use if it is well."""
        with suppress(OSError):
            self.control.sendall(b".")
            if self.control.recv(1):
                _idle.append(self)
                return
        self.close()

    def close(self) -> None:
        _servers.discard(self)
        self.control.close()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(1)
        self.process.kill()
        self.process.wait()


# A server minds one child at a time, so there are as many as there have been runs at once.
_servers: set[_ForkServer] = set()
_idle: list[_ForkServer] = []


@contextmanager
def child() -> Iterator[socket.socket]:
    """A socket to a new child, which is dead by the time the block is left."""
    server = _idle_server()
    ours, theirs = socket.socketpair()
    with ours:
        try:
            with theirs:
                socket.send_fds(server.control, [b"."], [theirs.fileno()])
            yield ours
        finally:
            server.end_child()


def _idle_server() -> _ForkServer:
    while True:
        try:
            server = _idle.pop()
        except IndexError:
            return _ForkServer()
        if server.process.poll() is None:
            return server
        server.close()


@atexit.register
def _close_servers() -> None:
    for server in list(_servers):
        server.close()


def _disown_servers() -> None:
    """A forked worker must neither share its parent's servers nor keep them alive."""
    for server in _servers:
        server.control.close()
    _servers.clear()
    _idle.clear()


os.register_at_fork(after_in_child=_disown_servers)
