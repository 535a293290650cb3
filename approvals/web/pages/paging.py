"""Pagination without a total, since counting a long history is slow."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from django.db.models import Model, QuerySet

M = TypeVar("M", bound=Model)


@dataclass(frozen=True)
class Page(Generic[M]):
    rows: list[M]
    previous: int | None
    next: int | None


def page_of(found: QuerySet[M], asked: str | None, size: int) -> Page[M]:
    number = number_in(asked)
    rows = list(found[(number - 1) * size : number * size + 1])
    return Page(rows[:size], number - 1 or None, number + 1 if len(rows) > size else None)


def number_in(asked: str | None) -> int:
    return max(1, int(asked[:9])) if asked and asked.isdecimal() else 1
