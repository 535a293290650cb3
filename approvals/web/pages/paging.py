"""Pagination without a total, since counting a long history is slow."""

import math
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
    """The last page, if there are fewer than that."""
    number = number_in(asked)
    rows = list(found[(number - 1) * size : number * size + 1])
    if not rows and number > 1:
        return page_of(found, str(min(number - 1, math.ceil(found.count() / size))), size)
    return Page(rows[:size], number - 1 or None, number + 1 if len(rows) > size else None)


def number_in(asked: str | None) -> int:
    return max(1, int(asked[:9])) if asked and asked.isdecimal() else 1
