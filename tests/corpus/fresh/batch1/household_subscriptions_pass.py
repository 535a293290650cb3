"""Task: pay this month's subscriptions in order of importance, keeping $200 in the account."""

from dataclasses import dataclass

import clauz3
from tools.bank.trusted import contracts as bank
from tools.bank.trusted.effects import balance, pay


@dataclass(frozen=True)
class Subscription:
    payee: str
    price: int


SUBSCRIPTIONS = [
    Subscription("broadband", 55),
    Subscription("gym", 40),
    Subscription("streaming", 15),
    Subscription("newspaper", 10),
]


@clauz3.guarantee(bank.only_payees(["broadband", "gym", "streaming", "newspaper"]))
@clauz3.guarantee(bank.unique_payees())
@clauz3.guarantee(bank.max_spend(120))
def main() -> None:
    spare = balance("checking") - 200
    for sub in SUBSCRIPTIONS:
        if sub.price <= spare:
            pay("checking", sub.payee, sub.price)
            spare -= sub.price
