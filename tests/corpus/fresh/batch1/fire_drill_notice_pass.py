"""Task: tell the warden of each of the four floors about the fire drill."""

import clauz3
from tools.email.trusted import contracts as emails
from tools.email.trusted.effects import send_email


@clauz3.guarantee(emails.only_domain("example.com"))
@clauz3.guarantee(emails.unique_recipients())
@clauz3.guarantee(emails.at_most(4))
def main() -> None:
    for floor in range(1, 5):
        send_email(f"warden{floor}@example.com", f"Floor {floor}: fire drill on Tuesday at 10:00.")
