"""Shares a worker's time between agents, so that a flood delays only whoever sent it.

A message wakes a worker for one piece of work. Before that, the worker serves every agent that
has had less of its time than that work's agent. All that people ask for counts as one agent.
"""

import time
from collections.abc import Callable, Mapping
from typing import Any

from django.utils import timezone

from approvals.base import dispatch, governed, layers
from approvals.base.sql import queries
from approvals.base.sql.queries import Waiting
from approvals.models import Job, Request
from approvals.workers import slots

Kind = type[Job | Request]
_HELPING_SECONDS = 1  # after which a task starts no more than its own, so that a worker can stop


class Line:
    """The work of one queue: requests in one state, and some kinds of job."""

    def __init__(self, state: str, work: Mapping[Kind, Callable[[Any], None]]) -> None:
        self._state = state
        self._kinds = {kind._meta.db_table: kind for kind in work}
        self._jobs = [kind for kind in work if issubclass(kind, Job)]
        self._work = work
        self._seconds: dict[int | None, float] = {}  # that each agent has had of this process
        self._least = 0.0  # An agent that was idle starts from here, and cannot save time up.

    def serve(self, kind: Kind, pk: str | int) -> None:
        """Do that work when its turn comes, unless it is done already or has no slot.

        What finds no slot is left waiting, so where slots are shared a task goes on to look for it.
        """
        own, began = (kind._meta.db_table, str(pk)), time.monotonic()
        tried: set[tuple[str, str]] = set()
        while own not in tried or slots.are_shared():
            found = queries.waiting(self._state, self._jobs, timezone.now(), *own)
            line = [each for each in found if each[:2] not in tried]
            line.sort(key=lambda each: (self._had(each.agent), each[:2] != own))
            owed = any(each[:2] == own for each in line)
            if not owed and not slots.are_shared():
                return None
            for turn in line:
                with slots.taken_by(_holders(turn)) as has_slot:
                    if has_slot and (owed or time.monotonic() < began + _HELPING_SECONDS):
                        tried.add(turn[:2])
                        self._take(turn)
                        break
                if has_slot:
                    return self._wake_another_for(turn)
            else:
                return None

    def _had(self, agent: int | None) -> float:
        return max(self._seconds.get(agent, 0), self._least)

    def _take(self, turn: Waiting) -> None:
        self._least, began = self._had(turn.agent), time.monotonic()
        self._seconds[turn.agent] = self._least
        try:
            with governed.at(turn.governance):
                layers.refresh()
                kind = self._kinds[turn.table]
                self._work[kind](kind._meta.pk.to_python(turn.pk))
        finally:
            self._seconds[turn.agent] += time.monotonic() - began

    def _wake_another_for(self, turn: Waiting) -> None:
        kind = self._kinds[turn.table]
        task = dispatch.FOR_JOB[kind] if issubclass(kind, Job) else dispatch.FOR_STATE[self._state]
        dispatch.send(task, turn.pk)


def _holders(turn: Waiting) -> list[str]:
    return [f"agent {turn.agent}", *[f"route {turn.route}"] * bool(turn.route)]
