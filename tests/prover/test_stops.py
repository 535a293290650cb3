"""A program that may raise is `bounded`, and the reviewer is told where and how late."""

import pytest

from tests.prover.programs import ACCEPTED, job, line_of, proof_of_job, stopping

READ, MAIL = "n = int(http_get(URL))", 'send_email("a@example.com", "Hello")'


@pytest.mark.parametrize(
    ("body", "after_change"),
    [
        pytest.param(f"{READ}\n{MAIL}", False, id="before the change"),
        pytest.param(f"{MAIL}\n{READ}", True, id="after the change"),
        pytest.param(f'balance("a")\n{READ}', False, id="after a read"),
        pytest.param(f'if balance("a"):\n    {MAIL}\n{READ}', True, id="after it on one branch"),
        pytest.param(
            f'if balance("a"):\n    {MAIL}\nelse:\n    {READ}', False, id="on the other branch"
        ),
        pytest.param(f'if balance("a"):\n    {MAIL}\n    return\n{READ}', False, id="returned"),
        pytest.param(f"for _ in list_payees():\n    {READ}\n    {MAIL}", True, id="a later turn"),
        pytest.param(f"for _ in range(2):\n    {READ}\n    {MAIL}", True, id="the second turn"),
        pytest.param(
            f"for _ in list_payees():\n    {READ}\n    if n:\n        {MAIL}\n        break",
            False,
            id="no later turn",
        ),
        pytest.param(f"for _ in list_payees():\n    {READ}\n{MAIL}", False, id="a loop of reads"),
        pytest.param(f"for _ in list_payees():\n    {MAIL}\n{READ}", True, id="a loop of changes"),
        pytest.param(f"def read():\n    {READ}\nread()\n{MAIL}\nread()", True, id="called twice"),
        pytest.param(
            f"def read():\n    {READ}\n    yield n\nlate = read()\n{MAIL}\nlist(late)",
            True,
            id="a generator runs late",
        ),
        pytest.param(
            f"try:\n    {MAIL}\nexcept clauz3.ToolError:\n    {READ}", True, id="a failed change"
        ),
    ],
)
def test_a_stop_says_whether_it_may_follow_a_change(body, after_change):
    source = job(body)
    proof = proof_of_job(source)
    assert (proof.verdict, proof.diagnostics) == ("bounded", [])
    assert stopping(source, proof) == {READ: after_change}


@pytest.mark.parametrize(
    ("risky", "careful"),
    [
        ("list_payees()[0]", "list_payees()[:1]"),
        ('10 // balance("a")', '10 // (balance("a") + 1)'),
        ("max(list_payees())", 'max(list_payees(), default="")'),
        ('{"a": 1}[http_get(URL)]', '{"a": 1}.get(http_get(URL))'),
        ('a, b = http_get(URL).split(":")', 'a, _, b = http_get(URL).partition(":")'),
        ('assert balance("a") > 0', 'assert balance("a") >= 0'),
        ('if balance("a") > 5: raise ValueError', 'if balance("a") < 0: raise ValueError'),
        ('balance("a") / 100', 'min(balance("a"), 10**12) / 100'),
        ('int(min(balance("a"), 9) * 1e308)', 'int(min(balance("a"), 9) * 1e8)'),
        ('(min(balance("a"), 9) * 1e200) ** 2', 'min(balance("a"), 9) * 1e200 * 2'),
    ],
)
def test_what_may_raise_is_a_stop_unless_it_is_ruled_out(risky, careful):
    source = job(risky)
    proof = proof_of_job(source)
    assert (proof.verdict, stopping(source, proof)) == ("bounded", {risky: False})
    assert proof.stops[0]["message"]
    proof = proof_of_job(job(careful))
    assert (proof.verdict, proof.stops) == ("proved", [])


@pytest.mark.parametrize(
    "mistake",
    ["print(nmae)", 'send_email("a@example.com")', "(lambda: 0)(1)", "list_invoices()[0].amuont"],
)
def test_a_mistake_that_raises_whenever_it_is_reached_is_refuted(mistake):
    before = "from tools.bank.trusted.effects import list_invoices"
    source = job(f'if balance("a") > 5:\n    {mistake}', before=before)
    proof = proof_of_job(source)
    assert proof.verdict == "refuted"
    assert line_of(source, proof.diagnostics[0]) == mistake


def test_a_program_that_can_never_finish_is_refuted():
    assert proof_of_job(job(f"{READ}\nraise ValueError(n)")).verdict == "refuted"


@pytest.mark.parametrize(
    "body",
    [
        f"try:\n    {MAIL}\n    {READ}\nexcept ValueError:\n    {MAIL}",
        f"try:\n    {READ}\nexcept ValueError:\n    {MAIL}\n    raise\nfinally:\n    {MAIL}",
        f"{MAIL}\nif balance(URL):\n    {MAIL}\n    raise ValueError",
    ],
    ids=["except", "finally", "then raises"],
)
def test_a_path_that_raises_must_keep_the_guarantees(body):
    assert proof_of_job(job(body, "email.at_most(2)")).verdict in ACCEPTED
    assert proof_of_job(job(body, "email.at_most(1)")).verdict == "refuted"


def test_a_declared_precondition_is_not_a_stop():
    assert proof_of_job(job('send_email(http_get(URL), "Hello")')).verdict == "refuted"


def test_a_float_that_may_be_nan_gets_past_a_negative_test():
    body = 'x = float(http_get(URL))\nif {}:\n    return\nif not x <= 5:\n    pay("a", "b", 1)'
    careful, trusting = (job(body.format(t), "bank.max_spend(0)") for t in ("not x < 5", "x >= 5"))
    assert proof_of_job(careful).verdict == "bounded"
    assert proof_of_job(trusting, refute=False).verdict == "unknown"
