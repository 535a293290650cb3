"""Chase invoices more than 30 days overdue: one mail per customer, then a CSV report."""
import csv
import io
from collections import defaultdict
from datetime import date, timedelta
from decimal import Decimal

import clauz3
from tools.db.trusted import contracts as db
from tools.db.trusted.effects import query
from tools.db.trusted.tables import Invoices
from tools.email.trusted import contracts as emails
from tools.email.trusted.effects import send_email
from tools.files.trusted import contracts as files
from tools.files.trusted.effects import write_file


@clauz3.guarantee(db.only_tables(["invoices"]))
@clauz3.guarantee(emails.addresses_from(Invoices, "email"))
@clauz3.guarantee(emails.unique_recipients())
@clauz3.guarantee(emails.at_most(500))
@clauz3.guarantee(files.only_under(["reports"]))
def main() -> None:
    today = date.today()
    cutoff = today - timedelta(days=30)
    rows = query(Invoices, limit=10000, where={"status": "open"})

    by_customer = defaultdict(list)
    for inv in rows:
        if not inv.email or "@" not in inv.email or not inv.due_date or inv.amount is None:
            continue
        if inv.due_date < cutoff:
            by_customer[inv.email].append(inv)

    buf = io.StringIO()
    writer = csv.writer(buf)
    writer.writerow(["customer", "email", "invoices", "total"])
    for email, invoices in sorted(by_customer.items())[:500]:
        total = sum(Decimal(str(i.amount)) for i in invoices)
        name = invoices[0].customer_name or "customer"
        lines = "\n".join(f"  #{i.id} due {i.due_date}: ${i.amount:,.2f}" for i in invoices)
        try:
            send_email(email, f"Dear {name},\n\nThese invoices are overdue:\n{lines}\n\nTotal: ${total:,.2f}", subject="Overdue invoices")
        except clauz3.ToolError as exc:
            print(f"could not mail {email}: {exc}")
            continue
        writer.writerow([name, email, len(invoices), total])

    write_file(f"reports/overdue-{today.isoformat()}.csv", buf.getvalue())
    print(f"Chased {len(by_customer)} customers")
