"""The gate holds a run to its worst case, on a layer that has every kind of argument."""

import pytest

from clauz3._loading import load
from clauz3._types import wire
from prover.proving import prove
from records.receipts import sealed
from runner.worst_case import WorstCaseMonitor

LAYER = """
from decimal import Decimal
import clauz3

class Order(clauz3.Row):
    id: str
    note: str

class Other(clauz3.Row):
    id: str

@clauz3.trusted(read_only=True)
def orders() -> dict[str, list[Order]]:
    return {"open": [Order(id="o1", note="n1")]}

@clauz3.trusted(read_only=True)
def others() -> list[Other]:
    return [Other(id="x1")]

@clauz3.trusted
def put(it: object = None, amount: float | int | Decimal = 0) -> None:
    if it == "fail":
        raise clauz3.ToolError("no")
"""
HEADER = """\
import clauz3
from datetime import date
from decimal import Decimal
from tools.till.trusted.layer import Order, orders, others, put

class Own(clauz3.Row):
    n: int

def attempt(amount):
    try:
        put("fail", amount)
    except clauz3.ToolError:
        pass

def main() -> None:
    """


@pytest.fixture(scope="module")
def till(tmp_path_factory):
    folder = tmp_path_factory.mktemp("layers") / "tools/till/trusted"
    folder.mkdir(parents=True)
    (folder / "layer.py").write_text(LAYER)
    return load([folder], shipped=False)


def entry(tool="put", calls=None, total=None, **limits):
    totals = {"amount": total} if tool == "put" else {}
    arguments = [{"name": "it", **limits, "sentence": []}] if limits else []
    return {"tool": f"till.{tool}", "calls": calls, "totals": totals, "arguments": arguments}


def under(approval, *entries):
    return approval.run(worst_case=sealed(entries), in_full=entries)


# The limit, calls that reach it, one more that passes it, and what the refusal says.
CASES = {
    "calls": ({"calls": 2}, "put(); put()", "put()", "this is call 3, and the limit is 2"),
    "no calls": ({"calls": 0}, "orders()", "put()", "this is call 1, and the limit is 0"),
    "a failed call counts": ({"calls": 1}, "attempt(0)", "put()", "this is call 2"),
    "total": ({"total": 5}, "put(0, 2); put(0, 3)", "put(0, 1)", "is 1, which takes its total"),
    "total on the way": ({"total": 5}, "put(0, -1); put(0, 6)", "put(0, 1); put(0, -9)", "above 5"),
    "floats add exactly": ({"total": 1}, "put(0, 1.0)", "put(0, 1e-30)", "above 1"),
    "and Decimals": ({"total": 10**20}, "put(0, 10**20)", "put(0, Decimal('1e-18'))", "above"),
    "a failed amount counts": ({"total": 5}, "attempt(5)", "put(0, 1)", "above 5"),
    "and gives none back": ({"total": 5}, "put(0, 5); attempt(-5)", "put(0, 1)", "above 5"),
    "values": (
        {"values": ["a", [1]]},
        "put([1])",
        "put('b')",
        '"b", and must be one of ["a", [1]]',
    ),
    "no values": ({"values": []}, "orders()", "put(None)", "must be one of []"),
    "1,000 values": ({"values": list(range(1000))}, "put(999)", "put(1000)", "...."),
    "dates": (
        {"values": [{"$date": "2030-01-01"}]},
        "put(date(2030, 1, 1))",
        "put('2030-01-01')",
        "must be one of [2030-01-01]",
    ),
    "min": ({"min": 1, "max": None}, "put(1); put(99)", "put(0.999)", "must be at least 1"),
    "max": ({"max": 2**53}, "put(2**53)", "put(2**53 + 1)", "must be at most"),
    "prefix": ({"prefix": "a/"}, "put('a/b')", "put('ba/')", 'starts with "a/"'),
    "suffix": ({"suffix": "@x"}, "put('a@x')", "put('a@x.y')", 'ends with "@x"'),
    "not a number": ({"max": 5}, "put(5)", "put('1')", "must be at most 5"),
    "not text": ({"prefix": ""}, "put('')", "put(['a'])", "must be text"),
    "column": ({"column": "Order.id"}, "orders(); put('o1')", "put('n1')", "read from Order.id"),
    "another row's column": ({"column": "Order.id"}, "others()", "put('x1')", "read from"),
}


@pytest.mark.parametrize(("limit", "within", "beyond", "said"), CASES.values(), ids=CASES)
def test_the_call_that_would_pass_a_limit_is_not_made(approve, till, limit, within, beyond, said):
    entries = entry(**limit), entry("orders"), entry("others")
    keeping, passing = (approve(HEADER + each, till) for each in (within, f"{within}; {beyond}"))
    assert under(keeping, *entries).state == "succeeded"
    result = under(passing, *entries)
    assert (result.state, result.code) == ("failed", "worst-case-passed")
    assert said in result.message and len(result.message) < 400
    assert passing.calls == keeping.calls


def test_a_tool_with_no_entry_is_refused(approve, till):
    approval = approve(HEADER + "put()", till)
    assert (under(approval).code, approval.calls) == ("worst-case-passed", [])


@pytest.mark.parametrize(
    "entries",
    [
        [entry(pattern="a*")],
        [entry(pattern=None)],
        [entry() | {"seconds": 1}],
        [entry(values=[{"$new": 1}])],
        [entry(calls=0), entry()],
    ],
)
def test_nothing_runs_under_a_limit_that_the_gate_cannot_read(approve, till, entries):
    approval = approve(HEADER + "orders(); put()", till)
    assert (under(approval, entry("orders"), *entries).code, approval.calls) == ("bad-receipt", [])


@pytest.mark.parametrize(
    "unfit",
    [
        {"calls": "many"},
        {"totals": {"it": 5}},
        {"totals": {"gone": 5}},
        {"arguments": [{"name": "gone", "values": [None]}]},
    ],
)
def test_a_limit_that_cannot_be_evaluated_does_not_hold(till, unfit):
    monitor = WorstCaseMonitor([entry() | unfit], till)
    assert monitor.admit(till.tools["till.put"], {"it": "1", "amount": 0})


@pytest.mark.parametrize("given", [None, [], [entry(max=6)], [entry(calls=9, max=5)]])
def test_only_the_worst_case_that_was_signed_will_do(approve, till, given):
    approval = approve(HEADER + "put(1)", till)
    result = approval.run(worst_case=sealed([entry(max=5)]), in_full=given)
    assert (result.code, approval.calls) == ("bad-receipt", [])


def test_a_receipt_of_the_first_release_is_held_to_the_proofs_worst_case(approve, till):
    approval = approve(HEADER + "put(); put()", till)
    result = approval.run(in_full=[entry(calls=1)])
    assert (result.code, len(approval.calls)) == ("worst-case-passed", 1)


@pytest.mark.parametrize(
    "value",
    ["Own(n=1)", "Order(id='a', note='')", "{'$a': [1.5, None]}", "Decimal('1.50')", "date.max"],
)
def test_the_gate_knows_each_kind_of_value_that_a_proof_lists(approve, till, value):
    source = f"{HEADER}put({value})"
    entries = wire.loads(wire.dumps(prove(source, till, {}).worst_case))
    assert [each["arguments"][0]["values"] for each in entries if each["calls"]]
    assert under(approve(source, till), *entries).state == "succeeded"
