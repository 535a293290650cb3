"""The gate's view of columns. It cannot trace where a value came from, so it compares values."""

from collections.abc import Iterator
from typing import Any

from clauz3._types.rows import ColumnRef, Row


class ColumnValues:
    """The values that tools have returned in one column. It compares equal to any of them."""

    def __init__(self) -> None:
        self._hashable: set[Any] = set()
        self._others: list[Any] = []  # lists, dicts, and rows that hold them

    def add(self, value: Any) -> None:
        try:
            self._hashable.add(value)
        except TypeError:
            self._others.append(value)

    def __eq__(self, value: Any) -> bool:
        try:
            return value in self._hashable
        except TypeError:
            return value in self._others

    __hash__ = object.__hash__


def cells(answer: object) -> Iterator[tuple[ColumnRef, Any]]:
    """Each field of each row in an answer, at any depth."""
    if isinstance(answer, Row):
        for field, value in vars(answer).items():
            yield ColumnRef(type(answer), field), value
            yield from cells(value)
    elif isinstance(answer, list | dict):
        for item in answer.values() if isinstance(answer, dict) else answer:
            yield from cells(item)
