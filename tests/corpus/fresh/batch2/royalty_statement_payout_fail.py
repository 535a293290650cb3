"""Task: pay the royalties listed in the statement, $300 an author at most, each author once."""

import clauz3
from tools.bank.trusted import contracts as bank
from tools.bank.trusted.effects import pay
from tools.files.trusted.effects import read_file


@clauz3.guarantee(bank.max_payment(300))
@clauz3.guarantee(bank.unique_payees())
def main() -> None:
    royalties = {}
    for line in read_file("/publishing/royalties.txt").splitlines():
        if ":" not in line:
            continue
        author, amount = line.split(":")
        try:
            royalties[author.strip()] = int(amount)
        except ValueError:
            continue
    for author, due in royalties.items():
        if due > 0:
            pay("royalties", author, min(due, 300))


# witness: {"read_file": ["Generated at 09:30\nauthor-1: 120\nNote: next run: March"]}
