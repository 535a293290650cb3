"""`itertools.groupby`. Which items fall together is forgotten."""

import itertools

from prover.logic import terms
from prover.logic.binders import variable
from prover.logic.terms import ZERO, Function, Term, between, eq, implies
from prover.python import heap
from prover.python.accessors import is_untyped, site_of, term_of, type_of
from prover.python.containers import contents
from prover.python.iteration import items_of, stream, then, walk_over
from prover.python.library.registry import models
from prover.python.machine import Machine
from prover.python.mutation import unchanged_check
from prover.python.purity import Probe
from prover.python.sequences import is_surely_empty, item_at, space_within, tabulated
from prover.python.values import Body, Seq, Stream, Sym, Value


@models(itertools.groupby)
def _groupby(m: Machine, iterable: Value, key: Value = None) -> Value:
    if type(iterable) is Stream:
        m.refuse("`groupby` on a generator", "Make it a list first.")
    seq, unchanged = items_of(m, iterable), unchanged_check(m, iterable)
    space = space_within(seq, default=m.node)

    def key_of(item: Value) -> Value:
        return item if key is None else m.call(key, [item], {})

    def step() -> None:
        """Each step of either loop may work out the keys of any of the items."""
        unchanged()
        probe = Probe(m, "a key for `groupby`", "Work the keys out first.")
        probe.run(lambda: walk_over(m, seq, key_of))
        if probe.changes_untyped or probe.moved:
            m.refuse("a key for `groupby` that changes data", "Work the keys out first.")
        m.may_raise("working out or comparing the keys may fail")

    def some(most: Term) -> Term:
        count = m.fresh("count", int, low=0)
        count.data.know(count <= terms.greatest(most, ZERO))
        return count

    def members(body: Body) -> None:
        """A group is empty if the outer loop has moved on."""
        step()
        place = _places(m, seq)
        picked = tabulated(space, some(seq.length), lambda at: item_at(seq, place(*m.turns, at)))
        walk_over(m, picked, then(body, step))

    def groups(body: Body) -> None:
        def turn(at: Value) -> None:
            first = place(*outer, term_of(at))
            own = key_of(item_at(seq, first))
            _know_distinct(m, seq, first, own, term_of(at), numbering, outer)
            body((own, stream(m, members)))
            step()

        step()
        outer, place, numbering = m.turns, _places(m, seq), Function("group number", int)
        walk_over(m, tabulated(space, some(seq.length), Sym), turn)

    return stream(m, (lambda _: unchanged()) if is_surely_empty(seq) else groups)


def _places(m: Machine, seq: Seq) -> Function:
    place = m.fresh("place", int, variable())
    place.data.know(implies(seq.length > 0, between(0, place, seq.length)))
    function: Function = place.data
    return function


def _know_distinct(
    m: Machine,
    seq: Seq,
    first: Term,
    own: Value,
    number: Term,
    numbering: Function,
    outer: tuple[Term, ...],
) -> None:
    """If the items were sorted by this very key, and it is a string or an int, no key recurs."""
    if seq.sort_keys is None or type(own) is not Sym or type_of(own) not in (str, int, object):
        return
    sorted_by = item_at(seq.sort_keys, first)
    if type_of(sorted_by) is tuple and not site_of(sorted_by):
        sorted_by = next(iter(contents(m, sorted_by).plain or ()), None)
    if type(sorted_by) is Sym and sorted_by.term is own.term:
        is_text = heap.is_a(own.term, heap.STR) if is_untyped(own) else terms.TRUE
        term = heap.TEXT(own.term) if is_untyped(own) else own.term
        m.assume(implies(is_text, eq(numbering(*outer, term), number)))
