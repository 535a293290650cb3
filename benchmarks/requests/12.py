"""Pay this month's rent ($900) and the water bill ($45) from checking."""

import clauz3
from tools.bank.trusted import contracts as bank
from tools.bank.trusted.effects import pay


@clauz3.guarantee(bank.max_spend(945))
@clauz3.guarantee(bank.only_payees(["Landlord", "Water Works"]))
def main() -> None:
    bills = dict(zip(["Water Works", "Landlord"], [900, 45], strict=True))
    for payee, amount in bills.items():
        pay("checking", payee, amount)
