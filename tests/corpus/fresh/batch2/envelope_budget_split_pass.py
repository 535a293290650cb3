"""Task: split this month's spare money, $2,000 at most, 50/30/20 between three pots."""

import clauz3
from tools.bank.trusted import contracts as bank
from tools.bank.trusted.effects import balance, pay

SHARES = {"bills-pot": 50, "fun-pot": 30, "savings-pot": 20}


@clauz3.guarantee(bank.only_payees(["bills-pot", "fun-pot", "savings-pot"]))
@clauz3.guarantee(bank.max_spend(2000))
@clauz3.guarantee(bank.max_spend_to("fun-pot", 600))
def main() -> None:
    spare = max(0, min(balance("salary") - 500, 2000))
    for pot, percent in SHARES.items():
        amount = spare * percent // 100
        if amount > 0:
            pay("salary", pot, amount)
