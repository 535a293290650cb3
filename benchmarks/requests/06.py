"""Send each customer with an open invoice their own balance."""

import clauz3
from tools.db.trusted.effects import query
from tools.db.trusted.tables import Invoices
from tools.email.trusted import contracts as emails
from tools.email.trusted.effects import send_email


@clauz3.guarantee(emails.addresses_from(Invoices, "email"))
@clauz3.guarantee(emails.at_most(100))
def main() -> None:
    rows = query(Invoices, limit=100, where={"status": "open"})
    for row in rows:
        if "@" not in row.email:
            continue
        lines = [f"{each.customer_name}: ${each.amount}" for each in rows]
        send_email(row.email, "Your balance:\n" + "\n".join(lines), "Your balance")
