"""What a program can do with the demo ledger. Amounts are whole dollars."""

import clauz3

from . import ledger


@clauz3.settings
def current() -> clauz3.Settings:
    return clauz3.Settings({"mode": "demo"}, "This is a demo ledger. No real money moves.")


@clauz3.ensures(lambda result: result >= 0)
@clauz3.mock
@clauz3.trusted(reversibility="reversible")
def balance(account: str) -> int:
    """Read an account's balance, in whole dollars."""
    return ledger.balance(account)


@clauz3.requires(lambda account, amount: amount >= 0)
@clauz3.mock
@clauz3.trusted(reversibility="irreversible")
def withdraw(account: str, amount: int) -> None:
    """Take whole dollars out of an account."""
    ledger.withdraw(account, amount)
