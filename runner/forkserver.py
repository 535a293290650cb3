"""A clean interpreter that forks one child for each run, so that no run waits for Python to start.

It has no credentials, and never sees a program or an answer: those go straight to the child,
over a socket of its own. The server sends the worker that socket ahead of the run. The worker sends
a byte to end the run, and gets back the processor's time that the child used.

After a fork, each page that either side writes to is copied, and that is most of what a run costs.
So both do as little as they can.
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
        while _mind_a_child(worker):
            pass


def _mind_a_child(worker: socket.socket) -> bool:
    """Returns whether the worker is still there."""
    ours, theirs = (each.detach() for each in socket.socketpair())
    if (pid := os.fork()) == 0:
        try:
            os.close(worker.fileno())
            os.close(ours)
            child.main(theirs)
        finally:
            os._exit(1)
    try:
        os.close(theirs)
        worker.sendmsg([b"."], [(socket.SOL_SOCKET, socket.SCM_RIGHTS, struct.pack("i", ours))])
        os.close(ours)
        ended = worker.recv(1)  # also returns if the worker dies, so its child does not outlive it
    finally:
        os.kill(pid, signal.SIGKILL)
        usage = os.wait4(pid, 0)[2]
    worker.send(struct.pack("d", usage.ru_utime + usage.ru_stime))
    return bool(ended)
