"""Tools for generated programs. Lists are short, so that random answers reach the true bounds."""

from datetime import date, datetime
from decimal import Decimal
from enum import Enum
from typing import Literal

import clauz3
from clauz3.fluent import effect, fluent

Level = fluent("level", key=str, value=int, initial=0)


class Item(clauz3.Row):
    id: int
    name: str
    tag: str
    amount: int
    ok: bool


class State(Enum):
    OPEN = "a"
    PAID = "b"


class Bill(clauz3.Row):
    who: str
    total: Decimal
    due: date
    state: State
    size: Literal["a", "b", 1]
    lines: list[Item]
    first: Item | None = None
    paid: datetime | None = None
    email: str | None = None
    extra: dict | None = None


@clauz3.trusted(read_only=True)
def number() -> int: ...


@clauz3.ensures(lambda result: -3 <= result <= 6)
@clauz3.trusted(read_only=True)
def small() -> int: ...


@clauz3.trusted(read_only=True)
def real() -> float: ...


@clauz3.ensures(lambda result: -2.5 <= result <= 10.0)
@clauz3.trusted(read_only=True)
def measure() -> float: ...


@clauz3.trusted(read_only=True)
def text() -> str: ...


@clauz3.trusted(read_only=True)
def flag() -> bool: ...


@clauz3.trusted(read_only=True)
def maybe() -> int | None: ...


@clauz3.trusted(read_only=True)
def item() -> Item: ...


@clauz3.ensures(lambda result: len(result) <= 3)
@clauz3.trusted(read_only=True)
def few_items() -> list[Item]: ...


@clauz3.trusted(read_only=True)
def items() -> list[Item]: ...


@clauz3.ensures(lambda result: len(result) <= 4)
@clauz3.trusted(read_only=True)
def few_numbers() -> list[int]: ...


@clauz3.trusted(read_only=True)
def numbers() -> list[int]: ...


@clauz3.ensures(lambda result: len(result) <= 3)
@clauz3.trusted(read_only=True)
def few_names() -> list[str]: ...


@clauz3.trusted(read_only=True)
def names() -> list[str]: ...


@clauz3.trusted(read_only=True)
def table() -> dict[str, int]: ...


@clauz3.trusted(read_only=True)
def anything() -> object: ...


@clauz3.trusted(read_only=True)
def fetch(page: object = None) -> dict: ...


@clauz3.trusted(read_only=True)
def records() -> list[dict]: ...


@clauz3.trusted(read_only=True)
def document() -> str: ...


@clauz3.trusted(read_only=True)
def sheet() -> str: ...


@clauz3.trusted(read_only=True)
def price() -> Decimal: ...


@clauz3.trusted(read_only=True)
def day() -> date: ...


@clauz3.trusted(read_only=True)
def moment() -> datetime: ...


@clauz3.trusted(read_only=True)
def bill() -> Bill: ...


@clauz3.trusted(read_only=True)
def bills() -> list[Bill]: ...


@clauz3.ensures(lambda result: len(result) <= 3)
@clauz3.trusted(read_only=True)
def few_bills() -> list[Bill]: ...


@clauz3.ensures(lambda result: len(result) <= 3)
@clauz3.trusted(read_only=True)
def few_records() -> list[dict]: ...


@clauz3.requires(lambda who, amount: amount > 0)
@clauz3.trusted
def pay(who: str, amount: int) -> None: ...


@clauz3.trusted
def adjust(who: str, amount: int) -> None: ...


@clauz3.trusted
def note(words: str) -> None: ...


@clauz3.trusted
def heat(degrees: float) -> None: ...


@clauz3.trusted
@effect(lambda key, value: Level.set(key, value))
def put(key: str, value: int) -> None: ...


@clauz3.trusted
def send(body: object) -> None: ...


@clauz3.trusted
def create(body: dict) -> dict: ...


@clauz3.trusted
def label(words: list[str], size: Literal["a", "b", 1] = "a", rank: int | None = None) -> None: ...


@clauz3.trusted
def charge(who: str, amount: Decimal) -> None: ...


@clauz3.trusted
def book(when: date, at: datetime | None = None) -> None: ...


@clauz3.trusted
def mark(state: State) -> None: ...


@clauz3.trusted
def keep(row: Bill) -> None: ...


@clauz3.trusted
def reached() -> None: ...
