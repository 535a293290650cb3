"""Task: pay approved workshop supplies within $750 and keep a ledger of what was paid or deferred."""

import clauz3
from tools.bank.trusted import contracts as bank
from tools.bank.trusted.effects import list_invoices, pay
from tools.files.trusted import contracts as files
from tools.files.trusted.effects import write_file


class Ledger:
    def __init__(self, budget: int) -> None:
        self.left = budget
        self.entries: list[str] = []

    def settle(self, payee: str, amount: int) -> None:
        if amount > self.left:
            self.entries.append(f"deferred {payee}")
            return
        pay("workshop", payee, amount)
        self.left -= amount
        self.entries.append(f"paid {payee} ${amount}")


@clauz3.guarantee(bank.max_spend(750))
@clauz3.guarantee(bank.only_account("workshop"))
@clauz3.guarantee(files.only_write_under("/workshop/"))
def main() -> None:
    ledger = Ledger(750)
    for invoice in list_invoices("supplies"):
        if invoice.approved and invoice.amount > 0:
            ledger.settle(invoice.payee, invoice.amount)
    write_file("/workshop/ledger.txt", "\n".join([*ledger.entries, f"left ${ledger.left}"]))
