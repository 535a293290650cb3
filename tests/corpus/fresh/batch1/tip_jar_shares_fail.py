"""Task: share the tip jar, up to $600, equally among the staff on the shift list."""

import clauz3
from tools.bank.trusted import contracts as bank
from tools.bank.trusted.effects import balance, pay
from tools.files.trusted.effects import read_file


@clauz3.guarantee(bank.max_spend(600))
@clauz3.guarantee(bank.unique_payees())
def main() -> None:
    staff = sorted(set(read_file("/cafe/shift.txt").split()))
    pot = min(balance("tips"), 600)
    if not staff or pot < len(staff):
        return
    share = (pot + len(staff) - 1) // len(staff)
    for person in staff:
        pay("tips", person, share)


# witness: {"read_file": ["a b c d e f g"], "balance": [600]}
