"""Reads a run's calls for showing. The database cuts what is long, so it never reaches us."""

import threading
from collections.abc import Collection, Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any

from django.db import connection
from django.db.models import Count, Func, IntegerField, Q, QuerySet
from django.db.models.functions import Substr

from approvals.base.sql import queries
from approvals.models import Call, Run
from approvals.web.api_types import CallCounts
from clauz3._types import wire
from records import cuts

START_BYTES = 2000  # what is kept of a value that is cut
PARTS = ("arguments", "answer")
HOLDING_WHOLE = threading.Semaphore(3)  # for a thread that has whole calls in memory, of any size


class Bytes(Func):
    """The size of a text. Postgres knows it without reading the text. SQLite counts characters."""

    function = "LENGTH"
    output_field = IntegerField()

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        return self.as_sql(compiler, connection, function="OCTET_LENGTH")


@dataclass
class Part:
    """A call's arguments or its answer."""

    text: str  # its JSON, or the start of that. Empty if there is no answer
    size: int

    @property
    def is_cut(self) -> bool:
        return len(self.text) < self.size

    @property
    def data(self) -> Any:
        if self.is_cut:
            return cuts.cut(self.text, self.size)
        return wire.loads(self.text) if self.text else None


@dataclass
class Excerpt:
    call: Call  # to read its own `arguments` or `answer` would load all of it
    arguments: Part
    answer: Part
    is_whole: bool = False  # or will be, after `fill`


def with_starts(calls: QuerySet[Call]) -> QuerySet[Call]:
    """The rows that `excerpt` takes. Fetch them within `cutting()`."""
    starts = {f"{name}_start": Substr(name, 1, START_BYTES) for name in PARTS}
    sizes = {f"{name}_size": Bytes(name) for name in PARTS}
    return calls.defer(*PARTS).annotate(**starts, **sizes)


def numbered(runs: Collection[int], first: int, last: int) -> list[Excerpt]:
    """As `with_starts` and `excerpt` would give them, but quickly: every outcome needs this."""
    with cutting():
        found = queries.calls_cut_short(runs, first, last, START_BYTES)
    return [Excerpt(call, Part(*arguments), Part(*answer)) for call, arguments, answer in found]


def cutting() -> AbstractContextManager[object]:
    """SQLite is in this process, and loads all of a value in order to cut it."""
    return HOLDING_WHOLE if connection.vendor == "sqlite" else nullcontext()


def excerpt(call: Call) -> Excerpt:
    arguments, answer = (
        Part(getattr(call, f"{name}_start"), getattr(call, f"{name}_size")) for name in PARTS
    )
    return Excerpt(call, arguments, answer)


def chosen(calls: Iterable[Excerpt], room: int, keep_all: bool = False) -> list[Excerpt]:
    """Each call in turn is to be whole if it fits in what is left of `room` bytes.

    Unless `keep_all`, it stops when the room is used up. Give the result to `fill`.
    """
    found = []
    for each in calls:
        if room <= 0 and not keep_all:
            break
        parts, error = (each.arguments, each.answer), len(each.call.error or "")
        each.is_whole = error + sum(part.size for part in parts) <= room
        room -= error + sum(part.size if each.is_whole else len(part.text) for part in parts)
        found.append(each)
    return found


def fill(excerpts: Iterable[Excerpt]) -> None:
    """Read the rest of those that are to be whole. It takes one query at most."""
    wanted = {
        each.call.pk: each
        for each in excerpts
        if each.is_whole and (each.arguments.is_cut or each.answer.is_cut)
    }
    if not wanted:
        return
    for pk, *texts in Call.objects.filter(pk__in=wanted).values_list("pk", *PARTS):
        for part, text in zip((wanted[pk].arguments, wanted[pk].answer), texts, strict=True):
            if part.is_cut:
                part.text, part.size = text, len(text)


def counts(run: Run) -> CallCounts:
    found = Call.objects.filter(run=run).aggregate(
        total=Count("pk"),
        failed=Count("pk", filter=Q(error__isnull=False)),
        skipped=Count("pk", filter=~Q(done_in="")),
    )
    return {"total": found["total"], "failed": found["failed"], "skipped": found["skipped"]}
