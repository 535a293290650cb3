"""The form of a row in the `table`, and the descriptions of what a function gives."""

from collections import namedtuple
from dataclasses import dataclass
from typing import Any, Literal

from prover.python.values import Marker

# Untyped results. The first may hold an argument's items, and nothing richer than they are.
ALIKE, RICH = Marker("like its arguments"), Marker("any plain value")
NAIVE_TIME = Marker("a datetime with no zone")
FINITE = Marker("a finite float")


@dataclass(frozen=True)
class Whole:
    low: int
    high: int


@dataclass(frozen=True)
class Text:
    alphabet: str
    shortest: int = 0
    longest: int = 2**62


@dataclass(frozen=True)
class Named:
    """A named tuple whose fields are all tabulated by `field`."""

    kind: Any
    field: Any


@dataclass(frozen=True)
class Listed:
    """Functions that are not followed. Each gives any value that `gives` describes, changes
    nothing that the prover keeps track of, and unless the row says otherwise may raise anything.
    """

    owner: Any  # a module, or the class that has them
    names: str
    gives: Any
    given: tuple[Any, ...] | None = None  # on just such arguments, they raise only `raises`
    raises: tuple[type[Exception], ...] = ()
    form: Literal["function", "property", "classmethod"] = "function"
    keywords: tuple[str, ...] | None = None  # if set, no others are allowed
    of_text: bool = False  # `gives` holds only if the positional arguments are strings
    of_tuple: bool = False  # or tuples of strings
    drains: bool = False  # they go through a generator at once, and to its end
    folds: bool = False  # on small, known arguments, the prover may just call them
    varies: bool = False  # the same arguments need not give the same result


class LikeNamedTuple:
    """A tuple with named fields that is made in C, and so has no `_asdict` or `_replace`."""


def like_named_tuple(name: str, fields: str) -> type:
    return type(name, (namedtuple(name, fields), LikeNamedTuple), {})


class Hash:
    """What `hashlib` makes."""


class Writer:
    """What `csv.writer` and `csv.DictWriter` make."""


class PlainWriter:
    """A `csv.writer` with the usual dialect, which takes any row."""


class Reader:
    """What `csv.reader` and `csv.DictReader` make."""
