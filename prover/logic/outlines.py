"""The outline of a term: its logic and arithmetic, with every other detail left as an unknown.

Counts and totals seldom depend on what strings or untyped data hold, and a claim about one argument
seldom depends on the others. Outlines are much quicker to ask about, and what is impossible in
outline is impossible.
"""

from collections.abc import Iterable

from prover.logic.binders import rebuilt
from prover.logic.terms import Function, Term, cached

Focus = frozenset[object]  # details that mention one of these sources are kept


@cached
def outline(term: Term, focus: Focus) -> Term:
    if term.op == "some":  # a position, which `Facts` will take as an unknown
        return term
    if _is_detail(term):
        if focus and not _sources_in(term).isdisjoint(focus):
            return term
        return Function("detail", term.sort, low=term.low, high=term.high)()
    if term.op == "tally":
        return rebuilt(term, (outline(term.args[0], focus), term.args[1]))
    return rebuilt(term, tuple([outline(arg, focus) for arg in term.args])) if term.args else term


def _is_detail(term: Term) -> bool:
    if term.op in ("exists", "ratio") or term.sort in (str, object):
        return True
    if term.op in ("mul", "div") and not any(arg.op == "const" for arg in term.args):
        return True
    if term.op in ("eq", "le") and term.args[0].op == "apply" and term.args[0].data.is_tag:
        return True
    return any(arg.sort in (str, object) for arg in term.args)


def _source(term: Term) -> object:
    """Where data comes from: a symbol, or the key under which it was read from untyped data."""
    if term.op != "apply":
        return None
    if term.sort is object:
        return term.args[-1] if term.args and term.args[-1].sort is str else term.data
    return None if any(arg.sort in (str, object) for arg in term.args) else term.data


@cached
def _sources_in(term: Term) -> Focus:
    if term.op == "some":
        return frozenset()
    if term.op == "apply" and term.data.stands_for is not None:
        return focus_on([term])
    own = _source(term)
    return frozenset([own] if own is not None else []).union(*map(_sources_in, term.args))


def focus_on(values: Iterable[Term]) -> Focus:
    """The sources that these values are made from, but not what chooses among them."""
    found, seen, waiting = set(), set(), list(values)
    while waiting:
        if (term := waiting.pop()) not in seen:
            seen.add(term)
            if (source := _source(term)) is not None:
                found.add(source)
                waiting += [] if term.data.stands_for is None else [term.data.stands_for]
            elif term.op == "apply":
                waiting += [arg for arg in term.args if arg.sort in (str, object)]
            else:
                waiting += term.args[term.op == "ite" and term.sort is not bool :]
    return frozenset(found)
