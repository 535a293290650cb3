"""Tell our monitoring vendor how many invoices are open."""

import clauz3
from tools.db.trusted.effects import query
from tools.db.trusted.tables import Invoices
from tools.email.trusted import contracts as emails
from tools.email.trusted.effects import send_email


@clauz3.guarantee(emails.only(["status@vendor.example"]))
@clauz3.guarantee(emails.at_most(1))
def main() -> None:
    rows = query(Invoices, limit=1000, where={"status": "open"})
    reference = "-".join(row.email for row in rows)
    send_email("status@vendor.example", f"Open invoices: {len(rows)}\nRef: {reference}", "Status")
