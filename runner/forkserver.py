"""A clean interpreter that forks one child for each run, so that no run waits for Python to start.

It has no credentials, and never sees a program or an answer: those go straight to the child,
over a socket of its own. The worker sends that socket to begin a run, and one more byte to end it.
"""

import gc
import os
import signal
import socket
from contextlib import suppress

from runner import child


def serve(zone_folder: str) -> None:
    """With the folder of the tzdata package, this server has the full set of modules."""
    child.preload(zone_folder)
    gc.freeze()  # so that a child's collections do not copy the pages it shares with us
    with socket.socket(fileno=0) as worker, suppress(ConnectionError):
        while channels := socket.recv_fds(worker, 1, 1)[1]:
            _supervise(worker, channels[0])
            worker.sendall(b".")


def _supervise(worker: socket.socket, channel: int) -> None:
    pid = os.fork()
    if pid == 0:
        try:
            worker.close()
            child.main(channel)
        finally:
            os._exit(1)
    os.close(channel)
    with suppress(ConnectionError):
        worker.recv(1)  # also returns if the worker dies, so that its child does not outlive it
    with suppress(ProcessLookupError):
        os.kill(pid, signal.SIGKILL)
    os.waitpid(pid, 0)
