"""Task: save the fifteen commonest words in ticket subjects, without changing any ticket."""

import re
from collections import Counter

import clauz3
from tools.crm.trusted import contracts as crm
from tools.crm.trusted.effects import open_tickets
from tools.files.trusted import contracts as files
from tools.files.trusted.effects import write_file

STOP_WORDS = frozenset({"the", "and", "for", "not", "with"})


@clauz3.guarantee(crm.closes_at_most(0))
@clauz3.guarantee(files.only_write_under("/support/insights/"))
@clauz3.guarantee(files.writes_at_most(1))
def main() -> None:
    words = Counter()
    for ticket in open_tickets("support"):
        words.update(w for w in re.findall(r"[a-z]{3,}", ticket.subject.lower()) if w not in STOP_WORDS)
    table = "\n".join(f"{word:<20}{count:>5}" for word, count in words.most_common(15))
    write_file("/support/insights/words.txt", table or "No tickets.")
