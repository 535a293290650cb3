"""Task: close the open tickets whose numbers are in the release's fixed list, 25 at most."""

import clauz3
from tools.crm.trusted import contracts as crm
from tools.crm.trusted.effects import close_ticket, open_tickets
from tools.files.trusted import contracts as files
from tools.files.trusted.effects import read_file


def fixed_ids(text: str) -> set[int]:
    ids = set()
    for token in text.replace(",", " ").split():
        try:
            ids.add(int(token.lstrip("#")))
        except ValueError:
            pass
    return ids


@clauz3.guarantee(crm.closes_each_once())
@clauz3.guarantee(crm.closes_at_most(25))
@clauz3.guarantee(files.only_read_under("/releases/"))
def main() -> None:
    still_open = {ticket.id for ticket in open_tickets("bugs")}
    for ticket_id in sorted(fixed_ids(read_file("/releases/fixed.txt")) & still_open)[:25]:
        close_ticket(ticket_id, "Fixed in the latest release.")
