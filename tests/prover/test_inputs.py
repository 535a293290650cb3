import pytest

from tests.prover.programs import program, proof_of

SOURCE = program(
    'for payee in payees:\n    pay("main", payee, amount)',
    "bank.max_spend(100)",
    parameters="payees: list[str], amount: int = 10",
)


def test_given_inputs_are_what_is_proved():
    assert proof_of(SOURCE, {"payees": ["a", "b"], "amount": 50}).verdict == "proved"
    assert proof_of(SOURCE, {"payees": ["a", "b"], "amount": 51}).verdict == "refuted"
    assert proof_of(SOURCE, {"payees": ["a"]}).worst_case[0]["totals"] == {"amount": 10}


def test_without_inputs_all_values_count():
    assert proof_of(SOURCE).counterexample["inputs"].keys() == {"payees", "amount"}
    guarded = SOURCE.replace("in payees:", "in payees[:5] if 0 < amount <= 20 else []:")
    assert proof_of(guarded).verdict == "proved"


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({}, "the input `payees` is missing"),
        ({"payees": [], "extra": 1}, "`main` has no parameter 'extra'"),
        ({"payees": [1]}, "the input `payees`: expected str, got int"),
        ({"payees": [], "amount": True}, "the input `amount`: expected int, got bool"),
    ],
)
def test_a_wrong_input_is_named(inputs, message):
    [found] = proof_of(SOURCE, inputs).diagnostics
    assert (found.code, found.message) == ("bad-input", message)


def test_an_input_needs_a_type():
    assert proof_of(program("pass", parameters="x")).diagnostics[0].code == "bad-input"
