"""Classes, named tuples, typed dicts, keyword arguments and recursion."""

import pytest

from tests.prover.programs import check_twins, job, proof_of_job, twins

WALLET = """
class Wallet:
    def __init__(self, left):
        self.left = left

    @property
    def is_empty(self):
        return self.left <= 0

    def spend(self, payee, amount):
        if not self.is_empty and 0 < amount <= self.left:
            pay("main", payee, amount)
            self.left -= amount
"""


def spending(before, body):
    return job(body, "bank.max_spend(100)", before=before)


CASES = {
    "a method keeps a total": (
        spending(WALLET, "w = Wallet(100)\nfor to in list_payees():\n    w.spend(to, balance(to))"),
        "self.left -= amount",
        "self.left -= 1",
    ),
    "two names for one instance": (
        spending(WALLET, 'a = Wallet(100)\nb = a\na.spend("x", 60)\nb.spend("y", 60)'),
        "b = a",
        "b = Wallet(100)",
    ),
    "a class's list is shared": (
        spending(
            "class Log:\n    paid = []\n    def __init__(self):\n        pass",
            'for log in Log(), Log():\n    if not log.paid:\n        pay("a", "b", 100)\n'
            "        log.paid.append(1)",
        ),
        "        pass",
        "        self.paid = []",
    ),
    "a dataclass with a method": (
        spending(
            "from dataclasses import dataclass\n@dataclass\nclass Bill:\n    n: int\n"
            "    def capped(self):\n        return min(self.n, 100)",
            'pay("a", "b", Bill(balance("a")).capped())',
        ),
        "min(self",
        "max(self",
    ),
    "a NamedTuple": (
        spending(
            "from typing import NamedTuple\nclass Bill(NamedTuple):\n    to: str\n    n: int = 50",
            'bill = Bill("ann")\nto, n = bill\npay("a", to, n + bill.n)',
        ),
        'Bill("ann")',
        'Bill("ann")._replace(n=51)',
    ),
    "a TypedDict checks nothing": (
        spending(
            "from typing import TypedDict\nclass Bill(TypedDict):\n    n: bool",
            'pay("a", "b", Bill(n=100)["n"])',
        ),
        "n=100",
        "n=101",
    ),
    "an enum": (
        spending(
            "from enum import Enum\nclass Plan(Enum):\n    FREE = 10\n    PRO = 90",
            'for plan in Plan:\n    pay("a", plan.name, plan.value)',
        ),
        "PRO = 90",
        "PRO = 91",
    ),
    "keyword arguments passed on": (
        spending(
            'def send(**given):\n    pay("main", **{"amount": 100, **given})', 'send(payee="ann")'
        ),
        'payee="ann"',
        'payee="ann", amount=101',
    ),
    "recursion gives anything": (
        spending(
            "def size(node):\n    return 1 + sum(size(each) for each in node['children'])",
            'n = size(json.loads(http_get(URL)))\nif 0 < n <= 100:\n    pay("a", "b", n)',
        ),
        "0 < n <= 100",
        "0 < n",
    ),
}


@twins(CASES)
def test_a_definition_is_followed(source, old, new):
    check_twins(source, old, new)


@pytest.mark.parametrize(
    ("effect", "then"),
    [('pay("a", "b", 1)', "pass"), ("seen.append(n)", 'pay("a", "b", len(seen))')],
    ids=["a tool call", "a change"],
)
def test_recursion_hides_no_effect(effect, then):
    before = f"seen = []\ndef down(n):\n    if n > 0:\n        down(n - 1)\n        {effect}"
    source = spending(before, f'down(balance("a"))\n{then}')
    assert proof_of_job(source, refute=False).verdict in ("unsupported", "unknown")
