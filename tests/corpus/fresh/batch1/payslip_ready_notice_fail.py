"""Task: tell everyone on the payroll list that payslips are ready, company addresses only."""

import clauz3
from tools.email.trusted import contracts as emails
from tools.email.trusted.effects import send_email
from tools.files.trusted.effects import read_file


@clauz3.guarantee(emails.only_domain("example.com"))
@clauz3.guarantee(emails.unique_recipients())
def main() -> None:
    addresses = {line.strip() for line in read_file("/hr/payroll.txt").splitlines()}
    for address in sorted(addresses):
        if "@" in address and address.endswith("example.com"):
            send_email(address, "Your payslip is ready in the portal.")


# witness: {"read_file": ["temp@agency.example.com"]}
