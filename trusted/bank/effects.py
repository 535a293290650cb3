"""What a program can do with the demo ledger. Amounts are whole dollars."""

import clauz3
from clauz3.events import performs

from . import ledger
from .schemas import Invoice, Spend


@clauz3.settings
def current() -> clauz3.Settings:
    return clauz3.Settings({"mode": "demo"}, "This is a demo ledger. No real money moves.")


@clauz3.ensures(lambda result: result >= 0)
@clauz3.mock
@clauz3.trusted(read_only=True, local=True)
@clauz3.shown("Read a balance", labels={"account": "Account"})
def balance(account: str) -> int:
    """Read an account's balance, in whole dollars."""
    return ledger.balance(account)


@clauz3.requires(lambda account, amount: amount >= 0)
@performs(lambda account, amount: Spend(account, amount))
@clauz3.mock
@clauz3.trusted(reversibility="irreversible")
@clauz3.shown(
    "Withdraw money",
    noun="withdrawal/withdrawals",
    labels={"amount": "Amount", "account": "Account"},
    units={"amount": "USD"},
)
def withdraw(account: str, amount: int) -> None:
    """Take whole dollars out of an account."""
    ledger.withdraw(account, amount)


@clauz3.mock
@clauz3.trusted(read_only=True, local=True)
@clauz3.shown("List the payees")
def list_payees() -> list[str]:
    """List those who can be paid."""
    return ledger.payees()


@clauz3.ensures(lambda result: all(each.id != "" and each.amount > 0 for each in result))
@clauz3.mock
@clauz3.trusted(read_only=True, local=True)
@clauz3.shown("List the unpaid invoices")
def list_invoices() -> list[Invoice]:
    """List the unpaid invoices."""
    return [Invoice(id=id, payee=payee, amount=amount) for id, payee, amount in ledger.unpaid()]


@clauz3.requires(lambda account, payee, amount, invoice="": amount >= 0)
@performs(lambda account, amount: Spend(account, amount))
@clauz3.mock
@clauz3.trusted(reversibility="irreversible")
@clauz3.shown(
    "Make a payment",
    noun="payment/payments",
    labels={"payee": "To", "amount": "Amount", "account": "Account", "invoice": "Invoice"},
    units={"amount": "USD"},
    recipient=("payee", "payee/payees"),
)
def pay(account: str, payee: str, amount: int, invoice: str = "") -> None:
    """Pay whole dollars from an account to a payee.

    An invoice, if one is named, must be unpaid and have this payee and amount.
    """
    ledger.pay(account, payee, amount, invoice, clauz3.idempotency_key())
