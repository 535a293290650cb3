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
Tag: TypeAlias = "type | Marker | Method | Site | re.Pattern[str]"  # what a `Record` is under

SCALARS = (bool, int, float, str)
REMOVALS = -1  # the slot of a dict, or of a site, that counts how often items were taken out
MOVED = -2  # the slot that is set once a collection has been put into untyped data
REORDERED = -3  # the slot of a site that is set once one of its lists may have been sorted
SCRAMBLED = -4  # and the one that has the shapes of all items, once one may have been rewritten
clock = itertools.count(1)  # tells whether a thing was made before a loop began, or within it


class WrongShape(Exception):
    """A bug in the prover: a value is not what the code that was given it relies on."""

    def __init__(self, value: Value, wanted: str) -> None:
        super().__init__(f"expected {wanted}, not {type(value).__name__}")


@dataclass(frozen=True)
class Marker:
    """A tag, or a value about which nothing may be asked."""

    name: str
    runs_code: bool = field(default=False, kw_only=True)  # a value with this tag can be called


UNBOUND = Marker("a name with no value")
UNKNOWN = Marker("a value that the prover lost track of")
BOUND = Marker("a method", runs_code=True)  # of a class of the program's, with its first argument
SOME_CLASS = Marker("a class that is not one of JSON's")
ENTRY = Marker("a key and its value")
VIEWS = KEYS, VALUES, ITEMS = Marker("dict keys"), Marker("dict values"), Marker("dict items")


@final
@dataclass(frozen=True)
class Method:
    """The tag of a method of the library. Its one field, if it has one, is its receiver."""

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
    """Values under a tag: a row under its class, a match under its pattern, and so on."""

    tag: Tag
    fields: tuple[Value, ...]


@final
@dataclass(frozen=True, slots=True)
class Choice:
    """Values of different shapes. On the current path exactly one guard holds."""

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
    """For each `position` below `count` in turn, the items of `inner`."""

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
    pool: "Seq | None" = None  # if set, contents that hold every one of these items
    sort_keys: "Seq | None" = None  # if these are what a sort gave, the key of each

    @functools.cached_property
    def length(self) -> Term:
        if self.plain is not None:
            return const(len(self.parts))
        return terms.total(part.size for part in self.parts)

    @functools.cached_property
    def plain(self) -> list[Value] | None:
        """The items, if it is certain which there are."""
        items = [p.value for p in self.parts if type(p) is Item and p.when is TRUE]
        return items if len(items) == len(self.parts) else None

    @functools.cached_property
    def known(self) -> frozenset[Value] | None:
        """The items, if they are certain and all are strings or ints."""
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
    """One list, set or dict. The store holds its contents once they differ from these."""

    site: Site
    contents: tuple[Seq, ...]
    born: int = field(default_factory=lambda: next(clock))

    def initial(self, slot: int) -> Value:
        return self.contents[slot] if slot >= 0 else 0 if slot == REMOVALS else None


class Owner(Protocol):
    """What has places in the store: a scope, a collection or a site."""

    @property
    def born(self) -> int: ...

    def initial(self, key: Any, /) -> Value: ...


Location = tuple[Owner, str | int | type]  # with a name, a slot or a kind of untyped collection
Store = dict[Location, Value]


@dataclass(eq=False)
class Scope:
    """The variables of one call, comprehension or module."""

    names: frozenset[str]
    parent: "Scope | None" = None
    global_names: frozenset[str] = frozenset()
    captured: bool = False
    yielded: Callable[[Value], object] | None = None  # in a generator, the loop that it feeds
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
    """A generator, or the like of `enumerate`: it does its work when it is used, once."""

    walk: Walk
    used: Location | None  # None if it can be taken up again where it was left
    source: Value = None  # the collection whose length it tells to whoever makes a list of it
    tag: type | None = None  # its class, if the table lists attributes of that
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
    """In a contract: equal to just those values that were read from this column."""

    number: int
    has_few_values: bool  # so that one of them may be known as a constant, which has no origin
