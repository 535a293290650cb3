"""Task: save each legal ticket as a text file named after its subject."""

import clauz3
from tools.crm.trusted.effects import open_tickets
from tools.files.trusted import contracts as files
from tools.files.trusted.effects import write_file


def slug(subject: str) -> str:
    return subject.strip().lower().replace(" ", "-").replace("/", "-").replace("..", "")


@clauz3.guarantee(files.only_write_under("/legal/export/"))
@clauz3.guarantee(files.writes_at_most(100))
def main() -> None:
    for ticket in open_tickets("legal")[:100]:
        write_file(f"/legal/export/{slug(ticket.subject)}.txt", ticket.subject)


# witness: {"open_tickets": [[{"id": 1, "subject": "Please review the lease."}]]}
