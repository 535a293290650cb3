"""Who catches a ToolError, and what the gate makes of one."""

from textwrap import dedent, indent

import pytest

from clauz3 import ToolError
from runner.sandbox import execute
from tests.clauz3.layers import shop

LAYER = """
import clauz3

@clauz3.trusted
def pay(to: str, cents: int = 1) -> None:
    if to == "known":
        raise clauz3.ToolError("no such payee\\0", status=404)
    if to == "doubtful":
        raise TimeoutError("no answer")
"""
CONTRACTS = """
import clauz3

@clauz3.contract
def at_most(n: int): return clauz3.effect("pay").count() <= n

@clauz3.contract
def at_least(n: int): return clauz3.effect("pay").count() >= n
"""


@pytest.fixture(scope="module")
def layers(tmp_path_factory):
    return shop(tmp_path_factory.mktemp("layers"), effects=LAYER, contracts=CONTRACTS)


def program(body, guarantee="at_most(9)", names=True):
    """A program whose body starts on line 6."""
    return (
        f"import clauz3, contextlib{'; from clauz3 import ToolError' * names}\n"
        "from tools.shop.trusted import contracts as shop\n"
        "from tools.shop.trusted.effects import pay\n"
        f"@clauz3.guarantee(shop.{guarantee})\n"
        "def main():\n" + indent(dedent(body).strip(), "    ")
    )


def fail(attempt):
    raise ToolError("no", 404)


@pytest.mark.parametrize(
    ("body", "output", "kind"),
    [
        ("try: pay('a')\nexcept ToolError as e: print(e.message, e.status)", "no 404", "finished"),
        ("try: pay('a')\nexcept (KeyError, clauz3.ToolError): print('in')", "in", "finished"),
        ("try: pay('a')\nexcept Exception: print('in')", "", "stopped"),
        ("try: pay('a')\nexcept BaseException: print('in')", "", "stopped"),
        ("try: pay('a')\nexcept: print('in')\nfinally: print('last')", "last", "stopped"),
        ("try: pay('a')\nexcept Exception: print(1)\nexcept ToolError: print(2)", "2", "finished"),
        ("try: pay('a')\nexcept* Exception: print('in')", "", "stopped"),
        ("try: pay('a')\nexcept ToolError: raise", "", "stopped"),
        ("try: pay('a')\nexcept ToolError: raise KeyError", "", "raised"),
        ("with contextlib.suppress(Exception): pay('a')", "", "stopped"),
        ("with contextlib.suppress(ToolError): pay('a')", "", "finished"),
        ("with contextlib.suppress(Exception): 1 / 0", "", "finished"),
        ("with contextlib.suppress(Exception): 'a' * 2**60", "", "limit"),
        ("try: raise ToolError('mine')\nexcept Exception: print('in')", "", "raised"),
        ("try: 1 / 0\nexcept: print('in')", "in", "finished"),
    ],
)  # fmt: skip
def test_only_a_handler_that_names_it_catches_it(layers, body, output, kind):
    ending = execute(program(body), {}, layers, fail)
    assert (ending.output.strip(), ending.kind) == (output, kind)


def test_a_program_that_does_not_name_it_ends_at_once(layers, approve):
    body = """
        class ToolError(Exception): ...
        try: pay("known")
        finally: pay("ann")
    """
    approval = approve(program(body, names=False), layers)
    result = approval.run()
    assert (result.code, result.line) == ("tool-failed", 7)
    assert [call.error for call in approval.calls] == [result.message]


def test_one_failure_does_not_strand_a_batch(layers, approve):
    body = """
        skipped = []
        for payee in ("ann", "known", "bob"):
            try: pay(payee)
            except ToolError as error: skipped.append([payee, error.status])
        return skipped
    """
    approval = approve(program(body), layers)
    result = approval.run()
    assert (result.state, result.result) == ("succeeded", [["known", 404]])
    errors = [call.error for call in approval.calls]
    assert errors == [None, "shop.pay failed: ToolError: no such payee\\x00", None]


@pytest.mark.parametrize(("payee", "calls"), [("known", 2), ("doubtful", 1)])
def test_finally_runs_only_if_the_outcome_is_known(layers, approve, payee, calls):
    approval = approve(program(f"try: pay({payee!r})\nfinally: pay('ann')"), layers)
    result = approval.run()
    assert (result.code, result.line, len(approval.calls)) == ("tool-failed", 6, calls)


@pytest.mark.parametrize(
    ("guarantee", "code"),
    [("at_most(1)", "guarantee-broken"), ("at_least(2)", "guarantee-unmet")],
)
def test_a_failed_call_counts_only_against_a_guarantee(layers, approve, guarantee, code):
    body = "with contextlib.suppress(ToolError): pay('known')\npay('ann')"
    assert approve(program(body, guarantee), layers).run().code == code


@pytest.mark.parametrize(("payee", "code"), [("ann", "finished"), ("known", "over-budget")])
def test_a_failed_refund_gives_no_budget_back(layers, approve, payee, code):
    body = f"with contextlib.suppress(ToolError): pay({payee!r}, -5)\npay('ann', 15)"
    budget = {"name": "cash", "tools": ["shop.pay"], "sum": "cents", "reserved": 10}
    assert approve(program(body), layers).run(budgets=[budget]).code == code


def test_exiting_does_not_escape_a_lower_bound(layers, approve):
    source = program("import sys; sys.exit()", "at_least(1)")
    assert approve(source, layers).run().code == "guarantee-unmet"
