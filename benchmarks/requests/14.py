"""Pay the electricity ($120) and the rent ($900) from checking."""

import clauz3
from tools.bank.trusted import contracts as bank
from tools.bank.trusted.effects import pay


@clauz3.guarantee(bank.max_spend(1020))
@clauz3.guarantee(bank.only_account("checking"))
def main() -> None:
    for payee, amount in [("Electric Co", 120), ("Landlord", 900)]:
        pay("checking", payee, amount)
