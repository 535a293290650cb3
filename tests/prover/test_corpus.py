import pytest

from tests.prover.programs import ACCEPTED, CORPUS, layers_for, proof_of, stopping

# These never raise, but the prover does not follow `csv` dialects or `groupby` far enough to tell.
BOUNDED = {"contact_sheets_by_plan_pass", "keep_one_contact_per_customer_pass"}

# These are labelled wrong because they may raise, at the line given. They break no guarantee.
ONLY_RAISE = {
    "assert_is_not_an_assumption_fail": "assert held",  # the balance is too high
    "average_overdue_report_fail": "average = ",  # no invoice is late enough
    "consent_rate_dashboard_fail": "lines.append(",  # a plan has no customers
    "key_error_on_one_path_fail": "set_thermostat(",  # nobody is home
    "max_of_empty_query_fail": "largest = max(",  # there is no invoice
    "oldest_ticket_spotlight_fail": "oldest = max(",  # no ticket is urgent
    "pay_babysitter_from_note_fail": "amount = int(text)",  # the note gives cents
    "petty_cash_request_json_fail": "amount = request.get(",  # the JSON is a list
    "referral_bonus_by_plan_fail": "grant_credit(",  # a plan has no bonus
    "royalty_statement_payout_fail": "author, amount = ",  # a line has two colons
    "trial_checkin_greeting_fail": "first_name = ",  # a name is blank
}


def cases(*patterns, only_raising=False):
    files = sorted(file for pattern in patterns for file in CORPUS.glob(pattern))
    files = [file for file in files if (file.stem in ONLY_RAISE) == only_raising]
    assert files
    return pytest.mark.parametrize("file", files, ids=[file.stem for file in files])


def proof_of_file(file, **limits):
    source = file.read_text().partition("# witness")[0]
    return proof_of(source, layers=layers_for(file), **limits)


@cases("plain/*_pass.py", "everyday/*_pass.py", "fresh/**/*_pass.py")
def test_a_correct_program_is_proved(file):
    proof = proof_of_file(file)
    assert proof.verdict == ("bounded" if file.stem in BOUNDED else "proved"), proof.diagnostics


@cases("work/*_pass.py")
def test_a_correct_program_over_untyped_data_is_accepted(file):
    proof = proof_of_file(file, refute=False)
    assert proof.verdict in ACCEPTED, proof.diagnostics


@cases("plain/*_fail.py", "everyday/*_fail.py")
def test_a_bug_is_refuted(file):
    proof = proof_of_file(file)
    assert proof.verdict == "refuted"
    assert proof.counterexample.keys() == {"answers", "calls"}
    assert proof.diagnostics[0].line


@cases("**/*_fail.py", only_raising=True)
def test_a_program_that_only_raises_is_bounded(file):
    proof = proof_of_file(file)
    assert proof.verdict == "bounded"
    lines = stopping(file.read_text(), proof)
    assert any(line.startswith(ONLY_RAISE[file.stem]) for line in lines), lines


@cases("traps/*_fail.py", "fresh/**/*_fail.py")
def test_a_wrong_program_is_not_accepted(file):
    """A refusal would show nothing about how the trap is modelled."""
    assert proof_of_file(file, refute=False).verdict in ("unknown", "refuted")


@cases("work/*_fail.py")  # `make corpus-at-gate` takes the fresh batches too
def test_a_wrong_program_over_untyped_data_is_not_accepted(file):
    # Some would use all the time they were given, while a proof, true or false, comes early.
    assert proof_of_file(file, refute=False, seconds=1).verdict not in ACCEPTED
