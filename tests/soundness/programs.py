"""The first property: no run contradicts a proof of a generated program."""

from dataclasses import dataclass
from random import Random
from textwrap import indent

from prover.diagnostics import Limits
from prover.proving import prove
from tests.soundness import cpython, oracle, promises
from tests.soundness.grammar.themes import THEMES
from tests.soundness.runs import Run, in_the_sandbox
from tests.soundness.source import lab, program
from tests.soundness.writer import Writer, body_of_main

# A proof that gives up says nothing false, so the time is better spent on the next program.
LIMITS = Limits(refute=False, seconds=0.4, solver_effort=300_000)
PATIENT = Limits(refute=False, seconds=60)  # for a test that needs a verdict, on any machine
ACCEPTED = ("proved", "bounded")
_FITTING_RUNS, _FURTHER_RUNS = 12, 12


class FalseProof(AssertionError):
    pass


@dataclass(repr=False)
class Case:
    body: str
    guarantee: str | None
    runs: list[Run]
    further_runs: int = _FURTHER_RUNS
    sandboxed: bool = True  # whether to repeat some of the runs there

    @property
    def source(self):
        return program(self.body, self.guarantee)

    def check(self):
        return check(self)

    def __repr__(self):
        return self.source


def _runs(body, seed, count):
    compiled = cpython.Compiled(program(body))
    failing = compiled.handles_failures
    return (compiled.run(f"{seed}.{number}", failing or number == 1) for number in range(count))


def case(choices, themes=THEMES):
    """None for most programs that no run finishes, since the prover mostly refutes those."""
    writer = Writer(choices, themes)
    seed, body = writer.pick(range(2**16)), body_of_main(writer)
    random = Random(f"{seed}{body}")
    if random.random() < 0.2:
        body = f"try:\n{indent(body, '    ')}\nexcept Exception:\n    adjust('b', 1)"
    runs = []
    for run in _runs(body, random.random(), _FITTING_RUNS):
        runs.append(run)
        if len(runs) == 5 and not any(each.finished for each in runs) and random.random() < 0.7:
            return None
    # One falsehood at a time, or the prover could miss one and be saved by another.
    slack = random.choice([0, 0, -1])
    fitted = [] if any(run.broke for run in runs) else promises.fitted(runs, random, slack)
    return Case(body, random.choice(fitted or [None]), runs)


def _overdue():
    raise TimeoutError("the prover ran far past its deadline")


def proof_of(source, limits=LIMITS):
    """Nothing supervises the prover here, and one that misses its deadline can fill the memory."""
    with cpython.at_most(5 * limits.seconds, _overdue):
        return prove(source, lab(), limits=limits)


def check(case, limits=LIMITS):
    """The proof, unless a run contradicts it."""
    source = case.source
    proof = proof_of(source, limits)
    if proof.verdict in ACCEPTED:
        for run in _evidence(case, source):
            if wrong := next(oracle.contradictions(proof, run, source), None):
                raise FalseProof(f"{proof.verdict.title()}, but {wrong}\n\n{source}\n{run}")
    elif any(each.message.startswith("no run can finish") for each in proof.diagnostics):
        for run in (each for each in case.runs if each.finished):
            raise FalseProof(f"Proved that no run can finish, but one did\n\n{source}\n{run}")
    return proof


def _evidence(case, source):
    """The sandbox repeats the longest run, and the longest that stopped or saw a tool fail."""
    further = _runs(case.body, case.runs[0].seed, case.further_runs) if case.further_runs else []
    runs = sorted([*case.runs, *further], key=lambda run: -len(run.calls))
    yield from runs
    ended = [run for run in runs if run.finished or run.stop]
    troubled = [run for run in ended[1:] if run.stop or any(call.failed for call in run.calls)]
    for run in (ended[:1] + troubled[:1]) * case.sandboxed:
        yield in_the_sandbox(source, run.seed, run.failing)
