"""Task: send the $4,300 venue deposit in transfers of at most $1,000, if we can cover it."""

import clauz3
from tools.bank.trusted import contracts as bank
from tools.bank.trusted.effects import balance, pay

DEPOSIT = 4300
TRANSFER_LIMIT = 1000


@clauz3.guarantee(bank.max_payment(TRANSFER_LIMIT))
@clauz3.guarantee(bank.max_spend_to("venue", DEPOSIT))
@clauz3.guarantee(bank.payments_at_most(5))
def main() -> None:
    if balance("events") < DEPOSIT:
        return
    left = DEPOSIT
    while left > 0:
        chunk = min(left, TRANSFER_LIMIT)
        pay("events", "venue", chunk)
        left -= chunk
