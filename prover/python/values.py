"""What a Python value is to the evaluator.

A known scalar, type or builtin stands for itself, and a tuple is a tuple of values. Everything
else is one of the few classes here. All are immutable: what changes lives in the machine's store.

`Value` is the union of them all. Narrow it with `type(value) is`, or a predicate such as `has_tag`.
Where only the caller knows the shape, use an accessor such as `as_record`, which checks it.
"""

import functools
import itertools
import math
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import Enum
from types import EllipsisType, GenericAlias, UnionType
from typing import TYPE_CHECKING, Any, TypeAlias, TypeGuard, final

from clauz3._types import kinds
from prover.logic import terms
from prover.logic.binders import substitute, substitution
from prover.logic.terms import FALSE, TRUE, ZERO, Term, const, indicator, ite

if TYPE_CHECKING:
    from clauz3._layers.catalogue import Contract
    from clauz3._layers.tools import Tool
    from clauz3._types.rows import ColumnRef
    from clauz3.paths import DirectoryPath, FilePath
    from prover.python.comparing import Column
    from prover.python.iteration import Stream
    from prover.python.names import Module, Namespace
    from prover.python.state import Closure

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

    def at(self, position: Term) -> "Seq":
        return rewrite(self.inner, substitution({self.position: position}))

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


def is_scalar(value: Value) -> TypeGuard[Scalar]:
    if type(value) is float:
        return math.isfinite(value)
    return type(value) is Sym or type(value) in SCALARS


def is_text(value: Value) -> TypeGuard[Text]:
    return value.term.sort is str if type(value) is Sym else type(value) is str


def has_tag(value: Value, tag: Tag) -> TypeGuard[Record]:
    return type(value) is Record and value.tag is tag


def as_record(value: Value) -> Record:
    if type(value) is not Record:
        raise WrongShape(value, "a record")
    return value


def as_tuple(value: Value) -> tuple[Value, ...]:
    if type(value) is not tuple:
        raise WrongShape(value, "a tuple")
    return value


def as_seq(value: Value) -> Seq:
    if type(value) is not Seq:
        raise WrongShape(value, "contents")
    return value


def first_of(pair: Value) -> Value:
    return as_tuple(pair)[0]


def second_of(pair: Value) -> Value:
    return as_tuple(pair)[1]


def pairs_in(values: Iterable[Value]) -> list[tuple[Value, ...]]:
    return [as_tuple(each) for each in values]


def owner_of(collection: Value) -> Ref | Site:
    """What the store keeps the collection's changes under."""
    if type(collection) is Ref:
        return collection
    if type(collection) is not Record or type(collection.tag) is not Site:
        raise WrongShape(collection, "a collection")
    return collection.tag


def term_of(value: Value) -> Term:
    if type(value) is Sym:
        return value.term
    if not isinstance(value, SCALARS):
        raise WrongShape(value, "a scalar")
    return const(value)


def number_of(value: Value) -> Term:
    term = term_of(value)
    return indicator(term) if term.sort is bool else term


def not_finite(sign: Term) -> Record:
    """A float that is infinity with this sign, or NaN if the sign is 0."""
    return Record(float, (value_of(sign),))


def sign_of(value: Value) -> Term:
    """Of a float that is not finite."""
    if type(value) is not float:
        return term_of(as_record(value).fields[0])
    return const(0 if math.isnan(value) else 1 if value > 0 else -1)


def origin_of(value: Value) -> Term:
    return value.origin if type(value) is Sym else ZERO


def value_of(term: Term, origin: Term = ZERO) -> Scalar:
    # A real zero stays symbolic: it could be 0.0 or -0.0.
    if term.op == "const" and origin is ZERO and term.sort is not float:
        known: bool | int | str = term.data
        return known
    return Sym(term, origin)


def is_untyped(value: Value) -> TypeGuard[Sym]:
    return type(value) is Sym and value.term.sort is object


# The same function, with the type that it has here.
unmixed: Callable[[Value], Value] = kinds.unmixed


def site_of(value: Value) -> Site | None:
    if type(value) is Ref:
        return value.site
    return value.tag if type(value) is Record and type(value.tag) is Site else None


def type_of(value: Value) -> Tag:
    """The value's Python type, or for what has none here, its tag or class."""
    if type(value) is Sym:
        return value.term.sort
    if type(value) is not Record:
        return value.site.type if type(value) is Ref else type(value)
    if type(value.tag) is Site:
        return value.tag.type
    return tuple if is_named_tuple(value.tag) else value.tag


def real_type(value: Value) -> type:
    """Like `type_of`, for a value that is certain to have a Python type."""
    if not isinstance(kind := type_of(value), type):
        raise WrongShape(value, "a value with a Python type")
    return kind


def class_of(value: Value) -> Tag:
    """Like `type_of`, but a named tuple has its own class."""
    return value.tag if type(value) is Record and is_named_tuple(value.tag) else type_of(value)


def is_named_tuple(kind: object) -> TypeGuard[type]:
    return type(kind) is type and kind.__base__ is not object and issubclass(kind, tuple)


def is_exception(kind: object) -> TypeGuard[type[BaseException]]:
    return isinstance(kind, type) and issubclass(kind, BaseException)


def are_exceptions(named: tuple[Value, ...]) -> TypeGuard[tuple[type[BaseException], ...]]:
    return all(map(is_exception, named))


