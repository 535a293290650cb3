"""The worker's side of the fork server: a fresh child for each run, ended when the run is."""

import atexit
import importlib.resources
import os
import socket
import struct
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_PACKAGES = str(Path(__file__).resolve().parent.parent)
_BOOT = """import sys; sys.path.append(sys.argv[1])
from runner.forkserver import serve; serve(sys.argv[2])"""
_PATIENCE = 30  # seconds
_USED = struct.Struct("d")  # a server's reply: the processor's time that its child took


class _ForkServer:
    def __init__(self, full: bool) -> None:
        self.full = full
        zones = str(importlib.resources.files("tzdata")) if full else ""
        self.control, theirs = socket.socketpair()
        self.control.settimeout(_PATIENCE)
        with theirs:
            self.process = subprocess.Popen(
                # Not -I, which would ignore the seed. With it, a set's order repeats between runs.
                [sys.executable, "-s", "-S", "-P", "-X", "utf8", "-c", _BOOT, _PACKAGES, zones],
                env={"PYTHONHASHSEED": "0", "TZ": "UTC0"},
                cwd="/",
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                start_new_session=True,  # Ctrl-C is the worker's to handle
            )
        _servers.add(self)

    def take_child(self) -> socket.socket:
        """The socket of the child that waits for the next run."""
        try:
            if not (sent := socket.recv_fds(self.control, 1, 1)[1]):
                raise ConnectionError("the fork server has ended")
        except BaseException:
            self.close()
            raise
        os.set_inheritable(sent[0], False)
        return socket.socket(socket.AF_UNIX, socket.SOCK_STREAM, 0, sent[0])

    def end_child(self) -> None:
        """Return once the child is dead, and put this server back to use if it is well."""
        global _processor_seconds
        with suppress(OSError):
            self.control.sendall(b".")
            if used := self.control.recv(_USED.size):
                _processor_seconds += _USED.unpack(used)[0]
                _idle[self.full].append(self)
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
_idle: dict[bool, list[_ForkServer]] = {False: [], True: []}  # by whether they are full
_processor_seconds = 0.0


def processor_seconds() -> float:
    """What the children that have ended used, in all."""
    return _processor_seconds


@contextmanager
def child(full: bool) -> Iterator[socket.socket]:
    """A socket to a new child, which is dead by the time the block is left.

    `full` asks for every standard module, and not only the basic ones.
    """
    server = _idle_server(full)
    with server.take_child() as connection:
        try:
            yield connection
        finally:
            server.end_child()


def _idle_server(full: bool) -> _ForkServer:
    while True:
        try:
            server = _idle[full].pop()
        except IndexError:
            return _ForkServer(full)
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
    for servers in _idle.values():
        servers.clear()


os.register_at_fork(after_in_child=_disown_servers)
