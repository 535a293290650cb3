"""Tools for generated programs. Lists are short, so that random answers reach the true bounds."""

import clauz3
from clauz3.fluent import effect, fluent

Level = fluent("level", key=str, value=int, initial=0)


class Item(clauz3.Row):
    id: int
    name: str
    tag: str
    amount: int
    ok: bool


@clauz3.trusted
def number() -> int: ...


@clauz3.ensures(lambda result: -3 <= result <= 6)
@clauz3.trusted
def small() -> int: ...


@clauz3.trusted
def real() -> float: ...


@clauz3.ensures(lambda result: -2.5 <= result <= 10.0)
@clauz3.trusted
def measure() -> float: ...


@clauz3.trusted
def text() -> str: ...


@clauz3.trusted
def flag() -> bool: ...


@clauz3.trusted
def maybe() -> int | None: ...


@clauz3.trusted
def item() -> Item: ...


@clauz3.ensures(lambda result: len(result) <= 3)
@clauz3.trusted
def few_items() -> list[Item]: ...


@clauz3.trusted
def items() -> list[Item]: ...


@clauz3.ensures(lambda result: len(result) <= 4)
@clauz3.trusted
def few_numbers() -> list[int]: ...


@clauz3.trusted
def numbers() -> list[int]: ...


@clauz3.ensures(lambda result: len(result) <= 3)
@clauz3.trusted
def few_names() -> list[str]: ...


@clauz3.trusted
def names() -> list[str]: ...


@clauz3.trusted
def table() -> dict[str, int]: ...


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