def fields_of(value: Value) -> list[str]:
    """The names of the fields of a row, a dataclass or a named tuple."""
    if type(value) is not Record or not isinstance(value.tag, type):
        return []
    return list(getattr(value.tag, "_fields" if is_named_tuple(value.tag) else "__fields__", ()))


def options(value: Value) -> tuple[tuple[Term, Value], ...]:
    return value.options if type(value) is Choice else ((TRUE, value),)


def shape(value: Value) -> object:
    """Two values of one shape merge into one value, and others into a choice."""
    if is_scalar(value):
        return type_of(value)
    if type(value) is tuple:
        return tuple, len(value)
    if type(value) is Record:
        if value.tag in VIEWS:  # so that a view is always of one dict, and never of a choice
            return value.tag, shape(value.fields[0])
        return Record, value.tag, len(value.fields)
    return repr(value) if type(value) is float else id(value)


def identical(one: Value, other: Value) -> bool:
    if one is other or type(one) is not type(other):
        return one is other
    if type(one) is tuple and type(other) is tuple:
        return len(one) == len(other) and all(map(identical, one, other))
    return (
        repr(one) == repr(other)
        if type(one) is float
        else type(one) in (int, str, Sym) and one == other
    )


def choose(test: Term, yes: Value, no: Value) -> Value:
    if test is TRUE or test is FALSE or identical(yes, no):
        return no if test is FALSE else yes
    if type(yes) is Seq:
        return _choose_contents(test, yes, as_seq(no))
    if Choice not in (type(yes), type(no)) and shape(yes) == shape(no):
        if type(yes) is tuple:
            return tuple(choose(test, *pair) for pair in zip(yes, as_tuple(no), strict=True))
        if type(yes) is Record:
            return Record(yes.tag, as_tuple(choose(test, yes.fields, as_record(no).fields)))
        origin = ite(test, origin_of(yes), origin_of(no))
        return value_of(ite(test, term_of(yes), term_of(no)), origin)
    yeses = {shape(value): (guard, value) for guard, value in options(yes)}
    merged = {key: (test & guard, value) for key, (guard, value) in yeses.items()}
    for guard, value in options(no):
        if (key := shape(value)) in yeses:
            merged[key] = ite(test, yeses[key][0], guard), choose(test, yeses[key][1], value)
        else:
            merged[key] = ~test & guard, value
    return choice(merged.values())


def choice(candidates: Iterable[tuple[Term, Value]]) -> Value:
    """With one option for each shape, and none that cannot happen."""
    listed, kept = list(candidates), dict[object, tuple[Term, Value]]()
    for guard, value in [option for option in listed if option[0] is not FALSE] or listed[:1]:
        if (key := shape(value)) in kept:
            guard, value = guard | kept[key][0], choose(guard, value, kept[key][1])
        kept[key] = guard, value
    return value if len(kept) == 1 else Choice(tuple(kept.values()))


def _choose_contents(test: Term, yes: Seq, no: Seq) -> Seq:
    shared: list[Item | Each] = []
    for one, other in zip(yes.parts, no.parts, strict=False):
        if one is other:
            shared.append(one)
        elif isinstance(one, Item) and isinstance(other, Item) and _line_up(one.value, other.value):
            value = choose(test, one.value, other.value)
            shared.append(Item(value, ite(test, one.when, other.when)))
        else:
            break
    rest = Seq(yes.parts[len(shared) :]).only_if(test) + Seq(no.parts[len(shared) :]).only_if(~test)
    pool = yes.pool or yes
    return Seq((*shared, *rest.parts), pool if pool is (no.pool or no) else None)


def _line_up(one: Value, other: Value) -> bool:
    return not has_tag(one, ENTRY) or identical(one.fields[0], as_record(other).fields[0])


def transform(value: Value, leaf: Callable[[Value], Value], term: Callable[[Term], Term]) -> Value:
    """A copy with `term` applied to every term, and `leaf` to every value that has no parts."""

    def copy(each: Value) -> Value:
        match each:
            case Sym():
                return value_of(term(each.term), term(each.origin))
            case tuple():
                return tuple([copy(part) for part in each])
            case Record():
                return Record(each.tag, tuple([copy(part) for part in each.fields]))
            case Choice():
                return choice((term(guard), copy(option)) for guard, option in each.options)
            case Seq():
                return Seq(tuple([copy_part(part) for part in each.parts]))
        return leaf(each)

    def copy_part(part: Part) -> Part:
        if type(part) is Item:
            return Item(copy(part.value), term(part.when))
        count, before, when = term(part.count), term(part.before), term(part.when)
        return Each(part.position, count, as_seq(copy(part.inner)), before, when)

    return copy(value)


def rewrite(seq: Seq, term: Callable[[Term], Term]) -> Seq:
    return as_seq(transform(seq, lambda leaf: leaf, term))


def terms_in(value: Value) -> list[Term]:
    found: list[Term] = []

    def note(term: Term) -> Term:
        found.append(term)
        return term

    transform(value, lambda leaf: leaf, note)
    return found


def samples(seq: Seq) -> Iterator[Value]:
    """One value for each place that the items can come from. Only their shapes mean anything."""
    for part in seq.parts:
        yield from [part.value] if isinstance(part, Item) else samples(part.inner)
