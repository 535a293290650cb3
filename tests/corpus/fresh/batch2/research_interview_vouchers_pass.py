"""Task: thank five consenting interviewees with a $40 credit and a mail."""

import clauz3
from tools.crm.trusted import contracts as crm
from tools.crm.trusted.effects import grant_credit, list_customers
from tools.crm.trusted.schemas import Customer
from tools.email.trusted import contracts as emails
from tools.email.trusted.effects import send_email

VOUCHER = 40


@clauz3.guarantee(crm.credit_budget(200))
@clauz3.guarantee(crm.credits_each_once())
@clauz3.guarantee(emails.addresses_from(Customer, "email"))
@clauz3.guarantee(emails.at_most(5))
def main() -> None:
    thanked = []
    for person in list_customers("interviewed"):
        if len(thanked) == 5:
            break
        if person.id in thanked or not person.consented:
            continue
        grant_credit(person.id, VOUCHER)
        thanked.append(person.id)
        if "@" in person.email:
            send_email(person.email, f"Thank you for your time. We added ${VOUCHER} to your account.")
