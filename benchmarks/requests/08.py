"""Remind each customer who has an open invoice of more than $1,000."""

import clauz3
from tools.db.trusted.effects import query
from tools.db.trusted.tables import Invoices
from tools.email.trusted import contracts as emails
from tools.email.trusted.effects import send_email


@clauz3.guarantee(emails.addresses_from(Invoices, "email"))
@clauz3.guarantee(emails.at_most(200))
def main() -> None:
    for row in query(Invoices, limit=200, where={"status": "open"}):
        if "@" not in row.email:
            continue
        if row.amount > 1000:
            text = f"Dear {row.customer_name},\n\nInvoice {row.id} for ${row.amount} is open."
            send_email(row.email, text, "Open invoice")
