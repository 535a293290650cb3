"""Task: chase the departments that have not uploaded a weekly report, and copy the director in once."""

import clauz3
from tools.email.trusted import contracts as emails
from tools.email.trusted.effects import send_email
from tools.files.trusted.effects import list_dir

OWNERS = {
    "sales.md": "sales@example.com",
    "operations.md": "operations@example.com",
    "research.md": "research@example.com",
}
DIRECTOR = "director@example.com"


@clauz3.guarantee(emails.only_domain("example.com"))
@clauz3.guarantee(emails.unique_recipients())
@clauz3.guarantee(emails.recipient_at_most(DIRECTOR, 1))
@clauz3.guarantee(emails.at_most(4))
def main() -> None:
    uploaded = set(list_dir("/reports/this-week"))
    missing = [name for name in OWNERS if name not in uploaded]
    for name in missing:
        send_email(OWNERS[name], f"Please upload {name} today.")
    if len(missing) >= 2:
        send_email(DIRECTOR, f"{len(missing)} weekly reports are late.")
