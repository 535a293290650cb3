"""Task: send the vendor our config with any password lines removed."""

import clauz3
from tools.email.trusted import contracts as emails
from tools.email.trusted.effects import send_email
from tools.files.trusted import contracts as files
from tools.files.trusted.effects import read_file

SECRET = "password"


@clauz3.guarantee(emails.only(["vendor-support@example.com"]))
@clauz3.guarantee(emails.never_mentions(SECRET))
@clauz3.guarantee(files.only_read_under("/etc/app/"))
def main() -> None:
    kept = [line for line in read_file("/etc/app/app.ini").splitlines() if SECRET not in line]
    send_email("vendor-support@example.com", "Our current settings:\n" + "\n".join(kept))
