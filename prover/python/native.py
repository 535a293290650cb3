"""Between the evaluator's values and real Python objects, for folding what is known."""

import copy
import inspect
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, timedelta
from decimal import Decimal
from enum import Enum, EnumType
from pathlib import PurePosixPath
from string import Template
from types import NoneType
from typing import Any

from clauz3._types import wire
from clauz3._types.rows import ColumnRef, Row, is_enum, is_schema
from clauz3.paths import DirectoryPath, FilePath
from prover.diagnostics import TooHard
from prover.logic.terms import cached
from prover.python import dicts, heap, opaque
from prover.python.accessors import as_record, as_tuple, class_of, real_type, site_of, type_of
from prover.python.containers import DICTS, SETS, contents, new
from prover.python.machine import Machine
from prover.python.values import SCALARS, UNKNOWN, Record, Seq, Value, seq_of

MOST_CHARACTERS = 1_000_000
MOST_BITS = 4096
MOST_ITEMS = 100_000
_TEXT_METHODS = ("__str__", "__repr__", "__format__")
_OURS = ("builtins", "enum", Row.__module__)
_THEMSELVES = (*SCALARS, NoneType, FilePath, DirectoryPath, ColumnRef, re.Pattern, re.RegexFlag)


_SPECIMENS: list[object] = [None, True, 1, 1.0, "1", [], (), {}, set(), Decimal(1), timedelta(1)]
_SPECIMENS += [date(2000, 1, 1), datetime(2000, 1, 1)]
SPECIMENS = {type(each): each for each in _SPECIMENS}


class NotKnown(Exception):
    """The value depends on the tools' answers."""


def native(m: Machine, value: Value, as_data: bool = False) -> Any:
    """`as_data` allows what is right for equality but not for printing, such as a set's order."""

    def of(seq: Seq) -> list[Any]:
        if seq.plain is None:
            raise NotKnown
        return [native(m, item, as_data) for item in seq.plain]

    kind = class_of(value)
    if not as_data and has_special_methods(type(value)):
        raise NotKnown
    if type(value) in _THEMSELVES or isinstance(value, Enum) or (as_data and is_schema(value)):
        return value
    # A Template's text has its address in memory.
    known = opaque.known(value) if opaque.is_opaque(value) and kind is not Template else None
    if known is not None:
        return known
    if is_schema(kind):
        return kind(**dict(zip(kind.__fields__, of(seq_of(as_record(value).fields)), strict=True)))
    with suppress(TypeError):  # an unhashable key, which was objected to when it went in
        if site_of(value) and (kind is dict or (as_data and kind in DICTS)):
            return dict(of(dicts.items(m, value)))
        if kind in (list, tuple) or (as_data and kind in SETS):
            return real_type(value)(of(contents(m, value)))
    raise NotKnown


@cached
def has_special_methods(kind: object) -> bool:
    """Of a layer's row or enum. The gate has them, but the stand-in in the sandbox does not."""
    if isinstance(kind, type) and is_enum(kind) and kind.__module__ != "program":
        stand_in = wire.rebuild(wire.describe(kind), {})
        if any(getattr(kind, name) is not getattr(stand_in, name) for name in _TEXT_METHODS):
            return True
    bases = kind.__mro__ if isinstance(kind, type) and issubclass(kind, Row | Enum) else ()
    members = (
        pair for base in bases if base.__module__ not in _OURS for pair in vars(base).items()
    )
    return any(_is_special(kind, *each) for each in members)


def _is_special(kind: object, name: str, member: object) -> bool:
    is_protocol = name.startswith("_") and name.endswith("_")
    if not isinstance(kind, EnumType):
        return is_protocol and callable(member)
    is_own = isinstance(member, property) or (
        inspect.isfunction(member) and member.__module__ != "enum"
    )
    return is_own and (is_protocol or name in ("name", "value", *dir(str), *dir(int)))


def adopt(m: Machine, thing: Any, otherwise: Callable[[Any], Value] = lambda _: UNKNOWN) -> Value:
    """`other` sees columns, and whatever is not plain data."""
    kind = type(thing)
    if kind in _THEMSELVES and kind is not ColumnRef:
        return within_limits(thing)
    if isinstance(thing, Enum):
        return thing
    if kind in opaque.IMMUTABLE_AND_TEMPLATE:
        if kind is Decimal and (thing.is_snan() or abs(thing.adjusted()) > 10**6):
            m.hazards.add(heap.SIGNALLING)
        if kind is PurePosixPath and PurePosixPath(str(thing)).parts != thing.parts:
            m.refuse("a path with `.` or `/` for a name", "Join the parts with `/`.")
        return opaque.of(thing) or opaque.some(kind, m.fresh)
    if kind in (list, tuple, *SETS):
        check_size(len(thing))
        items = [each if type(each) is str else adopt(m, each, otherwise) for each in thing]
        return tuple(items) if kind is tuple else new(m, kind, seq_of(items))
    if kind is dict:
        entries = (dicts.entry(*as_tuple(adopt(m, pair, otherwise))) for pair in thing.items())
        return new(m, dict, seq_of(entries))
    if isinstance(thing, Row):
        return Record(kind, as_tuple(adopt(m, tuple(vars(thing).values()), otherwise)))
    return thing if is_schema(thing) else otherwise(thing)


def fold(m: Machine, function: Callable[..., object], *args: object, **kwargs: object) -> Value:
    """Do what CPython does. The caller has checked that the result cannot be huge."""
    try:
        result = function(*args, **kwargs)
    except (MemoryError, RecursionError):
        raise
    except Exception as error:
        m.throw(type(error), str(error)[:200])
    return adopt(m, result)


def check_types(m: Machine, function: Callable[..., object], *values: Value) -> None:
    """Raises as CPython does, for an operation whose TypeError depends on types alone."""
    if all(type_of(value) in SPECIMENS for value in values):
        try:
            function(*(copy.copy(SPECIMENS[real_type(value)]) for value in values))
        except TypeError as error:
            m.throw(TypeError, str(error), mistake=None not in values)
        except (LookupError, ValueError):
            pass


def within_limits(thing: Any) -> Value:
    """For a real object that stands for itself."""
    value: Value = thing
    if type(value) is str:
        check_size(len(value), MOST_CHARACTERS)
    elif type(value) is int:
        check_size(value.bit_length(), MOST_BITS)
    return value


def check_size(size: float, most: int = MOST_ITEMS) -> None:
    if size > most:
        raise TooHard("it builds a value that is too large to follow")


@cached
def columns() -> list[ColumnRef]:
    """The columns met in this proof. An origin is a place in this list, counted from 1."""
    return []


def column_number(column: ColumnRef) -> int:
    if column not in columns():
        columns().append(column)
    return columns().index(column) + 1
