"""Task: mail each volunteer on the rota once."""

import clauz3
from tools.email.trusted import contracts as emails
from tools.email.trusted.effects import send_email
from tools.files.trusted.effects import read_file


@clauz3.guarantee(emails.unique_recipients())
@clauz3.guarantee(emails.only_domain("example.com"))
def main() -> None:
    volunteers = set(read_file("/charity/rota.txt").split())
    for address in sorted(volunteers):
        if address.endswith("@example.com"):
            send_email(address.lower(), "You are on the rota this weekend.")


# witness: {"read_file": ["Kitchen@example.com kitchen@example.com"]}
