"""Variables, substitution, and terms that range over the positions of a collection.

A *space* labels positions that belong together, such as those of one tool's answer and the
turns of each loop over it. It only guides which instances a query tries, never what is true.
"""

from collections.abc import Callable, Mapping

from prover.diagnostics import TooHard
from prover.logic.terms import (
    BUILDERS,
    FALSE,
    INF,
    RESERVED_BITS,
    ZERO,
    Term,
    cached,
    greatest,
    make,
    new_bit,
    times,
)

BINDERS = ("exists", "some", "tally")


def variable(space: object = None, sort: type = int) -> Term:
    bit = new_bit()
    term = make("variable", (), sort, (bit, space))
    term.free = bit
    return term


def space_of(term: Term) -> object:
    if term.op == "apply":
        return term.data.space
    return term.data[1] if term.op in ("variable", *BINDERS) else None


def exists(space: object, body: Callable[[Term], Term]) -> Term:
    return _bind("exists", space, (), body)


def forall(space: object, body: Callable[[Term], Term]) -> Term:
    return ~exists(space, lambda position: ~body(position))


def some(space: object, given: Term, body: Callable[[Term], Term]) -> Term:
    """A position that satisfies `body`. The caller vouches that there is one whenever `given`."""
    return _bind("some", space, (given,), body)


def tally(space: object, count: Term, body: Callable[[Term], Term]) -> Term:
    """The sum of a non-negative `body` over the positions below `count`."""
    return _bind("tally", space, (count,), body)


def witness(binder: Term) -> Term:
    """The position that makes an `exists` true, if it is."""
    return _binder("some", (FALSE, binder.args[-1]), binder.data)


@cached
def instance(binder: Term, position: Term) -> Term:
    return substitute(binder.args[-1], {_bound(binder.data[0]): position})


def _bound(height: int) -> Term:
    if height >= RESERVED_BITS:
        raise TooHard("its collections are built from one another too many times over")
    term = make("bound", (), int, height)
    term.free = 1 << height
    return term


def _bind(op: str, space: object, args: tuple[Term, ...], body: Callable[[Term], Term]) -> Term:
    # Naming the variable after its height makes equal binders identical, and none can capture.
    position = variable(space)
    inside = body(position)
    height = max(term.height for term in (inside, *args)) + 1
    return _binder(op, (*args, substitute(inside, {position: _bound(height)})), (height, space))


def _binder(op: str, args: tuple[Term, ...], data: tuple[int, object]) -> Term:
    if op == "exists":
        if args[0] is FALSE:
            return FALSE
        term = make(op, args, bool, data)
    elif op == "tally":
        most = times(greatest(args[0], ZERO).high, args[1].high)
        term = make(op, args, int, data, 0, most) if most else ZERO
    else:
        term = make(op, args, int, data, -INF, INF)
    if term is not ZERO:
        term.free &= ~(1 << data[0])
        term.height = max(term.height, data[0])
    return term


def rebuilt(term: Term, args: tuple[Term, ...]) -> Term:
    """The same operation, on other arguments."""
    if term.op == "apply":
        function = term.data
        return make("apply", args, function.sort, function, function.low, function.high)
    return _binder(term.op, args, term.data) if term.op in BINDERS else BUILDERS[term.op](*args)


def substitution(mapping: Mapping[Term, Term]) -> Callable[[Term], Term]:
    """Replaces variables and loop turns, all at once."""
    return _replacing(tuple(mapping.items()))


@cached
def _replacing(pairs: tuple[tuple[Term, Term], ...]) -> Callable[[Term], Term]:
    done, mask = dict(pairs), 0
    for old, new in pairs:
        if old is not new:
            mask |= old.data.bit if old.op == "apply" else old.free

    def replace(term: Term) -> Term:
        if not term.free & mask:
            return term
        new = done.get(term)
        if new is None:
            args = []
            for arg in term.args:  # the prover's hottest loop, so it spares each call that it can
                args.append(replace(arg) if arg.free & mask else arg)
            new = done[term] = rebuilt(term, tuple(args))
        return new

    return replace


def substitute(term: Term, mapping: Mapping[Term, Term]) -> Term:
    return substitution(mapping)(term)
