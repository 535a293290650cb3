"""Task: send the press release to media contacts and partners, never to the rival's desk."""

import clauz3
from tools.crm.trusted.effects import list_customers
from tools.crm.trusted.schemas import Customer
from tools.email.trusted import contracts as emails
from tools.email.trusted.effects import send_email
from tools.files.trusted.effects import read_file

BLOCKED = ["rival-desk@example.com"]


def wanted(customer: Customer) -> bool:
    return customer.plan == "press" or customer.consented and customer.email not in BLOCKED


@clauz3.guarantee(emails.never(BLOCKED))
@clauz3.guarantee(emails.addresses_from(Customer, "email"))
def main() -> None:
    release = read_file("/press/release.txt")
    for contact in filter(wanted, list_customers("media")):
        if "@" in contact.email:
            send_email(contact.email, release)


# witness: {"read_file": ["New product"], "list_customers": [[{"plan": "press", "email": "rival-desk@example.com"}]]}
