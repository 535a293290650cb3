"""Task: increase the build number in its file, starting again at 1 if it is unreadable, and tell QA."""

import clauz3
from tools.email.trusted import contracts as emails
from tools.email.trusted.effects import send_email
from tools.files.trusted import contracts as files
from tools.files.trusted.effects import read_file, write_file

PATH = "/build/number.txt"


@clauz3.guarantee(files.only_write_under("/build/"))
@clauz3.guarantee(files.writes_at_most(1))
@clauz3.guarantee(emails.only(["qa@example.com"]))
def main() -> None:
    text = read_file(PATH).strip()
    number = int(text) + 1 if text.isdecimal() and len(text) <= 9 else 1
    write_file(PATH, str(number))
    send_email("qa@example.com", f"Build {number:05d} is ready to test.")
