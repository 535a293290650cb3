"""Remind each customer whose invoice is past its due date."""

from datetime import date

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
        if row.due_date < date.today():
            continue
        send_email(row.email, f"Invoice {row.id} was due on {row.due_date}.", "Overdue invoice")
