"""Templates: values whose every scalar is a new symbol, to stand for any turn of a loop."""

from collections.abc import Iterable

from prover.logic.binders import space_of, substitute, variable
from prover.logic.terms import FALSE, TRUE, ZERO, Function, Term, const, eq, ite
from prover.python.accessors import (
    as_record,
    as_seq,
    as_tuple,
    is_scalar,
    options,
    origin_of,
    real_type,
    samples,
    term_of,
)
from prover.python.machine import Machine
from prover.python.merging import choose, identical, items_at, shape
from prover.python.values import (
    EMPTY,
    ENTRY,
    Choice,
    Each,
    Item,
    Part,
    Record,
    Seq,
    Sym,
    Value,
    seq_of,
)

Bindings = dict[Term, Term]
_LOOSE = "loose"


def either(values: Iterable[Value]) -> Value:
    """A value that has the shapes of all these. Its terms mean nothing."""
    first, *rest = values
    for value in rest:
        first = choose(Function("either", bool)(), first, value)
    return first


def template(
    m: Machine,
    value: Value,
    exact: bool,
    positions: tuple[Term, ...] = (),
    item_by_item: bool = False,
) -> Value:
    """Unless `exact`, contents of uncertain size keep only the shape of their items."""

    def symbol(sort: type, **limits: int) -> Term:
        return m.fresh("carried", sort, *positions, **limits)

    def inner(part: Value) -> Value:
        return template(m, part, exact, positions)

    if is_scalar(value):
        origin = origin_of(value)
        return Sym(symbol(real_type(value)), origin if origin.op == "const" else symbol(int))
    match value:
        case tuple():
            return tuple(map(inner, value))
        case Record(tag, (key, item)) if tag is ENTRY and type(key) in (str, int):
            return Record(ENTRY, (key, inner(item)))
        case Record(tag, fields):
            return Record(tag, tuple(map(inner, fields)))
        case Choice(choices):
            which = symbol(int)
            numbered = enumerate(option for _, option in choices)
            return Choice(tuple((eq(which, const(n)), inner(each)) for n, each in numbered))
        case Seq() if exact or value.plain is not None:
            parts = tuple(_part(m, part, exact, positions) for part in value.parts)
            return Seq(parts) if parts else EMPTY
        case Seq() if item_by_item and all(isinstance(part, Item) for part in value.parts):
            return Seq(tuple(Item(inner(each), symbol(bool)) for each in samples(value)))
        case Seq() if items := list(samples(value)):
            position = variable(_LOOSE)
            item = template(m, either(items), False, (*positions, position))
            return Seq((Each(position, symbol(int, low=0), seq_of([item]), position),))
        case Seq():
            return EMPTY
    return value


def _part(m: Machine, part: Part, exact: bool, positions: tuple[Term, ...]) -> Part:
    def symbol(sort: type) -> Term:
        return m.fresh("carried", sort, *positions)

    if type(part) is Item:
        return Item(template(m, part.value, exact, positions), symbol(bool) if exact else TRUE)
    position = variable(space_of(part.position))
    within = (*positions, position)
    before = m.fresh("before", int, *within)
    items = as_seq(template(m, part.inner, True, within))
    return Each(position, symbol(int), items, before, symbol(bool))


def bind(pattern: Value, value: Value, found: Bindings) -> bool:
    """Whether the value fits the template. If so, `found` gains a term for each symbol."""
    if type(pattern) is Choice:
        places = {shape(each): number for number, (_, each) in enumerate(pattern.options)}
        which = ZERO
        for guard, option in options(value):
            number = places.get(shape(option))
            if number is None or not bind(pattern.options[number][1], option, found):
                return False
            which = ite(guard, const(number), which)
        found[pattern.options[0][0].args[0]] = which
        return True
    if type(pattern) is Seq:
        return type(value) is Seq and _bind_contents(pattern, value, found)
    if type(value) is Choice or shape(pattern) != shape(value):
        return False
    match pattern:
        case Sym(term, origin):
            found[term] = term_of(value)
            return _bind_term(origin, origin_of(value), found)
        case tuple():
            return all(bind(*pair, found) for pair in zip(pattern, as_tuple(value), strict=True))
        case Record():
            return bind(pattern.fields, as_record(value).fields, found)
    return identical(pattern, value)


def _bind_term(pattern: Term, term: Term, found: Bindings) -> bool:
    if pattern.op == "const":
        return pattern is term
    found[pattern] = term
    return True


def _bind_contents(pattern: Seq, seq: Seq, found: Bindings) -> bool:
    match pattern.parts:
        case [Each() as loose] if loose.before is loose.position:
            found[loose.count] = seq.length
            [item] = samples(pattern)
            return all(bind(item, sample, {}) for sample in samples(seq))
    if len(seq.parts) != len(pattern.parts):
        absent = not seq.parts and all(part.when is not TRUE for part in pattern.parts)
        found.update((part.when, FALSE) for part in pattern.parts if absent)
        return absent
    for own, part in zip(pattern.parts, seq.parts, strict=True):
        if isinstance(own, Item) and isinstance(part, Item):
            fits = bind(own.value, part.value, found)
        elif isinstance(own, Each) and isinstance(part, Each):
            found[own.count] = part.count
            found[own.before] = substitute(part.before, {part.position: own.position})
            fits = _bind_contents(own.inner, items_at(part, own.position), found)
        else:
            fits = False
        if not (fits and _bind_term(own.when, part.when, found)):
            return False
    return True
