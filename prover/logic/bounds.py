"""What can be read off a condition without the solver."""

from collections.abc import Container

from prover.logic.terms import INF, Number, Term, conjuncts, plus, times


def decide(term: Term, known: Container[Term], depth: int = 3) -> bool | None:
    """Whether the known terms plainly settle this one."""
    if term.op == "const":
        return bool(term.data)
    if term.op == "not":
        inner = decide(term.args[0], known, depth)
        return None if inner is None else not inner
    if term in known:
        return True
    if term.negation is not None and term.negation in known:
        return False
    if term.op == "and" and depth:
        parts = [decide(part, known, depth - 1) for part in term.args]
        return False if False in parts else None if None in parts else True
    return None


def bounds(term: Term, given: Term) -> tuple[Number, Number]:
    """Bounds on a number, narrowed by the comparisons with constants that `given` makes."""
    lows: dict[Term, Number] = {}
    highs: dict[Term, Number] = {}
    for conjunct in conjuncts(given):
        negated = conjunct.op == "not"
        if (atom := conjunct.args[0] if negated else conjunct).op == "le":
            small, large = atom.args[::-1] if negated else atom.args
            gap = int(negated and small.sort is int)
            highs[small] = min(highs.get(small, INF), plus(large.high, -gap))
            lows[large] = max(lows.get(large, -INF), plus(small.low, gap))

    def of(each: Term, depth: int) -> tuple[Number, Number]:
        low, high = max(each.low, lows.get(each, -INF)), min(each.high, highs.get(each, INF))
        if not depth or each.op not in ("add", "mul", "min", "ite"):
            return low, high
        (a, b), (c, d) = (of(arg, depth - 1) for arg in each.args[-2:])
        if each.op == "mul":
            corners = [times(a, c), times(a, d), times(b, c), times(b, d)]
            inner = min(corners), max(corners)
        elif each.op == "add":
            inner = plus(a, c), plus(b, d)
        else:
            inner = min(a, c), (min if each.op == "min" else max)(b, d)
        return max(low, inner[0]), min(high, inner[1])

    return of(term, 5)


def is_plainly_false(term: Term) -> bool:
    parts = list(conjuncts(term))
    known = set(parts)
    if any(each.op == "not" and decide(each.args[0], known) for each in parts):
        return True
    atoms = (each.args[0] if each.op == "not" else each for each in parts[:4])
    ranges = (bounds(atom.args[0], term) for atom in atoms if atom.op == "le")
    return any(low > high for low, high in ranges)
