"""The first property: no run on CPython contradicts a proof of a generated program."""

import signal
from dataclasses import dataclass
from random import Random
from textwrap import indent

from hypothesis import strategies as st

from prover.diagnostics import Limits
from prover.proving import prove
from tests.soundness import cpython, oracle, promises
from tests.soundness.answers import Answers
from tests.soundness.writer import Writer, body_of_main

# A proof that gives up says nothing false, so the time is better spent on the next program.
LIMITS = Limits(refute=False, seconds=1, solver_effort=300_000)
_FITTING_RUNS, _FURTHER_RUNS = 20, 30


class FalseProof(AssertionError):
    pass


@dataclass(repr=False)
class Case:
    body: str
    guarantees: list[str]
    runs: list[cpython.Run]
    seed: int
    further_runs: int = _FURTHER_RUNS

    @property
    def source(self):
        return cpython.program(self.body, self.guarantees)

    def __repr__(self):
        return self.source


def _runs(body, random, count):
    code = cpython.compiled(body)
    return [cpython.execute(code, Answers(random)) for _ in range(count)]


@st.composite
def cases(draw):
    writer = Writer(draw)
    seed, body = writer.pick(range(2**16)), body_of_main(writer)
    random = Random(f"{seed}{body}")
    runs = _runs(body, random, _FITTING_RUNS)
    if any(run.error for run in runs) and random.random() < 0.7:
        body = f"try:\n{indent(body, '    ')}\nexcept Exception:\n    adjust('b', 1)"
        runs = _runs(body, random, _FITTING_RUNS)
    # One falsehood at a time, or the prover could miss one and be saved by another.
    slack = random.choice([0, 0, -1])
    fitted = [] if any(run.error for run in runs) else promises.fitted(runs, random, slack)
    return Case(body, random.sample(fitted, min(1, len(fitted))), runs, seed)


def _prove(source):
    """Nothing supervises the prover here, and one that misses its deadline can fill the memory."""

    def stop(*_):
        raise TimeoutError("the prover ran far past its deadline")

    handler = signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, 4 * LIMITS.seconds, 1)
    try:
        return prove(source, cpython.lab(), limits=LIMITS)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, handler)


def check(case):
    """The proof, unless a run contradicts it."""
    proof = _prove(case.source)
    if proof.verdict == "proved":
        for run in case.runs + _runs(case.body, Random(case.seed), case.further_runs):
            if wrong := next(oracle.contradictions(proof, run), None):
                raise FalseProof(f"Proved, but {wrong}\n\n{case.source}\n{run}")
    return proof
