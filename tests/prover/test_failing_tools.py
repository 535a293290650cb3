"""A program that names `clauz3.ToolError` goes on after a failed call, which still counts."""

import pytest

from tests.prover.programs import check_twins, job, line_of, proof_of_job, twins

MAIL = 'send_email("a@example.com", "Hello")'
RETRIES = f"""
for _ in range(3):
    try:
        {MAIL}
        break
    except clauz3.ToolError:
        continue
"""

HANDLERS = {
    "a retry is a call": (job(RETRIES, "email.at_most(3)"), "range(3)", "range(4)"),
    "a failed payment is spent": (
        job(
            """
            left = 100
            for payee in list_payees():
                if left >= 30:
                    left -= 30
                    try:
                        pay("main", payee, 30)
                    except clauz3.ToolError:
                        print("skipped")
            """,
            "bank.max_spend(100)",
        ),
        'print("skipped")',
        "left += 30",
    ),
    "a failed mail had a recipient": (
        job(
            """
            seen = set()
            for to in list_payees():
                if "@" in to and to not in seen:
                    seen.add(to)
                    try:
                        send_email(to, "Hello")
                    except clauz3.ToolError as error:
                        print(error.status, error.message)
            """,
            "email.unique_recipients()",
        ),
        "print(error.status, error.message)",
        "seen.discard(to)",
    ),
    "a failed call assigns nothing": (
        job(
            """
            amount = 5
            try:
                amount = min(balance("a"), 10)
            except clauz3.ToolError:
                pass
            pay("a", "b", amount)
            """,
            "bank.max_spend(10)",
        ),
        "amount = 5",
        "amount = 50",
    ),
    "a failure leaves a helper": (
        job(
            f"try:\n    fetch()\nexcept (KeyError, ToolError):\n    {MAIL}",
            "email.at_most(1)",
            before="from clauz3 import ToolError\ndef fetch():\n    return http_get(URL)",
        ),
        "at_most(1)",
        "at_most(0)",
    ),
}


@twins(HANDLERS)
def test_a_handler_is_followed(source, old, new):
    check_twins(source, old, new)


def test_a_refutation_says_which_call_failed():
    proof = proof_of_job(job(RETRIES, "email.at_most(1)"))
    assert proof.verdict == "refuted"
    assert '"Hello") fails' in proof.diagnostics[0].message


@pytest.mark.parametrize("handler", ["except:", "except Exception:", "except BaseException:"])
def test_a_blanket_handler_gets_a_warning_and_catches_no_failure(handler):
    source = job(f"try:\n    http_get(URL)\n{handler}\n    {MAIL}", "email.none()")
    proof = proof_of_job(source)
    [warning] = proof.warnings
    assert (proof.verdict, line_of(source, warning)) == ("proved", handler)
    assert "ToolError" in warning.message + warning.hint


@pytest.mark.parametrize(
    "body",
    [
        "try:\n    int(http_get(URL))\nexcept ValueError:\n    pass",
        "text = http_get(URL)\ntry:\n    int(text)\nexcept Exception:\n    pass",
        "try:\n    http_get(URL)\nexcept clauz3.ToolError:\n    pass\nexcept Exception:\n    pass",
    ],
    ids=["narrow", "around no tool", "beside ToolError"],
)
def test_other_handlers_get_no_warning(body):
    proof = proof_of_job(job(body))
    assert (proof.verdict, proof.warnings) == ("proved", [])
