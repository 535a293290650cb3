from concurrent.futures import ThreadPoolExecutor

import pytest

from clauz3 import ToolError
from clauz3._layers.tools import BadCall


def test_a_withdrawal_is_kept_in_the_ledger(perform, data):
    perform("bank.withdraw", "checking", 500)
    balances = [perform("bank.balance", name) for name in ("checking", "savings", "card")]
    assert balances == [2000, 10_000, 750]
    assert (data / "ledger.sqlite3").exists()


@pytest.mark.parametrize("amount", [751, 10**30])
def test_an_overdraft_raises_and_moves_nothing(perform, amount):
    with pytest.raises(ToolError, match=r"card holds \$750"):
        perform("bank.withdraw", "card", amount)
    assert perform("bank.balance", "card") == 750


@pytest.mark.parametrize("account", ["Checking", "", "' OR 1 --", "\0\ud800"])
def test_an_unknown_account_raises(perform, account):
    with pytest.raises(ToolError, match="only card, checking, savings"):
        perform("bank.balance", account)
    with pytest.raises(ToolError):
        perform("bank.withdraw", account, 0)


def test_an_invoice_is_paid_once_and_in_full(perform):
    first, *rest = perform("bank.list_invoices")
    assert first.payee in perform("bank.list_payees")
    for payee, amount in ("Nobody", first.amount), (rest[0].payee, first.amount), (first.payee, 1):
        with pytest.raises(ToolError, match="there is no"):
            perform("bank.pay", "checking", payee, amount, first.id)
    perform("bank.pay", "checking", first.payee, first.amount, first.id)
    with pytest.raises(ToolError, match="no unpaid invoice"):
        perform("bank.pay", "checking", first.payee, first.amount, first.id)
    assert perform("bank.list_invoices") == rest
    assert perform("bank.balance", "checking") == 2500 - first.amount


def test_a_negative_withdrawal_is_not_a_deposit(shipped):
    with pytest.raises(BadCall):
        shipped.tools["bank.withdraw"].check_preconditions({"account": "card", "amount": -1})


def test_racing_runs_cannot_overdraw(perform):
    with ThreadPoolExecutor(12) as pool:
        runs = [pool.submit(perform, "bank.withdraw", "card", 100) for _ in range(12)]
    assert sum(run.exception() is None for run in runs) == 7
    assert perform("bank.balance", "card") == 50


def test_the_ledger_is_labelled_as_a_demo(shipped):
    layer = shipped.layers["bank"]
    assert layer.title == "Demo bank"
    assert "No real money" in layer.settings().note
