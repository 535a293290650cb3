import pytest

from tests.prover.programs import CORPUS, proof_of

# Correct, but outside the subset. Each must be refused, and never called wrong.
OUTSIDE = {
    "contact_sheets_by_plan_pass",
    "contract_expiry_watch_pass",
    "keep_one_contact_per_customer_pass",
    "workshop_supplies_ledger_pass",
}


def cases(*patterns):
    files = sorted(file for pattern in patterns for file in CORPUS.glob(pattern))
    assert files
    return pytest.mark.parametrize("file", files, ids=[file.stem for file in files])


@cases("**/*_pass.py")
def test_a_correct_program_is_proved(file):
    proof = proof_of(file.read_text())
    assert proof.verdict == ("unsupported" if file.stem in OUTSIDE else "proved"), proof.diagnostics


@cases("plain/*_fail.py", "everyday/*_fail.py")
def test_a_bug_is_refuted(file):
    proof = proof_of(file.read_text().partition("# witness")[0])
    assert proof.verdict == "refuted"
    assert proof.counterexample.keys() == {"answers", "calls"}
    assert proof.diagnostics[0].line


@cases("traps/*_fail.py", "fresh/**/*_fail.py")
def test_a_wrong_program_is_not_proved(file):
    assert proof_of(file.read_text(), refute=False).verdict != "proved"
