"""Task: pay the caterer the total on their receipt if it is $900 or less; otherwise ask the office manager."""

import re

import clauz3
from tools.bank.trusted import contracts as bank
from tools.bank.trusted.effects import pay
from tools.email.trusted import contracts as emails
from tools.email.trusted.effects import send_email
from tools.files.trusted.effects import read_file


@clauz3.guarantee(bank.max_spend_to("caterer", 900))
@clauz3.guarantee(bank.payments_at_most(1))
@clauz3.guarantee(emails.only(["office-manager@example.com"]))
def main() -> None:
    found = re.search(r"Total: \$(\d{1,6})\b", read_file("/receipts/caterer.txt"))
    total = int(found.group(1)) if found else 0
    if 0 < total <= 900:
        pay("office", "caterer", total)
    else:
        send_email("office-manager@example.com", "The caterer's receipt needs a manual check.")
