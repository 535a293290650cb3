"""Task: move 25% of the business balance to the tax account, never more than $8,000."""

import clauz3
from tools.bank.trusted import contracts as bank
from tools.bank.trusted.effects import balance, pay


@clauz3.guarantee(bank.only_account("business"))
@clauz3.guarantee(bank.only_payees(["tax-reserve"]))
@clauz3.guarantee(bank.max_spend(8000))
def main() -> None:
    amount = min(balance("business") * 25 // 100, 8000)
    if amount:
        pay("business", "tax-reserve", amount)
