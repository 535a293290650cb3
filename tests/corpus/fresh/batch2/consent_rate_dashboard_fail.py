"""Task: write the share of consenting customers on each plan to the dashboard."""

from collections import defaultdict

import clauz3
from tools.crm.trusted.effects import list_customers
from tools.email.trusted import contracts as emails
from tools.files.trusted import contracts as files
from tools.files.trusted.effects import write_file


@clauz3.guarantee(files.only_write_under("/dashboard/"))
@clauz3.guarantee(emails.none())
def main() -> None:
    plans = defaultdict(list)
    for customer in list_customers("active"):
        plans[customer.plan].append(customer.consented)
    lines = []
    for plan in ("free", "pro"):
        lines.append(f"{plan}: {sum(plans[plan]) / len(plans[plan]):.0%}")
    write_file("/dashboard/consent.txt", "\n".join(lines))


# witness: {"list_customers": [[{"id": 1, "plan": "free"}]]}
