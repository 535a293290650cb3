"""Tool calls run on threads of their own, so that a worker can stop waiting for one.

Python cannot safely end a thread. A call that is given up therefore goes on until its tool returns
or the process ends. Its thread is a daemon, so it never keeps the process from ending.
"""

import os
import threading
from collections.abc import Callable
from contextvars import copy_context
from queue import SimpleQueue
from typing import Any, Generic, TypeVar

T = TypeVar("T")

# Threads are reused, so a layer that keeps a connection for each thread keeps it between runs.
_idle: list[SimpleQueue["Pending[Any]"]] = []  # the inbox of each thread that has no call
_hanging: set["Pending[Any]"] = set()  # given up, and not yet ended


class Pending(Generic[T]):
    """One call of a tool. It starts at once, and sees its maker's context variables."""

    _value: T

    def __init__(self, tool: str, work: Callable[[], T]) -> None:
        self.tool, self._work, self._context = tool, work, copy_context()
        self._error: BaseException | None = None
        self._when_late: Callable[[], None] | None = None
        self._ended = False
        self._deciding = threading.Lock()  # whether the call ends in time or is given up
        self._busy = threading.Lock()  # held until it ends: quicker to wait on than an Event
        self._busy.acquire()
        try:
            self._inbox = _idle.pop()
        except IndexError:
            self._inbox = SimpleQueue()
            threading.Thread(target=_serve, args=[self._inbox], name="tool", daemon=True).start()
        self._inbox.put(self)

    def wait(self, seconds: float) -> bool:
        """Whether the call has ended, within so many seconds."""
        return self._ended or self._busy.acquire(timeout=max(seconds, 0))

    def give_up(self, when_late: Callable[[], None]) -> bool:
        """Have the call's thread do `when_late` if it ever ends. False if it has ended already."""
        with self._deciding:
            if not self._ended:
                self._when_late = when_late
                _hanging.add(self)
            return not self._ended

    def result(self) -> T:
        """What the work returned or raised, once it has ended."""
        if self._error:
            raise self._error
        return self._value

    def perform(self) -> bool:
        """On the call's thread. Returns whether that thread is to take another call."""
        try:
            self._value = self._context.run(self._work)
        except BaseException as error:
            self._error = error
        with self._deciding:
            if self._when_late is None:
                _idle.append(self._inbox)
            self._ended = True
        self._busy.release()
        if self._when_late is None:
            return True
        try:
            self._context.run(self._when_late)
        finally:
            _hanging.discard(self)
        return False


def hanging(tool: str) -> int:
    """How many calls of this tool were given up in this process, and have still not ended."""
    return sum(each.tool == tool for each in _hanging.copy())


def _serve(inbox: SimpleQueue[Pending[Any]]) -> None:
    while inbox.get().perform():
        pass


def _forget_threads() -> None:
    """A forked process has none of its parent's threads."""
    _idle.clear()
    _hanging.clear()


os.register_at_fork(after_in_child=_forget_threads)
