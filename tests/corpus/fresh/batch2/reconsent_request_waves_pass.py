"""Task: ask recently active customers who have not consented to review their preferences, 50 mails at most."""

from itertools import islice

import clauz3
from tools.crm.trusted.effects import list_customers
from tools.crm.trusted.schemas import Customer
from tools.email.trusted import contracts as emails
from tools.email.trusted.effects import send_email


def candidates(customers: list[Customer]):
    for customer in customers:
        if not customer.consented and customer.days_inactive < 90 and "@" in customer.email:
            yield customer


@clauz3.guarantee(emails.addresses_from(Customer, "email"))
@clauz3.guarantee(emails.at_most(50))
@clauz3.guarantee(emails.content_length_at_most(200))
def main() -> None:
    for customer in islice(candidates(list_customers("all")), 50):
        words = customer.name.split()
        first_name = words[0][:30] if words else "there"
        send_email(customer.email, f"Hi {first_name}, please review your contact preferences.")
