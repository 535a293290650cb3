"""The calls that a proof lists, and the clues to how a program chooses.

tests/soundness checks the steps of generated programs against their runs.
"""

import ast

import pytest

from prover import clues
from tests.prover.programs import job, proof_of_job

PAY = "from tools.bank.trusted.effects import pay\n"


def steps_of(body):
    proof = proof_of_job(job(body))
    assert proof.verdict in ("proved", "bounded"), proof.diagnostics
    return proof.steps


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("for n in (1, 2): pay('a', 'b', n)", ["once", "once"]),
        ("if balance('a') > 5: pay('a', 'b', 1)\npay('a', 'b', 2)", ["once", "maybe", "once"]),
        ("if balance('a') > 5: return\npay('a', 'b', 1)", ["once", "maybe"]),
        ("import sys\nif balance('a') > 5: sys.exit()\npay('a', 'b', 1)", ["once", "maybe"]),
        (
            "try:\n    pay('a', 'b', 1)\n    pay('a', 'b', 2)\nexcept clauz3.ToolError:\n    pass",
            ["once", "maybe"],
        ),
        ("for each in list_payees(): pay('a', each, 1)", ["once", "repeated"]),
    ],
)
def test_only_a_call_that_every_finished_run_makes_is_certain(body, expected):
    assert [each["when"] for each in steps_of(body)] == expected


def test_a_gap_is_named_only_if_it_is_the_answer_itself():
    body = "n = balance('a')\nsend_email('a@b.c', f'{n:,} or {n * 2} or {n:x}')"
    assert steps_of(body)[1]["arguments"]["msg"]["$pieces"] == [
        {"$pieces": [{"$answer": {"step": 0, "part": "whole"}}]},
        " or ",
        {"$pieces": [{"$gap": "number"}]},
        " or ",
        {"$gap": "text"},
    ]


def test_what_a_program_adds_to_an_answer_is_not_passed_off_as_the_tools():
    body = "names = list_payees()\nnames.append('Eve')\nfor each in names: pay('a', each, 1)"
    assert "Eve" in str([each["arguments"] for each in steps_of(body)])


def test_a_number_too_long_to_write_costs_only_the_clues():
    assert clues.of(ast.parse(f"if a > 0x{'f' * 5000}: pass")) is None


def test_too_many_calls_are_not_listed():
    assert steps_of("pay('a', 'b', 1)\n" * 501) is None


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("max(names, key=lambda n: len(n))", ["Picks the largest of names, by the size of n."]),
        ("sorted(a, reverse=True)[0]", ["Takes the first of a, largest first."]),
        ("a.sort(**how)", ["Puts in order a, in either direction."]),
        (
            "[a for a in b if a.n > 5 and (c < 1 or d == 2)]",
            ["Selects from b where a.n is more than 5 and (c is less than 1 or d is 2)."],
        ),
        ("pay(total * 0.9)", ["Works out total times 0.9."]),
        ("x = max(set(a) - b)", ["Picks the largest of (a except for b), and calls that x."]),
        ("'; '.join(e.n for e in a)", ["Makes one text from many items, those of a."]),
        ("if a < date.today(): pass", ["Tests whether a is before today."]),
        (PAY + "if a > 1: pay()", ["If a is more than 1, it goes on to bank.pay."]),
        (
            PAY + "if a > 1: pass\nelse: pay()",
            ["If a is more than 1 does not hold, it goes on to bank.pay."],
        ),
        (PAY + "pay = print\nif a > 1: pay()", ["Tests whether a is more than 1."]),
        ("min = max\nmin(a)", []),
        ("from b import c as min\nmin(a)", []),
    ],
)
def test_a_clue_says_what_a_line_does(line, expected):
    found = clues.of(ast.parse(line))["found"]
    assert ["".join(w for p in each["sentence"] for w in p.values()) for each in found] == expected
