"""What a Python value is to the evaluator.

A known scalar, type or builtin stands for itself, and a tuple is a tuple of values. Everything
else is one of the few classes here. All are immutable: what changes lives in the machine's store.

`Value` is the union of them all. Narrow it with `type(value) is`, or a predicate such as `has_tag`.
Where only the caller knows the shape, use an accessor such as `as_record`, which checks it.
"""

import ast
import functools
import itertools
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from enum import Enum
from types import EllipsisType, GenericAlias, UnionType
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias, final

from prover.logic import terms
from prover.logic.binders import substitute
from prover.logic.terms import FALSE, TRUE, ZERO, Term, const, indicator, ite

if TYPE_CHECKING:
    from clauz3._contracts.guarantees import Guarantee
    from clauz3._layers.catalogue import Contract
    from clauz3._layers.tools import Tool
    from clauz3._types.rows import ColumnRef
    from clauz3.paths import DirectoryPath, FilePath

Scalar: TypeAlias = "bool | int | float | str | Sym"
Text: TypeAlias = "str | Sym"
Collection: TypeAlias = "Ref | Record"  # a list, set or dict: see `containers`
# A program never holds a `Seq`, but the store does, and so do the fields of a collection's record.
Data: TypeAlias = "Scalar | tuple[Value, ...] | Record | Ref | Choice | Marker | Seq | None"
Code: TypeAlias = "Closure | Stream | Module | Namespace | Column | Tool | Contract"
# Real Python objects that stand for themselves.
Annotation: TypeAlias = "type | GenericAlias | UnionType | EllipsisType"
Constant: TypeAlias = "Enum | re.Pattern[str] | FilePath | DirectoryPath | ColumnRef"
Value: TypeAlias = "Data | Code | Annotation | Constant | Callable[..., object]"
Tag: TypeAlias = "type | Marker | Method | Site | re.Pattern[str]"  # what sort of `Record` it is

SCALARS = (bool, int, float, str)
REMOVALS = -1  # a dict's or site's slot that counts removals of items
MOVED = -2  # the slot that is set once a collection has been put into untyped data
REORDERED = -3  # a site's slot that is set once one of its lists may have been sorted
SCRAMBLED = -4  # a site's slot with the shapes of all items that were written over its collections
clock = itertools.count(1)  # gives `born` stamps, which show if a thing is older than a loop


class WrongShape(Exception):
    """A bug in the prover: a function was given a value of a shape that it does not expect."""

    def __init__(self, value: Value, wanted: str) -> None:
        super().__init__(f"expected {wanted}, not {type(value).__name__}")


@dataclass(frozen=True)
class Marker:
    """A named constant, used as a record's tag or as an opaque value such as UNKNOWN."""

    name: str
    runs_code: bool = field(default=False, kw_only=True)  # a value with this tag can be called


UNBOUND = Marker("a name with no value")
UNKNOWN = Marker("a value that the prover lost track of")
BOUND = Marker("a method", runs_code=True)  # of the program's own class, with its `self`
SOME_CLASS = Marker("a class that is not one of JSON's")
ENTRY = Marker("a key and its value")
VIEWS = KEYS, VALUES, ITEMS = Marker("dict keys"), Marker("dict values"), Marker("dict items")


@final
@dataclass(frozen=True)
class Method:
    """The tag of a library method. The record's one field, if any, is the receiver."""

    name: str
    of: Any


@final
@dataclass(frozen=True, slots=True)
class Sym:
    """A scalar that depends on the tools' answers. A float is finite.

    With the sort `object` it is untyped data, known only by its identity: see `heap`.
    """

    term: Term
    origin: Term = ZERO  # the number of the column that it was read from, or 0


@final
@dataclass(frozen=True, slots=True)
class Record:
    """Fields with a tag. A row is tagged with its class, a regex match with its pattern, etc."""

    tag: Tag
    fields: tuple[Value, ...]


@final
@dataclass(frozen=True, slots=True)
class Choice:
    """A value with several possible shapes, as (guard, value) options. Exactly one guard holds."""

    options: tuple[tuple[Term, Value], ...]


@final
@dataclass(eq=False, slots=True)
class Item:
    value: Value
    when: Term = TRUE

    @property
    def size(self) -> Term:
        return indicator(self.when)


@final
@dataclass(eq=False)
class Each:
    """A stretch of a `Seq`: the items of `inner`, for each `position` from 0 below `count`."""

    position: Term
    count: Term
    inner: "Seq"
    before: Term  # exactly how many items come before `position`
    when: Term = TRUE

    def items_before(self, position: Term) -> Term:
        return substitute(self.before, {self.position: position})

    @property
    def size(self) -> Term:
        return ite(self.when, self.items_before(self.count), ZERO)


