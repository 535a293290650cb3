"""Selectors name a part of a call or of an answer: `amount`, `body.state`, `to[]`."""

import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from typing import Any

from clauz3._types.kinds import ANYTHING, Kind
from clauz3._types.rows import Row

Selector = tuple[str, ...]  # each step is a key, or ITEMS
ITEMS = "[]"
_KEY = r"[^.\[\]]+"
_WRITTEN = re.compile(rf"({_KEY})?(\[\])*(\.{_KEY}(\[\])*)*")
_LONGEST = 100  # characters, as in a budget


def parse(text: object) -> Selector:
    """Raises TypeError. The empty text selects the whole value."""
    if type(text) is not str or text.startswith(".") or not _WRITTEN.fullmatch(text):
        raise TypeError(f'{text!a:.80} is not a name such as "amount", "body.state" or "to[]"')
    if len(text) > _LONGEST or not text.isprintable():
        raise TypeError(f"a name has at most {_LONGEST} characters, and all can be printed")
    return tuple(re.findall(rf"\[\]|{_KEY}", text))


def written(selector: Selector) -> str:
    return "".join(step if step == ITEMS else f".{step}" for step in selector).removeprefix(".")


def given(value: Any, selector: Selector) -> list[Any]:
    """What a call gives there. A part that was left out is None, and a list left out is empty.

    Raises TypeError if the value has another shape, such as text where a list is named.
    """
    found = [value]
    for step in selector:
        found = [part for each in found for part in _given_at(each, step)]
    return found


def _given_at(value: Any, step: str) -> list[Any]:
    if parts := _parts_at(value, step):
        return parts
    if value is None or isinstance(value, list if step == ITEMS else dict):
        return [] if step == ITEMS else [None]
    raise TypeError(f"a {type(value).__name__} has no `{step}`")


def present(value: Any, selector: Selector) -> list[Any]:
    """What an answer has there. A part that is missing gives nothing, not None."""
    found = [value]
    for step in selector:
        found = [part for each in found for part in _parts_at(each, step)]
    return found


def _parts_at(value: Any, step: str) -> list[Any]:
    if step == ITEMS:
        return value if isinstance(value, list) else []
    fields = vars(value) if isinstance(value, Row) else value
    return [fields[step]] if isinstance(fields, dict) and step in fields else []


def records(answer: Any) -> Iterator[Any]:
    """The answer itself, and each dict, row and list within it."""
    yield answer
    fields = vars(answer) if isinstance(answer, Row) else answer
    if isinstance(fields, dict | list):
        for part in fields.values() if isinstance(fields, dict) else fields:
            if isinstance(part, dict | list | Row):
                yield from records(part)


def amounts(arguments: Any, name: str) -> list[Fraction]:
    """What a call adds to the total of this argument. Raises TypeError for what is no number."""
    found = given(arguments, parse(name))
    if not all(isinstance(each, int | float | Decimal) for each in found):
        raise TypeError(f"`{name}` is not a number")
    return [Fraction(each) for each in found]


def credit(arguments: Any, name: str) -> Fraction:
    """The negative amounts, added up. They count only if the call succeeds."""
    return sum((each for each in amounts(arguments, name) if each < 0), Fraction(0))


def kinds_at(kind: Kind, selector: Selector) -> list[Kind]:
    """The kinds that can be there, with no unions. None at all if the type has no such part."""
    if kind.name == "union":
        return [each for member in kind.args for each in kinds_at(member, selector)]
    if not selector or kind == ANYTHING:
        return [kind]
    step, rest = selector[0], selector[1:]
    if kind.name == ("list" if step == ITEMS else "dict"):
        return kinds_at(kind.args[0], rest)
    if kind.name == "row" and kind.schema is None and step != ITEMS:
        return [ANYTHING]
    if kind.name == "row" and step != ITEMS and step in kind.schema.__kinds__:
        return kinds_at(kind.schema.__kinds__[step], rest)
    return []
