"""Task: send the recall notice once to every retail and wholesale customer."""

import clauz3
from tools.crm.trusted import contracts as crm
from tools.crm.trusted.effects import list_customers
from tools.crm.trusted.schemas import Customer
from tools.email.trusted import contracts as emails
from tools.email.trusted.effects import send_email

NOTICE = "Please stop using the travel kettle. Reply to this mail for a free replacement."


@clauz3.guarantee(crm.only_segments(["retail", "wholesale"]))
@clauz3.guarantee(emails.addresses_from(Customer, "email"))
@clauz3.guarantee(emails.unique_recipients())
@clauz3.guarantee(emails.at_most(400))
def main() -> None:
    retail = {c.email for c in list_customers("retail")}
    wholesale = {c.email for c in list_customers("wholesale")}
    for address in sorted(retail | wholesale):
        if "@" in address:
            send_email(address, NOTICE)
