from __future__ import annotations

import subprocess
from typing import TypeVar

import clauz3 as z
from clauz3 import requires as needs

from .schemas import Client

T = TypeVar("T", bound=z.Row)


def helper():
    return subprocess.PIPE


@needs(lambda to, cents, *, memo="": 0 < cents < 1000, message="range", exception=ValueError)
@z.trusted()
@needs(lambda to, cents, *, memo="": to != "" and len(memo) <= 5)
def charge(to: str, cents: int, *, memo: str = "") -> None: ...


@z.trusted
def text(to: str, body: str) -> None: ...


@z.mock()
@z.ensures(lambda pips: 1 <= pips <= 6)
@z.trusted
def dice() -> int: ...


@z.trusted
def tags() -> list[str]: ...


@z.trusted
@z.ensures(lambda rows: len(rows) <= 3)
def clients() -> list[Client]: ...


@z.ensures(lambda schema, limit, result: len(result) <= limit)
@z.trusted
def select(schema: type[T], limit: int) -> list[T]: ...


@z.trusted
def insert(schema: type[T], row: T) -> None: ...


@z.trusted
def search(words: list[str], where: dict[str, object] | None) -> str: ...
