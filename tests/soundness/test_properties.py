"""The two properties, briefly. `make soundness` runs them at length, and `make mutants` on bugs."""

import re

import pytest
from hypothesis import HealthCheck, given, settings

from prover.python.library import FUNCTIONS, METHODS
from tests.soundness import operations, programs, statements
from tests.soundness.expressions import CONSTANTS, SOURCES
from tests.soundness.mutants import MUTANTS, ROOT

seeded = settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))


def test_no_run_contradicts_a_proof():
    proofs = []

    @settings(seeded, max_examples=120)
    @given(programs.cases())
    def check(case):
        proofs.append(programs.check(case))

    check()
    proved = [proof for proof in proofs if proof.verdict == "proved"]
    assert len(proved) >= len(proofs) / 4
    assert sum(proof.solver_checks > 0 for proof in proved) >= len(proved) / 2


def test_no_operation_is_proved_unable_to_do_what_it_does():
    verdicts = []

    @settings(seeded, max_examples=120)
    @given(operations.cases())
    def check(case):
        verdicts.append(programs.check(case).verdict)

    check()
    assert verdicts.count("unsupported") < len(verdicts) / 10  # a refusal compares nothing


def test_the_grammar_uses_everything_that_is_modelled():
    groups = [operations.OPERATIONS, statements.LOOPS, *CONSTANTS.values(), *SOURCES.values()]
    used = set(re.findall(r"\w+", " ".join(each for group in groups for each in group)))
    modelled = {name for _, name in METHODS} | {
        function.__name__
        for function in FUNCTIONS
        if hasattr(function, "__name__") and not str(function.__module__).startswith("clauz3")
    }
    assert modelled - used == set()


@pytest.mark.parametrize("mutant", MUTANTS, ids=lambda mutant: mutant.bug)
def test_each_bug_can_still_be_planted(mutant):
    source = (ROOT / "prover" / mutant.file).read_text()
    assert mutant.apply(source) != source
