"""A clean interpreter that forks one child for each run, so that no run waits for Python to start.

It has no credentials, and never sees a program or an answer: those go straight to the child,
over a socket of its own. The worker sends that socket to begin a run, and one more byte to end it.
"""

import gc
import os
import signal
import socket
import struct
from contextlib import suppress

from runner import child


def serve(zone_folder: str) -> None:
    """With the folder of the tzdata package, this server has the full set of modules."""
    child.preload(zone_folder)
    gc.freeze()  # so that a child's collections do not copy the pages it shares with us
    with socket.socket(fileno=0) as worker, suppress(ConnectionError):
        ready = _Child(worker)
        while channels := socket.recv_fds(worker, 1, 1)[1]:
            running = ready
            running.start(channels[0])
            ready = _Child(worker)  # now, so that the next run does not wait for a fork
            with suppress(ConnectionError):
                worker.recv(1)  # also returns if the worker dies, so its child does not outlive it
            worker.sendall(struct.pack("d", running.kill()))


class _Child:
    """Waits for the socket of its run. It leaves by itself if this server does first."""

    def __init__(self, worker: socket.socket) -> None:
        self.handover, theirs = socket.socketpair()
        self.pid = os.fork()
        if self.pid == 0:
            try:
                worker.close()
                self.handover.close()
                with theirs:
                    [channel] = socket.recv_fds(theirs, 1, 1)[1]
                child.main(channel)
            finally:
                os._exit(1)
        theirs.close()

    def start(self, channel: int) -> None:
        with self.handover:
            socket.send_fds(self.handover, [b"."], [channel])
        os.close(channel)

    def kill(self) -> float:
        """Returns the seconds of the processor's time that it used."""
        with suppress(ProcessLookupError):
            os.kill(self.pid, signal.SIGKILL)
        usage = os.wait4(self.pid, 0)[2]
        return usage.ru_utime + usage.ru_stime
