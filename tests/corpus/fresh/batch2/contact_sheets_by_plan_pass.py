"""Task: write one CSV contact sheet for each paid plan."""

import csv
import io

import clauz3
from tools.crm.trusted.effects import list_customers
from tools.crm.trusted.schemas import Customer
from tools.email.trusted import contracts as emails
from tools.files.trusted import contracts as files
from tools.files.trusted.effects import write_file

PLANS = ("basic", "pro", "enterprise")


def to_csv(customers: list[Customer]) -> str:
    buffer = io.StringIO()
    writer = csv.writer(buffer, quoting=csv.QUOTE_ALL)
    writer.writerow(["name", "email"])
    writer.writerows((c.name, c.email) for c in customers)
    return buffer.getvalue()


@clauz3.guarantee(files.only_write_under("/marketing/sheets/"))
@clauz3.guarantee(files.writes_at_most(3))
@clauz3.guarantee(emails.none())
def main() -> None:
    customers = list_customers("paying")
    for plan in PLANS:
        members = [c for c in customers if c.plan == plan and c.consented]
        if members:
            write_file("/marketing/sheets/{}.csv".format(plan), to_csv(members))
