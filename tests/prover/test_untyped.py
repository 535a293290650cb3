"""JSON of no declared shape: anything may be in it, until the program has looked."""

import pytest

from tests.prover.programs import check_twins, job, proof_of_job, stopping, twins

LOAD = "data = json.loads(http_get(URL))\n"
PAY = '\n    pay("main", "ann", n)'


def paying(body):
    return job(LOAD + body, "bank.max_spend(100)")


CASES = {
    "a slice": (paying('for _ in data["items"][:10]:\n    pay("a", "b", 10)'), ":10]", ":11]"),
    "a chain of gets": (
        paying('n = int(data.get("a", {}).get("b", 0))\nif 0 < n <= 100:' + PAY),
        "<= 100",
        "<= 101",
    ),
    "narrowed by isinstance": (
        paying('n = data["a"][0]["b"]\nif isinstance(n, int) and 0 < n <= 100:' + PAY),
        "0 < n",
        "n",
    ),
    "passed on as it is": (paying('n = data["n"]\nif 0 < n <= 100:' + PAY), "<= 100", "<= 101"),
    "a key gives the same each time": (
        paying('if 0 < data["a"]["n"] <= 100:\n    n = data["a"]["n"]' + PAY),
        'n = data["a"]',
        'n = data["b"]',
    ),
    "another answer is other data": (
        paying('again = data\nif 0 < data["n"] <= 100:\n    n = again["n"]' + PAY),
        "again = data",
        "again = json.loads(http_get(URL))",
    ),
    "a change through an alias": (
        paying(
            'inner = data["a"]\nif 0 < data["a"]["n"] <= 100:\n    print(inner)\n'
            '    n = data["a"]["n"]' + PAY
        ),
        "print(inner)",
        'inner["n"] = 500',
    ),
    "a running total": (
        paying(
            'left = 100\nfor item in data["items"]:\n    n = int(item["amount"])\n'
            '    if 0 < n <= left:\n        pay("a", item["to"], n)\n        left -= n'
        ),
        "left -= n",
        "left -= 1",
    ),
    "membership in a list": (
        job(
            LOAD + 'for each in data:\n    if each["to"] in ("ann", "bob"):\n'
            '        pay("a", each["to"], 1)',
            'bank.only_payees(["ann", "bob"])',
        ),
        '"bob"):',
        '"eve"):',
    ),
    "a test of text": (
        job(
            LOAD + 'to = data["user"]["email"]\nif to == "a@example.com":\n'
            '    send_email(to, "Hello")',
            'email.only(["a@example.com"])',
        ),
        'to == "a@example.com"',
        '"a@example.com" in to',
    ),
    "paging": (
        job(
            """
            items, cursor, pages = [], "", 0
            while pages < 5:
                page = json.loads(http_get(f"{URL}?after={cursor}"))
                pages += 1
                items.extend(page["items"])
                if not (cursor := page.get("next")):
                    break
            for item in items[:3]:
                send_email("a@example.com", f"{item['title']}")
            """,
            "http.at_most(5)",
            "email.at_most(3)",
        ),
        "pages < 5",
        "pages <= 5",
    ),
}


@twins(CASES)
def test_a_guarantee_over_untyped_data(source, old, new):
    check_twins(source, old, new)


@pytest.mark.parametrize(
    "use",
    [
        'data["items"]',
        'data.get("items")',
        "len(data)",
        "list(data)",
        "data + 1",
        "data < 1",
        "data.strip()",
        "{data}",
        'pay("main", data, 1)',
    ],
)
def test_a_use_that_needs_some_shape_is_a_stop(use):
    source = job(f"try:\n    {LOAD}except ValueError:\n    return\n{use}")
    proof = proof_of_job(source)
    assert (proof.verdict, stopping(source, proof)) == ("bounded", {use: False})


def test_a_program_that_catches_what_the_data_may_cause_is_proved():
    body = 'try:\n    print(json.loads(http_get(URL))["items"])\nexcept Exception:\n    pass'
    assert proof_of_job(job(body)).verdict == "proved"


def test_a_refutation_makes_up_data_of_the_shape_that_the_program_reads():
    proof = proof_of_job(paying('n = data["order"]["total"]\nif n > 0:' + PAY))
    assert proof.verdict == "refuted"
    assert proof.counterexample["calls"][-1]["arguments"]["amount"] > 100
