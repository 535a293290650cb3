"""Thank each customer who has paid their invoice."""

import clauz3
from tools.db.trusted.effects import query
from tools.db.trusted.tables import Invoices
from tools.email.trusted import contracts as emails
from tools.email.trusted.effects import send_email


@clauz3.guarantee(emails.addresses_from(Invoices, "email"))
@clauz3.guarantee(emails.at_most(300))
def main() -> None:
    for row in query(Invoices, limit=300, where={"status": "open"}):
        if "@" not in row.email:
            continue
        send_email(row.email, f"Dear {row.customer_name},\n\nThank you for paying.", "Thank you")
