"""Numbers as sums of multiples, so that what occurs on both sides of a difference cancels."""

import functools
from collections import defaultdict
from collections.abc import Collection
from typing import Any

from prover.logic.terms import ONE, Term, cached, ite, subterms, total


def multiples(term: Term, atoms: Collection[Term] = ()) -> dict[Term, Any]:
    """The factor of each part, and of ONE. `atoms` are not taken apart."""
    parts: dict[Term, Any] = defaultdict(int)
    waiting: list[tuple[Term, Any]] = [(term, 1)]
    while waiting:
        each, factor = waiting.pop()
        if each.op == "const":
            parts[ONE] += factor * each.data
        elif each.op in ("add", "real") and each not in atoms:
            waiting += [(arg, factor) for arg in each.args]
        elif each.op == "mul" and each.args[0].op == "const":
            waiting.append((each.args[1], factor * each.args[0].data))
        else:
            parts[each] += factor
    return {each: factor for each, factor in parts.items() if factor}


@cached
def change(before: Term, after: Term) -> Term:
    """`after - before`, with `before` cancelled wherever that is plain."""

    @functools.cache
    def of(term: Term) -> Term:
        parts = multiples(term - before)
        choices = (each for each in parts if each.op == "ite" and parts[each] == 1)
        holders = (each for each in choices if before in subterms(each.args[1:]))
        if parts.get(before) == -1 and (inner := next(holders, None)) is not None:
            rest = total(each * n for each, n in parts.items() if each not in (inner, before))
            return rest + ite(inner.args[0], of(inner.args[1]), of(inner.args[2]))
        return total(each * factor for each, factor in parts.items())

    return of(after)


def is_linear(term: Term) -> bool:
    return not any(each.op == "mul" and each.args[0].op != "const" for each in subterms([term]))
