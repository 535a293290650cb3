from runner.endings import Ending
from runner.sandbox import Rehearsals
from tests.prover.programs import line_of, program, proof_of

OVERSPENDS = program(
    """
    owed = balance("card")
    if 0 < owed <= 501:
        pay("checking", "bank", owed)
    """,
    "bank.max_spend(500)",
)


def test_a_refutation_tells_the_story():
    proof = proof_of(OVERSPENDS)
    [found] = proof.diagnostics
    assert line_of(OVERSPENDS, found).startswith("pay(")
    assert found.message.startswith(
        f'If balance("card") returns 501, line {found.line} calls pay("checking", "bank", 501), '
        "which breaks: All payments together"
    )
    assert proof.counterexample["answers"] == {"balance": [501]}
    assert proof.counterexample["calls"][-1]["arguments"]["amount"] == 501


def test_a_certain_exception_is_a_refutation():
    [found] = proof_of(program('if balance("a") == 7:\n    print(nmae)')).diagnostics
    assert found.message.startswith(
        f'If balance("a") returns 7, line {found.line} raises NameError: '
    )


def test_nothing_is_refuted_unless_the_sandbox_shows_it(monkeypatch):
    finished = Ending("finished", "", None, None, "", "limits")
    monkeypatch.setattr(Rehearsals, "run", lambda *_: finished)
    proof = proof_of(OVERSPENDS)
    assert (proof.verdict, proof.counterexample) == ("unknown", None)


def test_a_true_claim_beyond_the_prover_is_unknown_and_not_refuted():
    body = 'text = read_file("a")\nif text.lower().lower() != text.lower():\n    pay("a", "b", 1)'
    assert proof_of(program(body, "bank.no_payments()")).verdict == "unknown"


def test_a_broken_precondition_cannot_be_caught():
    body = 'try:\n    pay("a", "b", 0)\nexcept Exception:\n    pass'
    assert proof_of(program(body)).verdict == "refuted"
