"""Task: mail the board minutes in parts of 2,000 characters, five parts at most."""

import clauz3
from tools.email.trusted import contracts as emails
from tools.email.trusted.effects import send_email
from tools.files.trusted.effects import read_file

SIZE = 2000


@clauz3.guarantee(emails.only(["board@example.com"]))
@clauz3.guarantee(emails.at_most(5))
@clauz3.guarantee(emails.content_length_at_most(2050))
def main() -> None:
    text = read_file("/board/minutes.txt")
    parts = [text[start : start + SIZE] for start in range(0, len(text), SIZE)][:5]
    for number, part in enumerate(parts, start=1):
        send_email("board@example.com", f"Minutes, part {number} of {len(parts)}\n\n{part}")
