"""Merging the values of two branches into one, and replacing the terms inside a value."""

from collections.abc import Callable, Iterable

from prover.logic.binders import substitution
from prover.logic.terms import FALSE, TRUE, Term, ite
from prover.python.accessors import (
    as_record,
    as_seq,
    as_tuple,
    has_tag,
    is_scalar,
    options,
    origin_of,
    term_of,
    type_of,
    value_of,
)
from prover.python.values import ENTRY, VIEWS, Choice, Each, Item, Part, Record, Seq, Sym, Value


def shape(value: Value) -> object:
    """Two values of one shape merge into one value, and others into a choice."""
    if is_scalar(value):
        return type_of(value)
    if type(value) is tuple:
        return tuple, len(value)
    if type(value) is Record:
        if value.tag in VIEWS:  # so that views of different dicts are never merged into one
            return value.tag, shape(value.fields[0])
        return Record, value.tag, len(value.fields)
    return repr(value) if type(value) is float else id(value)


def identical(left: Value, right: Value) -> bool:
    if left is right or type(left) is not type(right):
        return left is right
    if type(left) is tuple and type(right) is tuple:
        return len(left) == len(right) and all(map(identical, left, right))
    if type(left) is float:  # 0.0 is not -0.0, and NaN is NaN
        return repr(left) == repr(right)
    return type(left) in (int, str, Sym) and left == right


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
    """Build a value from guarded options, merging those of one shape and dropping false ones."""
    listed, kept = list(candidates), dict[object, tuple[Term, Value]]()
    for guard, value in [option for option in listed if option[0] is not FALSE] or listed[:1]:
        if (key := shape(value)) in kept:
            guard, value = guard | kept[key][0], choose(guard, value, kept[key][1])
        kept[key] = guard, value
    return value if len(kept) == 1 else Choice(tuple(kept.values()))


def _choose_contents(test: Term, yes: Seq, no: Seq) -> Seq:
    shared: list[Item | Each] = []
    for left, right in zip(yes.parts, no.parts, strict=False):
        if left is right:
            shared.append(left)
        elif (
            isinstance(left, Item) and isinstance(right, Item) and _line_up(left.value, right.value)
        ):
            value = choose(test, left.value, right.value)
            shared.append(Item(value, ite(test, left.when, right.when)))
        else:
            break
    rest = Seq(yes.parts[len(shared) :]).only_if(test) + Seq(no.parts[len(shared) :]).only_if(~test)
    pool = yes.pool or yes
    return Seq((*shared, *rest.parts), pool if pool is (no.pool or no) else None)


def _line_up(left: Value, right: Value) -> bool:
    return not has_tag(left, ENTRY) or identical(left.fields[0], as_record(right).fields[0])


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


def items_at(each: Each, position: Term) -> Seq:
    """The items that `each` has for one position."""
    return rewrite(each.inner, substitution({each.position: position}))


def terms_in(value: Value) -> list[Term]:
    found: list[Term] = []

    def note(term: Term) -> Term:
        found.append(term)
        return term

    transform(value, lambda leaf: leaf, note)
    return found
