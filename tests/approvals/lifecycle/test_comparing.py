import pytest

from approvals.lifecycle.comparing import covers
from clauz3._layers.catalogue import Catalogue


def proof(guarantees=(), stops=(), tools=("a.pay",), calls=None, total=None, **limits):
    entry = {"calls": calls, "totals": {"n": total}, "arguments": [{"name": "n", **limits}]}
    return {
        "guarantees": guarantees,
        "stops": [{"line": line, "after_change": after} for line, after in stops],
        "tools": tools,
        "worst_case": [{"tool": each, **entry} for each in tools],
    }


def promise(**more):
    return {"contract": "a.most", "args": {"n": 1}, "at_exit": False, "falling": False} | more


@pytest.mark.parametrize(
    ("looser", "tighter"),
    [
        ({}, {"guarantees": [promise()]}),
        ({"guarantees": [promise(at_exit=True)]}, {"guarantees": [promise()]}),
        ({"guarantees": [promise(falling=True)]}, {"guarantees": [promise()]}),
        ({"stops": [(3, False)]}, {}),
        ({"stops": [(3, True)]}, {"stops": [(3, False)]}),
        ({"stops": [(3, True), (4, True)]}, {"stops": [(3, True)]}),
        ({"tools": ["a.pay", "a.mail"]}, {}),
        ({}, {"calls": 3}),
        ({"calls": 3}, {"calls": 2}),
        ({"calls": 1, "values": [1]}, {"calls": 0}),
        ({}, {"total": 3}),
        ({"total": 3}, {"total": 2}),
        ({"values": [1, 2]}, {"values": [2]}),
        ({"min": 1}, {"min": 2}),
        ({"max": 2}, {"max": 1}),
        ({"min": 1, "max": 5}, {"values": [1, 5]}),
        ({"prefix": "a"}, {"prefix": "ab"}),
        ({"suffix": "@x"}, {"values": ["a@x", "b@x"]}),
        ({}, {"column": "Order.id"}),
    ],
)
def test_a_proof_covers_itself_and_a_looser_one_only(looser, tighter):
    looser, tighter, layers = proof(**looser), proof(**tighter), Catalogue()
    assert covers(looser, tighter, layers) and not covers(tighter, looser, layers)
    assert covers(looser, looser, layers) and covers(tighter, tighter, layers)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ({"guarantees": [promise()]}, {"guarantees": [promise(args={"n": 2})]}),
        ({"column": "Order.id"}, {"column": "Order.id2"}),
        ({"max": 5}, {"values": [1, 6]}),
    ],
)
def test_another_claim_is_no_cover(old, new):
    assert not covers(proof(**old), proof(**new), Catalogue())
