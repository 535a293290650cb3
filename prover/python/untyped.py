"""Taking untyped data as one of the types that an operation knows."""

from prover.logic.terms import FALSE, Term, all_of, any_of, ite
from prover.python import heap
from prover.python.accessors import is_untyped, not_finite
from prover.python.machine import Machine
from prover.python.merging import choice
from prover.python.values import Sym, Value


def _views(thing: Term, kind: type | None) -> list[tuple[Term, Value]]:
    if kind is float:
        return [
            (heap.is_a(thing, heap.FLOAT), Sym(heap.REAL(thing))),
            (heap.is_a(thing, heap.NOT_FINITE), not_finite(heap.SIGN(thing))),
        ]
    if kind is int:  # a bool calculates as an int does
        return [(heap.is_a(thing, *heap.WHOLE_KINDS), Sym(heap.WHOLE(thing)))]
    if kind is str:
        return [(heap.is_a(thing, heap.STR), Sym(heap.TEXT(thing)))]
    if kind is None:
        return [(heap.is_a(thing, heap.NONE), None)]
    return [
        (heap.is_a(thing, heap.LIST if kind is list else heap.DICT), heap.collection(kind, thing))
    ]


def is_one_of(m: Machine, thing: Term, *kinds: type | None) -> Term:
    return any_of(m.settle(guard) for kind in kinds for guard, _ in _views(thing, kind))


def opened(m: Machine, value: Value, *kinds: type | None, rest: bool = True) -> Value:
    """Untyped data as a choice among these types and, if it can be of another, itself."""
    if not is_untyped(value):
        return value
    views = [(m.settle(guard), view) for kind in kinds for guard, view in _views(value.term, kind)]
    for guard, view in views:
        if guard.op == "const" and guard.data:
            return view
    if rest or not views:
        views.append((all_of(~guard for guard, _ in views), value))
    return choice(views)


def expected(
    m: Machine,
    value: Value,
    *kinds: type | None,
    error: type[Exception] = TypeError,
    or_rich: bool = False,
) -> Value:
    """Like `opened`, but any other type raises. `or_rich` spares tuples, dates and Decimals."""
    if not is_untyped(value):
        return value
    rich = heap.is_rich(m, value.term) if or_rich else FALSE
    wanted = " or ".join(dict.fromkeys(_NAMES[kind] for kind in kinds))
    is_scalar = list not in kinds and dict not in kinds
    fits = is_one_of(m, value.term, *kinds)
    m.expect(fits | rich, error, f"the data may not be {wanted}", remember=is_scalar)
    return opened(m, value, *kinds, rest=rich is not FALSE)


def as_number(m: Machine, value: Value) -> Value:
    """What is still untyped after this may be a Decimal or the like."""
    return expected(m, value, int, float, or_rich=True)


def shown(m: Machine, thing: Term) -> Term:
    """What `str` gives."""
    is_text = m.settle(heap.is_a(thing, heap.STR))
    whatever = heap.SHOWN(*heap.states(m), thing)
    return ite(is_text, heap.TEXT(thing), whatever) if is_text.op == "const" else whatever


_NAMES: dict[type | None, str] = {
    None: "None",
    int: "a number",
    float: "a number",
    str: "a string",
    list: "a list",
    dict: "a dict",
}
