"""The properties, briefly. `make soundness` runs them at length, and `make mutants` on bugs."""

from collections import Counter
from itertools import islice

import pytest

from tests.soundness import programs
from tests.soundness.campaign import cases
from tests.soundness.mutants import MUTANTS, ROOT


def test_no_run_contradicts_a_proof():
    proofs = [programs.check(case) for case in islice(cases("programs", 0), 60)]
    verdicts = Counter(proof.verdict for proof in proofs)
    assert min(verdicts["proved"], verdicts["bounded"]) >= 6
    accepted = [proof for proof in proofs if proof.verdict in programs.ACCEPTED]
    assert sum(proof.solver_checks > 0 for proof in accepted) >= len(accepted) / 2


def test_the_gate_stops_nothing_that_is_proved_of_a_generated_layer():
    verdicts = Counter(case.check().verdict for case in islice(cases("layers", 0), 60))
    assert verdicts["proved"] >= 6
    assert verdicts["unsupported"] <= 6


def test_no_run_breaks_a_contract_for_any_tool_that_is_proved():
    proofs = [case.check() for case in islice(cases("calls", 0), 8)]
    assert sum(proof.verdict in programs.ACCEPTED for proof in proofs) >= 4


def test_no_secret_reaches_a_sink_without_a_flow():
    verdicts = Counter(case.check().verdict for case in islice(cases("flows", 0), 200))
    assert verdicts["leaks"] >= 15 and verdicts["cleared"] >= 100  # it does not just say "all"


@pytest.mark.parametrize(
    ("name", "count"),
    [("operations", 25), ("library", 25), ("passages", 10), ("twins", 20), ("consumers", 40)],
)
def test_no_code_is_proved_unable_to_do_what_it_does(name, count):
    verdicts = [programs.check(case).verdict for case in islice(cases(name, 0), count)]
    assert verdicts.count("unsupported") < count / 2  # a refusal compares nothing


@pytest.mark.parametrize("mutant", MUTANTS, ids=lambda mutant: mutant.bug)
def test_each_bug_can_still_be_planted(mutant):
    source = (ROOT / "prover" / mutant.file).read_text()
    assert mutant.apply(source) != source
