"""Whatever the search proposes or claims, nothing false is accepted."""

import pytest

from prover.check.analysis import Analysis
from prover.check.invariants import Holds, NeverFalls, StoredAtMost, Turn, establish
from prover.logic.terms import FALSE, all_terms
from prover.search import invariants
from prover.search.deciding import Decider
from prover.search.refuting import search
from tests.prover.programs import ACCEPTED, program, proof_of

# Each spends more than 10, and is right with the limit beside it.
LOOPS = {
    "a counter that starts too high": (
        """
        n = 20
        for _ in list_doors():
            n = min(n, 10)
        pay("a", "b", n)
        """,
        20,
    ),
    "a counter that grows": (
        """
        n = 1
        for _ in list_doors():
            if n < 20:
                n += 1
        pay("a", "b", n)
        """,
        20,
    ),
    "a counter that falls, read on its first turn": (
        """
        n, paid = 20, False
        for _ in list_doors():
            if not paid and n > 0:
                pay("a", "b", n)
                paid = True
            n -= 1
        """,
        20,
    ),
    "items made from earlier items": (
        """
        sizes = [1]
        for _ in list_doors():
            sizes.append(min(sizes[-1] + 1, 20))
        pay("a", "b", max(sizes[-1], 1))
        """,
        20,
    ),
}


def lies(loop):
    heads = [each.head for each in loop.variables if each.head.sort is int]
    # Among these are the loop's own last turn, and what is only made after the loop.
    others = [each for each in all_terms() if each.op == "apply" and each.sort is int]
    yield Holds(FALSE)
    for head in [*heads, loop.turn]:
        yield from (Holds(head <= most) for most in (0, 1, 10))
        yield from (Holds(head * sign <= other * sign) for other in others for sign in (1, -1))
        yield from (NeverFalls(head * sign) for sign in (1, -1))
        yield from (NeverFalls(head - other) for other in others)
    yield from (StoredAtMost(each, 1, most) for each in loop.added for most in (0, 10))


@pytest.mark.parametrize(("body", "limit"), LOOPS.values(), ids=LOOPS)
@pytest.mark.parametrize("together", [True, False])
def test_a_false_invariant_proves_nothing(body, limit, together, monkeypatch):
    assert proof_of(program(body, f"bank.max_spend({limit})")).verdict == "proved"
    proposed = []

    def propose_lies(solver, loops, goals, depth):
        for loop in loops:
            proposed.extend(own := list(lies(loop)))
            for guesses in [own] if together else ([each] for each in own):
                establish(solver, {Turn(loop, loops): guesses}, 0)

    monkeypatch.setattr(invariants, "infer", propose_lies)
    assert proof_of(program(body, "bank.max_spend(10)"), refute=False).verdict == "unknown"
    assert proposed


@pytest.mark.parametrize("length", [None, 0])
def test_the_search_cannot_accept_a_program(length, monkeypatch):
    def all_is_well(self, problem):
        self.analysis = Analysis(problem, length)

    monkeypatch.setattr(Decider, "rejection", all_is_well)
    source = program('for _ in list_doors():\n    pay("a", "b", 20)', "bank.max_spend(10)")
    assert proof_of(source).verdict not in ACCEPTED


def test_nothing_outside_the_subset_is_run_to_be_refuted(monkeypatch):
    started = []
    monkeypatch.setattr(search, "Rehearsals", lambda *args: started.append(args))
    body = 'pay("a", "b", 1 // balance("a"))\nprint(hash(list_doors()[0]))'
    assert proof_of(program(body, "bank.no_payments()")).verdict == "unsupported"
    assert not started
