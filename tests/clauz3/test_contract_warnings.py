import pytest

from clauz3._contracts.contract_warnings import warnings_of
from clauz3._loading import load
from tests.clauz3.layers import PREAMBLE, shop

ROWS = """
import clauz3

class Order(clauz3.Row):
    to: str
    cents: int

class Customer(clauz3.Row):
    to: str
"""
SHARED = """
from . import rows
from .rows import Customer, Order

R, TO, BOTH = effect("refund"), Order.to, [Order.to, Order.cents]
Known = R.where(lambda r: r.to == TO)

def same_cents(depth=0):
    cents = Order.cents
    return R.all(lambda r: r.cents == cents) if depth else same_cents(1)

def make(first, second):
    @contract
    def made():
        return R.all(lambda r: r.to == first and r.cents == second)
    return made
"""


def warnings_about(folder, source):
    layers = shop(folder, rows=ROWS, contracts=PREAMBLE + SHARED + source)
    return warnings_of(layers.contracts["shop.it"])


def returning(spec, parameters=""):
    return f"@contract\ndef it({parameters}):\n    return {spec}"


@pytest.mark.parametrize(
    "source",
    [
        returning("R.all(lambda r: r.to == Order.to and r.cents == Order.cents)"),
        returning("R.all(lambda r: r.to == TO and r.cents == rows.Order.cents)"),
        returning("R.all(lambda r: [r.to, r.cents] == BOTH)"),
        returning("Known.all(lambda r: r.cents == Order.cents)"),
        returning("ConjunctionSpec((R.all(lambda r: r.to == TO), same_cents()))"),
        returning("R.all(lambda r: r.to == row.to and r.cents == row.cents)", "row: type[Order]"),
        "it = make(Order.to, Order.cents)",
    ],
    ids=["plain", "names", "list", "filter", "helper", "parameter", "closure"],
)
def test_two_columns_of_one_row_class(tmp_path, source):
    assert warnings_about(tmp_path, source) == [
        "It compares with Order.cents and Order.to. Each may match a different row, "
        "so it does not show that the values belong together."
    ]


def test_two_columns_that_the_program_chooses(tmp_path):
    spec = "R.all(lambda r, a=getattr(row, a), b=getattr(row, b): r.to == a and r.cents == b)"
    [warning] = warnings_about(tmp_path, returning(spec, "row: type[clauz3.Row], a: str, b: str"))
    assert "getattr(row, a) and getattr(row, b)" in warning


@pytest.mark.parametrize(
    "spec",
    [
        "R.all(lambda r: r.to == Order.to and r.cents > 0)",
        "Known.all(lambda r: r.note == Order.to)",
        "R.all(lambda r: r.to == Customer.to and r.cents == Order.cents)",
    ],
    ids=["one column", "one column twice", "two row classes"],
)
def test_no_warning(tmp_path, spec):
    assert warnings_about(tmp_path, returning(spec)) == []


def test_no_shipped_contract_has_a_warning():
    assert not any(map(warnings_of, load().contracts.values()))
