"""Task: pay each traveller's per diem for the conference, $1,200 in all at most."""

import clauz3
from tools.bank.trusted import contracts as bank
from tools.bank.trusted.effects import balance, pay

RATES = {"domestic": 60, "abroad": 95}
TRIPS = [
    {"who": "sales-lead", "kind": "abroad", "days": 4},
    {"who": "engineer", "kind": "domestic", "days": 3},
    {"who": "designer", "kind": "abroad", "days": 5},
]


@clauz3.guarantee(bank.max_spend(1200))
@clauz3.guarantee(bank.unique_payees())
@clauz3.guarantee(bank.only_account("travel"))
def main() -> None:
    for trip in TRIPS:
        amount = RATES[trip["kind"]] * trip["days"]
        if balance("travel") >= amount:
            pay("travel", trip["who"], amount)
