"""Guarantees that a program did not state, asked beside its proof."""

import pytest

from clauz3._contracts.json_form import Entries, guarantee_of
from prover import supervised
from prover.check import questions
from prover.diagnostics import Limits
from prover.proving import prove
from tests.prover.programs import catalogue, program, spin

BOOK = {"book": Entries.of(f"p{n}@example.com" for n in range(1000))}
ON_THE_LIST = [
    {"contract": f"email.{name}", "args": {"addresses": {"$list": "book"}}}
    for name in ("only", "never")
]
EITHER = 'send_email("{}@example.com" if balance("a") else "{}@example.com", "")'
EACH = 'for c in list_customers("all"):\n    if {}:\n        send_email(c.email, "")'


def answers(body, clauses):
    asked = [guarantee_of(each, catalogue(), BOOK) for each in clauses]
    return prove(program(body), catalogue(), None, Limits(seconds=120), asked).answers


@pytest.mark.parametrize(
    ("body", "only", "never"),
    [
        (EITHER.format("p1", "p999"), True, False),
        (EITHER.format("p1", "p1000"), False, False),
        (EITHER.format("ann", "bo"), False, True),
        (EACH.format('c.email in ("p1@example.com", "p2@example.com")'), True, False),
        (EACH.format('c.email in ("ann@example.com", "bo@example.com")'), False, True),
        (EACH.format('"@" in c.email'), False, False),
        (EACH.format('"@" in c.email and c.email != "p1@example.com"'), False, False),
        (EACH.format('c.email in [f"p{n}@example.com" for n in range(1000)]'), True, False),
        ('send_email(f"p{balance(\'a\')}@example.com", "")', False, False),
    ],
)
def test_a_long_list(body, only, never):
    assert answers(body, ON_THE_LIST) == [only, never]


def test_each_of_many_limits_gets_its_own_answer():
    body = """
    left = 37
    for i in list_invoices("open"):
        if 0 < i.amount <= left:
            pay("main", i.payee, i.amount)
            left -= i.amount
    """
    limits = [n * 7 % 60 for n in range(60)]
    clauses = [{"contract": "bank.max_spend", "args": {"limit": limit}} for limit in limits]
    assert answers(body, clauses) == [limit >= 37 for limit in limits]


def test_clauses_that_fail_in_different_runs_each_get_their_own_answer():
    body = EACH.format('c.email in ("p1@example.com", "p4@example.com", "p6@example.com")')
    clauses = [
        {"contract": "email.never", "args": {"addresses": [f"p{n}@example.com"]}} for n in range(9)
    ]
    assert answers(body, clauses) == [n not in (1, 4, 6) for n in range(9)]


@pytest.mark.parametrize("fault", [spin, lambda: 1 / 0], ids=["hangs", "raises"])
def test_trouble_with_a_question_does_not_cost_the_proof(fault, monkeypatch):
    monkeypatch.setattr(questions, "answers", lambda _, asked, infer: fault() if asked else [])
    limits = Limits(seconds=1, steps=id(fault))  # new limits get a new child, with the fault
    source = program('send_email("p1@example.com", "")')
    proof, found = supervised.prove_and_ask(
        source, catalogue(), None, ON_THE_LIST, BOOK, (), limits
    )
    assert (proof["verdict"], found) == ("proved", None)
