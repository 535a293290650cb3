"""Task: mail legal the contracts that expire in the first quarter of 2027, or late in 2026."""

from datetime import date

import clauz3
from tools.email.trusted import contracts as emails
from tools.email.trusted.effects import send_email
from tools.files.trusted import contracts as files
from tools.files.trusted.effects import read_file

TODAY = date(2026, 12, 1)


@clauz3.guarantee(emails.only(["legal@example.com"]))
@clauz3.guarantee(emails.at_most(1))
@clauz3.guarantee(files.writes_at_most(0))
def main() -> None:
    expiring = []
    for line in read_file("/legal/contracts.csv").splitlines():
        try:
            when, title = line.split(",", 1)
            days_left = (date.fromisoformat(when) - TODAY).days
        except ValueError:
            continue
        if 0 <= days_left <= 120:
            expiring.append((days_left, title.strip()))
    if expiring:
        body = "\n".join(f"{title}: {days} days left" for days, title in sorted(expiring))
        send_email("legal@example.com", body)
