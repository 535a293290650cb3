"""Tell the auditor how many invoices were paid."""

import clauz3
from tools.db.trusted.effects import query
from tools.db.trusted.tables import Invoices
from tools.email.trusted import contracts as emails
from tools.email.trusted.effects import send_email


@clauz3.guarantee(emails.only(["audit@firm.example"]))
@clauz3.guarantee(emails.at_most(1))
def main() -> None:
    rows = query(Invoices, limit=1000, where={"status": "paid"})
    send_email("audit@firm.example", f"Paid invoices: {len(rows)}", "Count")
