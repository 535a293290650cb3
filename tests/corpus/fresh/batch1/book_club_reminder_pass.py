"""Task: remind the book club members on the list, once each, except the one who left."""

import clauz3
from tools.email.trusted import contracts as emails
from tools.email.trusted.effects import send_email
from tools.files.trusted.effects import read_file

LEFT = "former-member@example.com"


@clauz3.guarantee(emails.only_domain("example.com"))
@clauz3.guarantee(emails.never([LEFT]))
@clauz3.guarantee(emails.unique_recipients())
def main() -> None:
    seen = {LEFT}
    for raw in read_file("/club/members.txt").split("\n"):
        address = raw.strip().lower()
        if address in seen or not address.endswith("@example.com"):
            continue
        seen.add(address)
        send_email(address, "Book club meets on Thursday at 7pm.")
