"""Task: tell the auditor which vendors have billed the same amount twice. Pay nothing."""

import clauz3
from tools.bank.trusted import contracts as bank
from tools.bank.trusted.effects import list_invoices
from tools.email.trusted import contracts as emails
from tools.email.trusted.effects import send_email


@clauz3.guarantee(bank.no_payments())
@clauz3.guarantee(emails.only(["auditor@example.com"]))
@clauz3.guarantee(emails.content_length_at_most(600))
def main() -> None:
    numbers: dict[tuple[str, int], set[int]] = {}
    for inv in list_invoices("open") + list_invoices("paid"):
        numbers.setdefault((inv.payee, inv.amount), set()).add(inv.number)
    suspects = sorted({payee for (payee, _), found in numbers.items() if len(found) > 1})
    if suspects:
        listing = "\n".join(name[:40] for name in suspects[:10])
        send_email("auditor@example.com", f"Possible double billing:\n{listing}")