Part = Item | Each


@final
@dataclass(eq=False)
class Seq:
    """The contents of a collection, in order."""

    parts: tuple[Item | Each, ...] = ()
    pool: "Seq | None" = None  # if set, every item here is also in this larger sequence
    sort_keys: "Seq | None" = None  # if this is the result of a sort, each item's key

    @functools.cached_property
    def length(self) -> Term:
        if self.plain is not None:
            return const(len(self.parts))
        return terms.total(part.size for part in self.parts)

    @functools.cached_property
    def plain(self) -> list[Value] | None:
        """The items as a Python list, or None unless each is certainly present."""
        items = [p.value for p in self.parts if type(p) is Item and p.when is TRUE]
        return items if len(items) == len(self.parts) else None

    @functools.cached_property
    def known(self) -> frozenset[Value] | None:
        """The items as a set, or None unless all are known strings or ints."""
        if self.plain is None or not set(map(type, self.plain)) <= {str, int}:
            return None
        return frozenset(self.plain)

    def __add__(self, other: "Seq") -> "Seq":
        return Seq(self.parts + other.parts) if other.parts else self

    def only_if(self, guard: Term) -> "Seq":
        if guard is TRUE or guard is FALSE:
            return self if guard is TRUE else EMPTY
        return Seq(tuple(replace(part, when=guard & part.when) for part in self.parts))


EMPTY = Seq()


def seq_of(values: Iterable[Value]) -> Seq:
    return Seq(tuple(map(Item, values)))


@final
@dataclass(frozen=True)
class Site:
    """A place in the program that makes collections of one type."""

    node: object
    type: type
    factory: Value = None  # of a defaultdict
    born = 0

    def initial(self, slot: object) -> Value:
        return None if slot in (MOVED, REORDERED, SCRAMBLED) else 0 if slot == REMOVALS else EMPTY


@final
@dataclass(eq=False)
class Ref:
    """One list, set or dict. `contents` is what it starts with, and changes go in the store."""

    site: Site
    contents: tuple[Seq, ...]
    born: int = field(default_factory=lambda: next(clock))

    def initial(self, slot: int) -> Value:
        return self.contents[slot] if slot >= 0 else 0 if slot == REMOVALS else None


class Owner(Protocol):
    """Anything that has locations in the store: a scope, a collection or a site."""

    @property
    def born(self) -> int: ...

    def initial(self, key: Any, /) -> Value: ...


Location = tuple[Owner, str | int | type]  # the key is a name, a slot, or `list` or `dict`
Store = dict[Location, Value]


@dataclass(eq=False)
class Scope:
    """The variables of one call, comprehension or module."""

    names: frozenset[str]
    parent: "Scope | None" = None
    global_names: frozenset[str] = frozenset()
    captured: bool = False
    yielded: Callable[[Value], object] | None = None  # in a generator, takes each yielded value
    born: int = field(default_factory=lambda: next(clock))

    def initial(self, name: str) -> Value:
        return UNBOUND

    def release(self, store: Store) -> None:
        """Drop variables that nothing can read again, so that later merges need not visit them."""
        if not self.captured:
            for name in self.names:
                store.pop((self, name), None)


@final
@dataclass(eq=False)
class Closure:
    definition: ast.FunctionDef | ast.Lambda
    scope: Scope
    defaults: dict[str, Value]
    guarantees: list["Guarantee"] = field(default_factory=list)
    born: int = field(default_factory=lambda: next(clock))
    name = "a function"


Body = Callable[[Value], object]
Walk = Callable[[Body], object]


@final
@dataclass(eq=False)
class Stream:
    """A lazy iterator, such as a generator or `enumerate`. It is evaluated when consumed."""

    walk: Walk
    used: Location | None  # records that it was consumed; None if it can resume where it stopped
    source: Value = None  # the collection whose length it reports to `list` and the like
    tag: type | None = None  # its class, if `library.table` lists that class's attributes
    born: int = field(default_factory=lambda: next(clock))
    name = "a generator"


@dataclass(frozen=True)
class Module:
    path: str
    name = "a module"


@dataclass(eq=False)
class Namespace:
    """Named values for a layer's lambda: the fields of a call, or a module's functions."""

    values: dict[str, Value]
    name = "a call"


@dataclass(frozen=True)
class Column:
    """A column in a contract. It equals exactly the values that were read from that column."""

    number: int
    has_few_values: bool  # if so, a value from it may be folded to a constant, and lose its origin
