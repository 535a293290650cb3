"""`collections.deque`: a list with two ends. Its site has its `maxlen`."""

from collections import deque

from prover.logic.terms import ZERO, between, const, greatest, least, modulo
from prover.python.accessors import site_of
from prover.python.containers import contents, extend, new, overwrite
from prover.python.iteration import items_of, iterate
from prover.python.library.registry import method, models
from prover.python.machine import Machine
from prover.python.sequences import item_at, space_within, window
from prover.python.subscripts import splice, whole_number
from prover.python.values import EMPTY, Seq, Stream, Value, seq_of


@models(deque)
def _deque(m: Machine, iterable: Value = (), maxlen: Value = None) -> Value:
    if maxlen is not None and (type(maxlen) is not int or not 0 <= maxlen < 2**31):
        m.refuse("a `maxlen` that is not a constant", "Slice a list instead.")
    _add(m, made := new(m, deque, factory=maxlen), items_of(m, iterable), at_left=False)
    return made


def _add(m: Machine, items: Value, added: Seq, at_left: bool) -> None:
    site = site_of(items)
    assert site is not None
    if site.factory is None and not at_left:
        extend(m, items, added)
        return
    seq = added + contents(m, items) if at_left else contents(m, items) + added
    if type(most := site.factory) is int:
        start = ZERO if at_left else greatest(seq.length - most, ZERO)
        stop = least(seq.length, const(most)) if at_left else seq.length
        seq = window(seq, start, stop, space_within(seq))
    overwrite(m, items, seq)


@method(deque, "append", "appendleft", by_case=False)
def _append(m: Machine, name: str, items: Value, item: Value, /) -> None:
    _add(m, items, seq_of([m.narrow(item)]), at_left=name == "appendleft")


@method(deque, "extend")
def _extend(m: Machine, items: Value, source: Value, /) -> None:
    if type(source) is Stream:
        iterate(m, source)(lambda item: _append(m, "append", items, item))
    else:
        _add(m, items, items_of(m, source), at_left=False)


@method(deque, "pop", "popleft")
def _pop(m: Machine, name: str, items: Value, /) -> Value:
    seq = contents(m, items)
    m.raise_if(seq.length <= 0, IndexError, "it may be empty")
    at = ZERO if name == "popleft" else seq.length - 1
    splice(m, items, at, at + 1, EMPTY)
    return item_at(seq, at)


@method(deque, "rotate")
def _rotate(m: Machine, items: Value, n: Value = 1, /) -> None:
    seq, steps = contents(m, items), whole_number(m, n)
    m.raise_if(~between(-(2**63), steps, 2**63), OverflowError, "the count may be huge")
    cut = seq.length - modulo(steps, greatest(seq.length, const(1)))
    space = space_within(seq)
    overwrite(m, items, window(seq, cut, seq.length, space) + window(seq, ZERO, cut, space))
