"""What `clauz3.calls` means at the gate, stated apart from the prover."""

import pytest

from clauz3._contracts.guarantees import state
from clauz3._contracts.monitor import Monitor
from tests.prover.programs import shop

ANSWER = {
    "next": None,
    "data": [
        {"id": 1, "buyer": {"mail": "ann"}, "tags": ["x", "y"]},
        {"id": 2, "buyer": {"mail": "bob"}},
    ],
}
OWN = ("taken_from", {"body.id": "id", "body.to": "buyer.mail"}, "shop.list_orders")
LINES = ("taken_from", {"body.a[].id": "id", "body.a[].to": "buyer.mail"}, "shop.list_orders")


@pytest.mark.parametrize(
    ("clause", "kept", "broken"),
    [
        (("only", "body.a", [None, 1]), [{}, {"a": 1}], {"a": 2}),
        (("only", "body.a.b", [None]), [{}, {"a": None}], {"a": "text"}),
        (("only", "body.a[]", ["x"]), [{}, {"a": []}, {"a": ["x", "x"]}], {"a": "x"}),
        (("starts_with", "body.a", "x"), [{"a": "xy"}], {}),
        (("between", "body.a", 0, 5), [{"a": 0}, {"a": 5.0}], {"a": "3"}),
        (("total_at_most", "body.a", 5), [{"a": 2}, {"a": 3}], {}),
        (("total_at_most", "body.a[]", 5), [{"a": [1, 2]}], {"a": [3, -3]}),
        (("distinct", "body.a[]"), [{"a": [1, 2]}], {"a": [3, 3]}),
        (OWN, [{"id": 1, "to": "ann"}, {"id": 2, "to": "bob"}], {"id": 1, "to": "bob"}),
        (OWN, [], {}),
        (LINES, [{"a": [{"id": 2, "to": "bob"}, {"id": 1, "to": "ann"}]}], {"a": [{"id": 2}]}),
        (("taken_from", {"body.a": "tags[]"}, "shop.list_orders"), [{"a": "y"}], {"a": ["x", "y"]}),
        (("taken_from", {"body.a": "id"}, "shop.get_order"), [], {"a": 1}),
    ],
)
def test_the_calls_that_keep_it_and_one_that_breaks_it(clause, kept, broken):
    name, *args = clause
    guarantee = state(shop().contracts[f"calls.{name}"], ["shop.refund", *args], {}, shop())
    monitor, refund = Monitor([guarantee]), shop().tools["shop.refund"]
    monitor.observe(shop().tools["shop.list_orders"], ANSWER)
    outcomes = [monitor.admit(refund, {"body": body}) for body in [*kept, broken]]
    assert outcomes == [None] * len(kept) + [guarantee]
