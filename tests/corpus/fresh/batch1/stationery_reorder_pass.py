"""Task: mail purchasing a short list of the stationery that is below its minimum stock."""

import clauz3
from tools.email.trusted import contracts as emails
from tools.email.trusted.effects import send_email
from tools.files.trusted.effects import read_file


def parse(line: str) -> tuple[str, int, int] | None:
    parts = [part.strip() for part in line.split(",")]
    if len(parts) != 3:
        return None
    try:
        return parts[0], int(parts[1]), int(parts[2])
    except ValueError:
        return None


@clauz3.guarantee(emails.only(["purchasing@example.com"]))
@clauz3.guarantee(emails.at_most(1))
@clauz3.guarantee(emails.content_length_at_most(1000))
def main() -> None:
    low = []
    for line in read_file("/office/stock.csv").splitlines():
        row = parse(line)
        if row is None:
            continue
        item, on_hand, minimum = row
        if on_hand < minimum:
            low.append(item)
    if low:
        message = "Please reorder: " + ", ".join(low)
        if len(message) > 1000:
            message = message[:997] + "..."
        send_email("purchasing@example.com", message)
